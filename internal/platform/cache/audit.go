package cache

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/platform/audit"
)

type auditor interface {
	audit(ctx context.Context, report *audit.Report) error
}

// Audit compares every cached entry with SQL. A repair deletes the entry.
func (g *Group) Audit(ctx context.Context, report *audit.Report) error {
	for _, c := range g.audits {
		if err := c.audit(ctx, report); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cache[V]) audit(ctx context.Context, report *audit.Report) error {
	keys, err := c.group.redis.Scan(ctx, c.spec.Name+":*")
	if err != nil {
		return err
	}
	var suspects []slot
	for chunk := range slices.Chunk(keys, 200) {
		found, err := c.differing(ctx, chunk)
		if err != nil {
			return err
		}
		suspects = append(suspects, found...)
	}
	if len(suspects) == 0 {
		return nil
	}
	time.Sleep(audit.Settling)
	stored, err := c.group.redis.GetMany(ctx, c.Keys(idsOf(suspects)))
	if err != nil {
		return err
	}
	for i, s := range suspects {
		if entry(stored[i]) != s.seen {
			continue
		}
		repair := func() error { return c.group.Drop(ctx, c.Key(s.id)) }
		if err := report.Differs(repair, "%s %d: Redis differs from SQL", c.spec.Name, s.id); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cache[V]) differing(ctx context.Context, keys []string) ([]slot, error) {
	stored, err := c.group.redis.GetMany(ctx, keys)
	if err != nil {
		return nil, err
	}
	var slots []slot
	for i, key := range keys {
		id, err := strconv.ParseInt(strings.TrimPrefix(key, c.prefix), 10, 64)
		if e := entry(stored[i]); err == nil && (e.is(tagValue) || e.is(tagAbsent)) {
			slots = append(slots, slot{id, e})
		}
	}
	rows, err := c.spec.Load(ctx, idsOf(slots))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slots, func(s slot) bool {
		if rows[s.id] == nil {
			return s.seen.is(tagAbsent)
		}
		payload, err := encode(rows[s.id])
		return err == nil && payload == s.seen.payload()
	}), nil
}
