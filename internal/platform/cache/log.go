package cache

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/slice"
)

const (
	// logLength is how many entries an instance may fall behind before it must forget everything.
	logLength    = 2000
	keysPerEntry = 200
)

type sinceKey struct{}

// Since lets look-ups miss the writes that are answered after a time, such as the start of a request. They then share
// one reading of the log. Without it, each look-up reads the log.
func Since(ctx context.Context, t time.Time) context.Context {
	return context.WithValue(ctx, sinceKey{}, t)
}

// dropLog is a Stream of the keys that writers have dropped, from which each instance learns what to forget.
type dropLog struct {
	redis  kv.Client
	key    string
	memory *memory
	reads  *batch.Batcher[struct{}, struct{}]
	// position is the last entry that was applied. Only read uses it.
	position string
	// readAt is when the last reading began.
	readAt atomic.Pointer[time.Time]
}

func newDropLog(redis kv.Client, memory *memory) *dropLog {
	l := &dropLog{redis: redis, key: redis.Key("dropped"), memory: memory, position: "0-0"}
	l.readAt.Store(&time.Time{})
	l.reads = batch.New(batch.Limits{Workers: 1, Size: 4096}, func(ctx context.Context, calls []struct{}) ([]struct{}, error) {
		return calls, l.read(ctx)
	})
	return l
}

// append also forgets the keys here, so that a mutation's payload shows its write with no further reading.
func (l *dropLog) append(ctx context.Context, keys []string) error {
	prefix := l.redis.Key("")
	names := slice.Map(keys, func(key string) string { return strings.TrimPrefix(key, prefix) })
	l.memory.forget(names)
	return kv.Run(ctx, l.redis, func(pipe redis.Pipeliner) {
		for chunk := range slices.Chunk(names, keysPerEntry) {
			l.queueEntry(ctx, pipe, chunk)
		}
	})
}

func (l *dropLog) queueEntry(ctx context.Context, pipe redis.Pipeliner, names []string) *redis.StringCmd {
	added := pipe.XAdd(ctx, &redis.XAddArgs{Stream: l.key, MaxLen: logLength, Approx: true, Values: []string{"keys", strings.Join(names, " ")}})
	pipe.Expire(ctx, l.key, kv.MaxTTL)
	return added
}

// catchUp returns once memory holds nothing that the caller must not see.
func (l *dropLog) catchUp(ctx context.Context) error {
	if since, given := ctx.Value(sinceKey{}).(time.Time); given && l.readAt.Load().After(since) {
		return nil
	}
	_, err := l.reads.Do(ctx, struct{}{})
	return err
}

// read applies the entries after the position. If that entry is gone, the log was trimmed or lost, and others may be
// missing too.
func (l *dropLog) read(ctx context.Context) error {
	began := time.Now()
	read, err := kv.Do(ctx, l.redis, func(pipe redis.Pipeliner) *redis.XMessageSliceCmd { return pipe.XRange(ctx, l.key, l.position, "+") })
	if err != nil {
		return err
	}
	entries := read.Val()
	if len(entries) > 0 && entries[0].ID == l.position {
		for _, entry := range entries[1:] {
			names, _ := entry.Values["keys"].(string)
			l.memory.forget(strings.Fields(names))
			l.position = entry.ID
		}
	} else if err := l.startAfresh(ctx); err != nil {
		return err
	}
	l.readAt.Store(&began)
	return nil
}

// startAfresh adds an empty entry to read on from, since an empty log could not show that it was lost again.
func (l *dropLog) startAfresh(ctx context.Context) error {
	added, err := kv.Do(ctx, l.redis, func(pipe redis.Pipeliner) *redis.StringCmd { return l.queueEntry(ctx, pipe, nil) })
	if err != nil {
		return err
	}
	l.memory.forgetAll()
	l.position = added.Val()
	return nil
}
