package cache

import (
	"context"
	_ "embed"
	"math/rand/v2"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/slice"
)

const (
	leaseTTL  = 5 * time.Second
	absentTTL = 30 * time.Second
	// patience is how long a reader waits on another's lease before it queries.
	patience = time.Second
)

var (
	//go:embed swap.lua
	swapSource string
	swap       = kv.NewScript(swapSource)
)

// slot is an ID and what its key was last seen to hold.
type slot struct {
	id   int64
	seen entry
}

func idsOf(slots []slot) []int64 { return slice.Map(slots, func(s slot) int64 { return s.id }) }

// readThrough loads the IDs whose leases it wins, and waits for the rest.
func (c *Cache[V]) readThrough(ctx context.Context, ids []int64) (map[int64]*V, error) {
	values := make(map[int64]*V, len(ids))
	lease := newEntry(tagLease, time.Time{}, "")
	before := make([]*redis.StatusCmd, len(ids))
	err := c.redis.Run(ctx, func(pipe redis.Pipeliner) {
		for i, id := range ids {
			before[i] = pipe.SetArgs(ctx, c.Key(id), string(lease), redis.SetArgs{Mode: "NX", Get: true, TTL: leaseTTL})
		}
	})
	if err != nil {
		return values, c.loadInto(ctx, values, ids)
	}
	var mine, theirs []slot
	for i, id := range ids {
		found := entry(before[i].Val())
		value, filled := decode[V](found)
		switch {
		case filled:
			values[id] = value
		case found.is(tagLease):
			theirs = append(theirs, slot{id, found})
		case found == "":
			mine = append(mine, slot{id, lease})
		default: // unreadable, so replace it
			mine = append(mine, slot{id, found})
		}
	}
	if err := c.fill(ctx, values, mine); err != nil {
		return nil, err
	}
	return values, c.loadInto(ctx, values, c.await(ctx, values, theirs))
}

func (c *Cache[V]) loadInto(ctx context.Context, values map[int64]*V, ids []int64) error {
	loaded, err := c.loader.Load(ctx, ids)
	for i, value := range loaded {
		values[ids[i]] = value
	}
	return err
}

// fill loads the slots, and stores each one whose key has not changed since.
func (c *Cache[V]) fill(ctx context.Context, values map[int64]*V, slots []slot) error {
	if len(slots) == 0 {
		return nil
	}
	if err := c.loadInto(ctx, values, idsOf(slots)); err != nil {
		return err
	}
	entries, ttls := make([]entry, len(slots)), make([]time.Duration, len(slots))
	for i, s := range slots {
		// Jitter keeps entries that were loaded together from expiring together.
		ttls[i] = c.spec.TTL - rand.N(c.spec.TTL/5)
		if values[s.id] == nil {
			entries[i], ttls[i] = newEntry(tagAbsent, time.Time{}, ""), min(ttls[i], absentTTL)
			continue
		}
		payload, err := encode(values[s.id])
		if err != nil {
			return err
		}
		entries[i] = newEntry(tagValue, time.Now().Add(ttls[i]*4/5), payload)
	}
	// The values are right even if Redis cannot keep them.
	_ = c.redis.Run(ctx, func(pipe redis.Pipeliner) {
		for i, s := range slots {
			swap.Queue(ctx, pipe, []string{c.Key(s.id)}, s.seen.header(), string(entries[i]), ttls[i].Milliseconds())
		}
	})
	return nil
}

// await polls others' leases, and returns the IDs that they did not fill.
func (c *Cache[V]) await(ctx context.Context, values map[int64]*V, leased []slot) (unfilled []int64) {
	giveUp := time.Now().Add(patience)
	for pause := time.Millisecond; len(leased) > 0 && time.Now().Before(giveUp); pause = min(2*pause, 50*time.Millisecond) {
		time.Sleep(pause)
		stored, err := c.redis.GetMany(ctx, c.Keys(idsOf(leased)))
		if err != nil {
			break
		}
		waiting := leased[:0]
		for i, s := range leased {
			found := entry(stored[i])
			if value, filled := decode[V](found); filled {
				values[s.id] = value
			} else if found == s.seen {
				waiting = append(waiting, s)
			} else { // a writer broke the lease, and may break the next one too
				unfilled = append(unfilled, s.id)
			}
		}
		leased = waiting
	}
	return append(unfilled, idsOf(leased)...)
}

// refresh reloads ageing entries, which are served meanwhile. Of all who try,
// the one whose claim lands first does the work.
func (c *Cache[V]) refresh(ctx context.Context, ageing []slot) {
	ctx, cancel := context.WithTimeout(ctx, leaseTTL)
	defer cancel()
	claims := slice.Map(ageing, func(s slot) slot {
		return slot{s.id, newEntry(tagValue, time.Now().Add(leaseTTL), s.seen.payload())}
	})
	swapped := make([]*redis.Cmd, len(ageing))
	err := c.redis.Run(ctx, func(pipe redis.Pipeliner) {
		for i, s := range ageing {
			swapped[i] = swap.Queue(ctx, pipe, []string{c.Key(s.id)}, s.seen.header(), string(claims[i].seen))
		}
	})
	if err != nil {
		return
	}
	var won []slot
	for i, claim := range claims {
		if swapped[i].Val() == int64(1) {
			won = append(won, claim)
		}
	}
	_ = c.fill(ctx, map[int64]*V{}, won) // on failure the entries expire as they would have
}
