package api

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// tokenMemory is what this instance has lately learnt of tokens. It never signs anybody in: it only tells which
// tokens are worth a look-up.
type tokenMemory struct {
	valid recentSet
	// failed holds only the secret part of tokens. An ended session's secret still has a good signature, and could
	// otherwise be tried with one session ID after another.
	failed recentSet
}

// isDoubtful reports whether a token is likely to be made up or dead. It asks no store.
func (s *Server) isDoubtful(token string) bool {
	if token == "" || s.tokens.valid.has(token) {
		return false
	}
	return s.tokens.failed.has(secretOf(token)) || !s.accounts.IsSigned(token)
}

func (m *tokenMemory) record(token string, valid bool) {
	if valid {
		m.valid.add(token)
		return
	}
	m.valid.remove(token)
	m.failed.add(secretOf(token))
}

func secretOf(token string) string {
	_, secret, _ := strings.Cut(token, ".")
	return secret
}

// recentSet holds hashes of strings in fixed memory, without a lock. A string is forgotten when another takes its slot.
type recentSet [1 << 16]atomic.Uint64

var recentSeed = maphash.MakeSeed()

func (r *recentSet) slotOf(text string) (slot *atomic.Uint64, hash uint64) {
	hash = maphash.String(recentSeed, text)
	return &r[hash%uint64(len(r))], hash
}

func (r *recentSet) has(text string) bool {
	slot, hash := r.slotOf(text)
	return slot.Load() == hash
}

func (r *recentSet) add(text string) {
	slot, hash := r.slotOf(text)
	slot.Store(hash)
}

func (r *recentSet) remove(text string) {
	slot, hash := r.slotOf(text)
	slot.CompareAndSwap(hash, 0)
}
