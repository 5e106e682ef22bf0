package api

import "sync"

// maxPooled keeps the memory of a rare, large message out of the pool.
const maxPooled = 64 << 10

// buffer is scratch memory that requests take from a pool. Without it, over a quarter of a page's garbage would be
// copies of its answer.
type buffer struct{ bytes []byte }

var buffers = sync.Pool{New: func() any { return new(buffer) }}

func takeBuffer() *buffer { return buffers.Get().(*buffer) }

// keep notes the slice that has grown from the buffer, so that the next user has as much room.
func (b *buffer) keep(grown []byte) []byte {
	if cap(grown) <= maxPooled {
		b.bytes = grown[:0]
	}
	return grown
}

// release returns the buffer, which may be nil, to the pool. No slice that has grown from it may be used afterwards.
func (b *buffer) release() {
	if b != nil {
		buffers.Put(b)
	}
}
