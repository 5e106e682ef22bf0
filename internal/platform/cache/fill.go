package cache

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/tandian/tandian/internal/platform/slice"
)

const (
	leaseTTL  = 5 * time.Second
	absentTTL = 30 * time.Second
	// patience is how long a reader waits on another's lease before it queries.
	patience = time.Second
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
	before, err := plant(ctx, c.redis, c.Keys(ids), lease)
	if err != nil {
		return values, c.loadInto(ctx, values, ids)
	}
	var mine, theirs []slot
	for i, id := range ids {
		found := before[i]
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
	swaps := make([]swap, len(slots))
	for i, s := range slots {
		// Jitter keeps entries that were loaded together from expiring together.
		ttl := c.spec.TTL - rand.N(c.spec.TTL/5)
		if values[s.id] == nil {
			swaps[i] = swap{c.Key(s.id), s.seen, newEntry(tagAbsent, time.Time{}, ""), min(ttl, absentTTL)}
			continue
		}
		payload, err := encode(values[s.id])
		if err != nil {
			return err
		}
		swaps[i] = swap{c.Key(s.id), s.seen, newEntry(tagValue, time.Now().Add(ttl*4/5), payload), ttl}
	}
	_, _ = swapAll(ctx, c.redis, swaps) // The values are right even if Redis cannot keep them.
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
	claims := slice.Map(ageing, func(s slot) swap {
		return swap{key: c.Key(s.id), from: s.seen, to: newEntry(tagValue, time.Now().Add(leaseTTL), s.seen.payload())}
	})
	swapped, err := swapAll(ctx, c.redis, claims)
	if err != nil {
		return
	}
	var won []slot
	for i, claim := range claims {
		if swapped[i] {
			won = append(won, slot{ageing[i].id, claim.to})
		}
	}
	_ = c.fill(ctx, map[int64]*V{}, won) // on failure the entries expire as they would have
}
