package query

import (
	"hash/maphash"
	"sync/atomic"
)

var textSeed = maphash.MakeSeed()

// recentTexts remembers the hashes of the last few thousand texts.
type recentTexts [4096]atomic.Uint64

// again notes a text, and reports whether it was already known.
func (r *recentTexts) again(text string) bool {
	hash := maphash.String(textSeed, text)
	return r[hash%uint64(len(r))].Swap(hash) == hash
}
