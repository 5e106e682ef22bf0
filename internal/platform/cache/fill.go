package cache

import (
	"cmp"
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

// readThrough adds rows from SQL. It loads those whose leases it wins, and waits for the rest, so that one query serves
// all who ask for a cold key.
func (c *Cache[V]) readThrough(ctx context.Context, rows map[int64]*row, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	lease := newEntry(tagLease, time.Time{}, "")
	before, err := plant(ctx, c.group.redis, c.Keys(ids), lease)
	if err != nil {
		before = make([]entry, len(ids))
	}
	var mine, theirs []slot
	for i, id := range ids {
		switch found := before[i]; {
		case c.decodeInto(rows, id, found):
		case found.is(tagLease):
			theirs = append(theirs, slot{id, found})
		default: // An entry that cannot be read is replaced.
			mine = append(mine, slot{id, cmp.Or(found, lease)})
		}
	}
	if err := c.fill(ctx, rows, mine); err != nil {
		return err
	}
	return c.fill(ctx, rows, c.await(ctx, rows, theirs))
}

// fill loads the slots, and stores each one whose key has not changed since it was seen.
func (c *Cache[V]) fill(ctx context.Context, rows map[int64]*row, slots []slot) error {
	values, err := c.loader.Load(ctx, idsOf(slots))
	if err != nil || len(slots) == 0 {
		return err
	}
	swaps := make([]swap, len(slots))
	for i, s := range slots {
		// Jitter keeps entries that were loaded together from expiring together.
		tag, payload, ttl := byte(tagValue), "", c.spec.TTL-rand.N(c.spec.TTL/5)
		if values[i] == nil {
			tag, ttl = tagAbsent, min(ttl, absentTTL)
		} else if payload, err = encode(values[i]); err != nil {
			return err
		}
		filled := newEntry(tag, time.Now().Add(ttl*4/5), payload)
		rows[s.id], swaps[i] = c.rowOf(values[i], filled), swap{c.Key(s.id), s.seen, filled, ttl}
	}
	_, _ = swapAll(ctx, c.group.redis, swaps) // The values are right even if Redis cannot keep them.
	return nil
}

// await polls others' leases, and returns those that they did not fill.
func (c *Cache[V]) await(ctx context.Context, rows map[int64]*row, leased []slot) (unfilled []slot) {
	giveUp := time.Now().Add(patience)
	for pause := time.Millisecond; len(leased) > 0 && time.Now().Before(giveUp); pause = min(2*pause, 50*time.Millisecond) {
		time.Sleep(pause)
		stored, err := c.group.redis.GetMany(ctx, c.Keys(idsOf(leased)))
		if err != nil {
			break
		}
		waiting := leased[:0]
		for i, s := range leased {
			switch found := entry(stored[i]); {
			case c.decodeInto(rows, s.id, found):
			case found == s.seen:
				waiting = append(waiting, s)
			default: // A writer broke the lease, and may break the next one too.
				unfilled = append(unfilled, s)
			}
		}
		leased = waiting
	}
	return append(unfilled, leased...)
}

// refresh reloads ageing entries, which are served meanwhile. Of all who try,
// the one whose claim lands first does the work.
func (c *Cache[V]) refresh(ctx context.Context, ageing []slot) {
	ctx, cancel := context.WithTimeout(ctx, leaseTTL)
	defer cancel()
	claimedUntil := time.Now().Add(min(leaseTTL, c.spec.TTL/5))
	claims := slice.Map(ageing, func(s slot) swap {
		return swap{key: c.Key(s.id), from: s.seen, to: newEntry(tagValue, claimedUntil, s.seen.payload())}
	})
	swapped, err := swapAll(ctx, c.group.redis, claims)
	if err != nil {
		return
	}
	var won []slot
	for i, claim := range claims {
		if swapped[i] {
			won = append(won, slot{ageing[i].id, claim.to})
		}
	}
	_ = c.fill(ctx, map[int64]*row{}, won) // If it fails, the entries expire as they would have.
}
