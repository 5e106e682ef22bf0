// Package backlog bounds the memory of answers that clients have not read yet.
package backlog

import (
	"cmp"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/samber/lo"
)

const (
	// maxBacklog bounds the bytes that wait for clients to read them, over all transports.
	maxBacklog = 64 << 20
	// SmallMessage is the size up to which a message is not counted, since a connection's own buffers take as much.
	SmallMessage = 4 << 10
	// writeChunk is how much a client must read in each --keep-alive.
	writeChunk = 64 << 10
)

// Backlog keeps account of the messages being written. When they take too much memory, it drops the oldest of the
// address that holds the most. Refusing new ones instead would let clients that never read silence the server.
type Backlog struct {
	patience time.Duration

	mu       sync.Mutex
	bytes    int
	messages map[*message]struct{}
}

type message struct {
	address string
	bytes   int
	began   time.Time
	drop    func()
}

// New returns an empty Backlog. patience is the time that Deliver gives a client to read each chunk.
func New(patience time.Duration) *Backlog {
	return &Backlog{patience: patience, messages: map[*message]struct{}{}}
}

// Add counts a message until sent is called. drop must make its write fail, without blocking; it is never called
// after sent has returned.
func (b *Backlog) Add(address string, bytes int, drop func()) (sent func()) {
	if bytes <= SmallMessage {
		return func() {}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.bytes > 0 && b.bytes+bytes > maxBacklog {
		b.dropOne()
	}
	added := &message{address: address, bytes: bytes, began: time.Now(), drop: drop}
	b.messages[added] = struct{}{}
	b.bytes += bytes
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.remove(added)
	}
}

func (b *Backlog) dropOne() {
	held := map[string]int{}
	for m := range b.messages {
		held[m.address] += m.bytes
	}
	victim := slices.MinFunc(lo.Keys(b.messages), func(x, y *message) int {
		return cmp.Or(held[y.address]-held[x.address], x.began.Compare(y.began))
	})
	victim.drop()
	b.remove(victim)
}

func (b *Backlog) remove(m *message) {
	if lo.HasKey(b.messages, m) {
		delete(b.messages, m)
		b.bytes -= m.bytes
	}
}

// Deliver writes and flushes text. It fails if the client stalls, or if the backlog drops the text.
func (b *Backlog) Deliver(w http.ResponseWriter, address string, text []byte) error {
	control := http.NewResponseController(w)
	var dropped atomic.Bool
	sent := b.Add(address, cap(text), func() {
		dropped.Store(true)
		_ = control.SetWriteDeadline(time.Now())
	})
	defer sent()
	for chunk := range slices.Chunk(text, writeChunk) {
		_ = control.SetWriteDeadline(time.Now().Add(b.patience))
		if dropped.Load() { // the line above may have undone the drop
			_ = control.SetWriteDeadline(time.Now())
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	return control.Flush()
}
