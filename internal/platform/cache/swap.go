package cache

import (
	"context"
	"embed"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/slice"
)

//go:embed *.lua
var scripts embed.FS

var swapScript = kv.NewScript(scripts, "swap.lua")

// plant puts a lease into each key that is empty, and returns what the keys held before.
func plant(ctx context.Context, client kv.Client, keys []string, lease entry) ([]entry, error) {
	var before []*redis.StatusCmd
	err := kv.Run(ctx, client, func(pipe redis.Pipeliner) {
		before = slice.Map(keys, func(key string) *redis.StatusCmd {
			return pipe.SetArgs(ctx, key, string(lease), redis.SetArgs{Mode: "NX", Get: true, TTL: leaseTTL})
		})
	})
	if err != nil {
		return nil, err
	}
	return slice.Map(before, func(reply *redis.StatusCmd) entry { return entry(reply.Val()) }), nil
}

// swap replaces one entry with another. Without a ttl the key keeps its expiry.
type swap struct {
	key      string
	from, to entry
	ttl      time.Duration
}

// swapAll reports which of the swaps were made: those whose key still held the old entry.
func swapAll(ctx context.Context, client kv.Client, swaps []swap) ([]bool, error) {
	var replies []*redis.Cmd
	err := kv.Run(ctx, client, func(pipe redis.Pipeliner) {
		replies = slice.Map(swaps, func(s swap) *redis.Cmd {
			return swapScript.Queue(ctx, pipe, []string{s.key}, s.from.header(), string(s.to), s.ttl.Milliseconds())
		})
	})
	if err != nil {
		return nil, err
	}
	return slice.Map(replies, func(reply *redis.Cmd) bool { return reply.Val() == int64(1) }), nil
}
