package kv

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// DeletePrefixed deletes the site's keys whose names begin with one of the prefixes.
// It scans all of Redis, so it is for commands, not requests.
func (c *Client) DeletePrefixed(ctx context.Context, prefixes ...string) error {
	keys, err := c.Scan(ctx, "*")
	if err != nil {
		return fmt.Errorf("listing Redis keys: %w", err)
	}
	keys = slices.DeleteFunc(keys, func(key string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, c.Key(prefix)) })
	})
	for chunk := range slices.Chunk(keys, 1000) {
		if err := c.Delete(ctx, chunk...); err != nil {
			return fmt.Errorf("deleting Redis keys: %w", err)
		}
	}
	return nil
}
