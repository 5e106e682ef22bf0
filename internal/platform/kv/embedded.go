package kv

import (
	"crypto/rand"
	"time"

	"github.com/alicebob/miniredis/v2"
)

// Embedded is a Redis inside this process, on loopback with a random password.
type Embedded struct {
	URL    string
	server *miniredis.Miniredis
	closed chan struct{}
}

// StartEmbedded starts an empty one.
func StartEmbedded() (*Embedded, error) {
	password := rand.Text()
	e := &Embedded{server: miniredis.NewMiniRedis(), closed: make(chan struct{})}
	e.server.RequireAuth(password)
	if err := e.server.Start(); err != nil {
		return nil, err
	}
	e.URL = "redis://:" + password + "@" + e.server.Addr()
	go e.expireKeys()
	return e, nil
}

// expireKeys moves miniredis's clock, which otherwise stands still.
func (e *Embedded) expireKeys() {
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for last := time.Now(); ; {
		select {
		case <-e.closed:
			return
		case now := <-ticker.C:
			e.server.FastForward(now.Sub(last))
			last = now
		}
	}
}

// Close stops it.
func (e *Embedded) Close() error {
	close(e.closed)
	e.server.Close()
	return nil
}
