package api

import (
	"math"
	"sync"

	"github.com/tandian/tandian/internal/api/backlog"
)

// bufferPool lends scratch memory. Without it, over a quarter of a page's garbage would be copies of its answer.
type bufferPool struct {
	// largest keeps the memory of a rare, large message out of the pool.
	largest int
	free    sync.Pool
}

var (
	httpBuffers = &bufferPool{largest: 64 << 10}
	// costlyBuffers serve the few operations that have a turn. One large answer would otherwise leave enough garbage to
	// start a collection, which slows every other request.
	costlyBuffers = &bufferPool{largest: math.MaxInt}
	// socketBuffers stay small, since the backlog counts all the memory that an unsent message holds.
	socketBuffers = &bufferPool{largest: backlog.SmallMessage}
)

// buffersFor returns the pool for an answer, given its operation's turn, which is nil unless that is costly.
func buffersFor(turn func()) *bufferPool {
	if turn != nil {
		return costlyBuffers
	}
	return httpBuffers
}

type buffer struct {
	bytes []byte
	pool  *bufferPool
}

func (p *bufferPool) take() *buffer {
	if free, ok := p.free.Get().(*buffer); ok {
		return free
	}
	return &buffer{pool: p}
}

// keep notes the slice that has grown from the buffer, so that the next user has as much room.
func (b *buffer) keep(grown []byte) []byte {
	if cap(grown) <= b.pool.largest {
		b.bytes = grown[:0]
	}
	return grown
}

// release returns the buffer, which may be nil, to the pool. No slice that has grown from it may be used afterwards.
func (b *buffer) release() {
	if b != nil {
		b.pool.free.Put(b)
	}
}
