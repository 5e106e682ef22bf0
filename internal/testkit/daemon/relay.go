package daemon

import (
	"context"
	"io"
	"net"
	"sync"
)

// Relay forwards TCP connections to a server, so that a test can cut off one client and no other.
type Relay struct {
	// Addr is host:port.
	Addr string

	listener net.Listener
	mu       sync.Mutex
	server   string
	// open ends when the relay is cut.
	open context.Context
	cut  context.CancelFunc
}

// StartRelay forwards to the server at host:port.
func StartRelay(server string) (*Relay, error) {
	listener, err := net.Listen("tcp", loopback(0))
	if err != nil {
		return nil, err
	}
	r := &Relay{Addr: listener.Addr().String(), listener: listener, server: server}
	r.open, r.cut = context.WithCancel(context.Background())
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.forward(client)
		}
	}()
	return r, nil
}

func (r *Relay) forward(client net.Conn) {
	defer client.Close()
	r.mu.Lock()
	open, address := r.open, r.server
	r.mu.Unlock()
	server, err := new(net.Dialer).DialContext(open, "tcp", address)
	if err != nil {
		return
	}
	defer context.AfterFunc(open, func() { _ = server.Close() })()
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

// Move sends new connections to another server, as a changed DNS record does. With none, they fail.
func (r *Relay) Move(server string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.server = server
}

// Cut closes every connection, and each new one until Mend.
func (r *Relay) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut()
}

// Mend undoes Cut.
func (r *Relay) Mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open, r.cut = context.WithCancel(context.Background())
}

// MoveTo closes every connection, and forwards new ones to another server.
func (r *Relay) MoveTo(server string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut()
	r.server = server
	r.open, r.cut = context.WithCancel(context.Background())
}

// Close ends the relay.
func (r *Relay) Close() error {
	r.Cut()
	return r.listener.Close()
}
