package api

import (
	"crypto/sha256"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/samber/lo"
)

const rememberedTokens = 1 << 16

// tokenMemory is what this instance has lately learnt of tokens. It never signs anybody in: it only tells which
// tokens are worth a look-up.
type tokenMemory struct {
	valid *lru.Cache[string, bool]
	// failed holds hashes of the secret part alone. An ended session's secret still has a good signature, and could
	// otherwise be tried with one session ID after another.
	failed *lru.Cache[[sha256.Size]byte, bool]
}

func newTokenMemory() tokenMemory {
	return tokenMemory{lo.Must(lru.New[string, bool](rememberedTokens)), lo.Must(lru.New[[sha256.Size]byte, bool](rememberedTokens))}
}

// isDoubtful reports whether a token is likely to be made up or dead. It asks no store.
func (s *Server) isDoubtful(token string) bool {
	if token == "" || s.tokens.valid.Contains(token) {
		return false
	}
	return s.tokens.failed.Contains(hashOfSecret(token)) || !s.accounts.IsSigned(token)
}

func (m tokenMemory) record(token string, valid bool) {
	if valid {
		m.valid.Add(token, true)
		return
	}
	m.valid.Remove(token)
	m.failed.Add(hashOfSecret(token), true)
}

func hashOfSecret(token string) [sha256.Size]byte {
	_, secret, _ := strings.Cut(token, ".")
	return sha256.Sum256([]byte(secret))
}
