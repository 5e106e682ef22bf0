package api

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/ratelimit"
)

const (
	notPersisted = "PERSISTED_QUERY_NOT_FOUND"
	// A longer query still runs, but the client has to send it each time.
	maxPersistedBytes = 16 << 10
)

// registrations keep one client from filling Redis with queries.
var registrations = ratelimit.Declare(ratelimit.Rule{Name: "persist", What: "new persisted queries", Count: 100, Per: 10 * time.Minute})

// persistedQuery is Apollo's extension for automatic persisted queries.
type persistedQuery struct {
	Version int    `json:"version"`
	Hash    string `json:"sha256Hash"`
}

// textOf returns the request's query, from Redis if only its hash was sent.
func (s *Server) textOf(ctx context.Context, in *request) (string, error) {
	persisted := in.Extensions.PersistedQuery
	switch {
	case persisted == nil && in.Query == "":
		return "", refuse(http.StatusBadRequest, "the request has no query")
	case persisted == nil:
		return in.Query, nil
	case persisted.Version != 1 || len(persisted.Hash) != hex.EncodedLen(sha256.Size):
		return "", fault.New(fault.BadUserInput, "a persistedQuery needs version 1 and a sha256Hash in hexadecimal")
	case in.Query != "":
		if hash := sha256.Sum256([]byte(in.Query)); !strings.EqualFold(hex.EncodeToString(hash[:]), persisted.Hash) {
			return "", fault.New(fault.BadUserInput, "sha256Hash is not the hash of the query")
		}
		return in.Query, nil
	}
	// With Redis down, too, the client should send the text.
	if texts, err := s.options.Redis.GetMany(ctx, []string{s.keyOf(persisted)}); err == nil && texts[0] != "" {
		return texts[0], nil
	}
	return "", gqlerror.List{{Message: "PersistedQueryNotFound", Extensions: map[string]any{"code": notPersisted}}}
}

// persist stores a valid query that came with its hash. A failure costs the
// client only a second request next time.
func (s *Server) persist(ctx context.Context, from caller, in *request) {
	persisted := in.Extensions.PersistedQuery
	if persisted == nil || in.Query == "" || len(in.Query) > maxPersistedBytes {
		return
	}
	if s.options.Limiter.Take(ctx, registrations, from.address, 1) != nil {
		return
	}
	_ = kv.Run(ctx, s.options.Redis, func(pipe redis.Pipeliner) { pipe.Set(ctx, s.keyOf(persisted), in.Query, kv.MaxTTL) })
}

func (s *Server) keyOf(persisted *persistedQuery) string {
	return s.options.Redis.Key("query:" + strings.ToLower(persisted.Hash))
}
