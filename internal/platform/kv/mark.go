package kv

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// maxTags is enough hash tags to meet every slot of a Cluster.
const maxTags = 200_000

//go:embed mark.lua
var markSource string

// mark says that a Redis process has been swept of the site's old keys. It is a key that holds the hash of a script,
// which was loaded into that process alone. Redis saves and replicates keys but not scripts, so after a restart or
// failover the key names a script that is not there.
type mark struct {
	key, script string
	// replaced is set once this instance has used another mark for the shard. A master that comes back with this one
	// has missed the deletions since.
	replaced atomic.Bool
}

// vet returns the node's mark, after sweeping the node if it has no valid one.
func (g *guard) vet(ctx context.Context) (*mark, error) {
	key, err := g.markKey(ctx)
	if err != nil {
		return nil, err
	}
	for {
		script, err := g.node.Do(ctx, "getex", key).Text()
		if err != nil && !errors.Is(err, redis.Nil) {
			return nil, err
		}
		loaded, err := g.node.ScriptExists(ctx, script).Result()
		if err != nil {
			return nil, err
		}
		if !loaded[0] {
			err = g.sweep(ctx, key, script)
		} else if found := g.adopt(key, script); found.replaced.Load() {
			// This names no script, so every instance stops believing the node until it has been swept.
			err = g.node.Set(ctx, key, rand.Text(), 0).Err()
		} else {
			return found, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// adopt returns this instance's record of a mark. A mark that is new to it replaces the shard's earlier ones.
func (c *connection) adopt(key, script string) *mark {
	c.marksMu.Lock()
	defer c.marksMu.Unlock()
	earlier := c.marks[key]
	if at := slices.IndexFunc(earlier, func(m *mark) bool { return m.script == script }); at >= 0 {
		return earlier[at]
	}
	if len(earlier) > 0 {
		earlier[len(earlier)-1].replaced.Store(true)
		c.resets.Add(1)
	}
	found := &mark{key: key, script: script}
	c.marks[key] = append(earlier, found)
	return found
}

// markKey lies beside the site's prefix, since it does not expire. On Cluster it has the first hash tag that falls to
// this node.
func (g *guard) markKey(ctx context.Context) (string, error) {
	name := strings.TrimSuffix(g.prefix, ":") + "-mark"
	cluster, ok := g.direct.(*redis.ClusterClient)
	if !ok {
		return name, nil
	}
	for tag := range maxTags {
		key := name + ":{" + strconv.Itoa(tag) + "}"
		master, err := cluster.MasterForKey(ctx, key)
		if err != nil {
			return "", err
		}
		if master == g.node {
			return key, nil
		}
	}
	cluster.ReloadState(ctx)
	return "", errUnvetted
}

// sweep deletes the site's keys on the node, and replaces its invalid mark. It stops if another instance has done so.
func (g *guard) sweep(ctx context.Context, markKey, invalid string) error {
	// The script is loaded first and run last, so a restart in between leaves no valid mark.
	script, err := g.node.ScriptLoad(ctx, markSource+"-- "+rand.Text()).Result()
	if err != nil {
		return err
	}
	deleted := 0
	for cursor := uint64(0); ; {
		pipe := g.node.Pipeline()
		page := pipe.Scan(ctx, cursor, g.Key("*"), 1000)
		held := pipe.Get(ctx, markKey)
		if _, err := pipe.Exec(ctx); err != nil && !errors.Is(err, redis.Nil) {
			return err
		}
		if held.Val() != invalid {
			return nil
		}
		var keys []string
		keys, cursor = page.Val()
		for _, key := range keys {
			if !g.beginsWithAny(key, g.spared) {
				pipe.Unlink(ctx, key)
				deleted++
			}
		}
		if _, err := pipe.Exec(ctx); err != nil {
			return err
		}
		if cursor == 0 {
			break
		}
	}
	if deleted > 0 {
		g.log.Warn("Redis may have gone back to old data, so the site's keys were deleted", "keys", deleted)
	}
	return g.node.EvalSha(ctx, script, []string{markKey}, invalid, script).Err()
}
