// Package backlog bounds the memory of answers that clients have not read yet.
package backlog

import (
	"container/list"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxBacklog bounds the bytes that wait for clients to read them, over all transports.
	maxBacklog = 32 << 20
	// SmallMessage is the size up to which a message is not counted, since a connection's own buffers take as much.
	SmallMessage = 4 << 10
	// writeChunk is how much a client must read in each --keep-alive.
	writeChunk = 64 << 10
)

// Backlog keeps account of the messages being written. When they take too much memory, it drops the oldest of the
// address that holds the most. Refusing new ones instead would let clients that never read silence the server.
type Backlog struct {
	patience time.Duration

	mu        sync.Mutex
	bytes     int
	byAddress map[string]*addressBacklog
}

type addressBacklog struct {
	bytes int
	// messages holds *unsentMessage, oldest first.
	messages list.List
}

type unsentMessage struct {
	address string
	bytes   int
	drop    func()
	// place is nil once the message is sent or dropped.
	place *list.Element
}

// New returns an empty Backlog. patience is the time that Deliver gives a client to read each chunk.
func New(patience time.Duration) *Backlog {
	return &Backlog{patience: patience, byAddress: map[string]*addressBacklog{}}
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
	held := b.byAddress[address]
	if held == nil {
		held = &addressBacklog{}
		b.byAddress[address] = held
	}
	message := &unsentMessage{address: address, bytes: bytes, drop: drop}
	message.place = held.messages.PushBack(message)
	held.bytes += bytes
	b.bytes += bytes
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.remove(message)
	}
}

func (b *Backlog) dropOne() {
	largest := slices.MaxFunc(slices.Collect(maps.Values(b.byAddress)), func(x, y *addressBacklog) int {
		return x.bytes - y.bytes
	})
	oldest := largest.messages.Front().Value.(*unsentMessage)
	oldest.drop()
	b.remove(oldest)
}

func (b *Backlog) remove(message *unsentMessage) {
	if message.place == nil {
		return
	}
	held := b.byAddress[message.address]
	held.messages.Remove(message.place)
	message.place = nil
	held.bytes -= message.bytes
	b.bytes -= message.bytes
	if held.bytes == 0 {
		delete(b.byAddress, message.address)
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
