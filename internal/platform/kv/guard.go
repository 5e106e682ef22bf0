package kv

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/singleflight"
)

// vetTimeout is long enough to sweep the largest Redis.
const vetTimeout = 10 * time.Minute

var (
	// errUnvetted replaces the replies of a node that may have held old data. The commands may be sent again.
	errUnvetted = errors.New("a node has restarted or failed over")
	errSweeping = errors.New("the keys from before a restart or failover are still being deleted")
)

// guard keeps one node's replies from being believed unless the node has a valid mark. It asks in every pipeline, and
// not once for each connection, since a connection may outlive a failover on Cluster or behind a proxy.
type guard struct {
	*connection
	node    *redis.Client
	known   atomic.Pointer[mark]
	vetting singleflight.Group
}

// guardNodes must be called before the first command.
func (c *connection) guardNodes() {
	add := func(node *redis.Client) { node.AddHook(&guard{connection: c, node: node}) }
	if cluster, ok := c.direct.(*redis.ClusterClient); ok {
		cluster.OnNewNode(add)
		return
	}
	add(c.direct.(*redis.Client))
}

// guardedKey is true in the context of our own pipelines. Those of a handshake or a sweep go unguarded.
type guardedKey struct{}

func guarded(ctx context.Context) context.Context { return context.WithValue(ctx, guardedKey{}, true) }

// vetMasters waits for any sweep that is due, so that no request has to.
func (c *connection) vetMasters(ctx context.Context) error {
	return c.eachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
		pipe := node.Pipeline()
		pipe.Ping(ctx)
		if _, err := pipe.Exec(guarded(ctx)); !errors.Is(err, errUnvetted) {
			return err
		}
		return nil
	})
}

func (*guard) DialHook(next redis.DialHook) redis.DialHook          { return next }
func (*guard) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (g *guard) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		if ctx.Value(guardedKey{}) != true {
			return next(ctx, commands)
		}
		err := g.exchange(context.WithValue(ctx, guardedKey{}, false), commands, next)
		if isRedirect(err) {
			// The mark's slot is now another node's.
			g.known.Store(nil)
			g.direct.(*redis.ClusterClient).ReloadState(ctx)
			err = errUnvetted
		}
		if err == nil {
			return firstFailure(commands)
		}
		for _, command := range commands {
			command.SetErr(err)
		}
		return err
	}
}

func isRedirect(err error) bool {
	return redis.HasErrorPrefix(err, "MOVED ") || redis.HasErrorPrefix(err, "ASK ")
}

// exchange sends the commands behind a check of the mark, and returns nil if their replies may be believed.
func (g *guard) exchange(ctx context.Context, commands []redis.Cmder, send redis.ProcessPipelineHook) (err error) {
	known := g.known.Load()
	if known == nil {
		if known, err = g.awaitVetting(ctx); err != nil {
			return err
		}
	}
	// A plain GETEX changes nothing but counts as a write, so a master that was demoted refuses it.
	held := redis.NewStringCmd(ctx, "getex", known.key)
	loaded := redis.NewBoolSliceCmd(ctx, "script", "exists", known.script)
	check := []redis.Cmder{held, loaded}
	_ = send(ctx, append(check, commands...)) // Each command carries its own error.
	if err := firstFailure(check); err != nil {
		return err
	}
	if held.Val() == known.script && loaded.Val()[0] && !known.replaced.Load() {
		return nil
	}
	current, err := g.awaitVetting(ctx)
	if err != nil {
		return err
	}
	// The replies are good after all if another instance had already swept the node.
	if held.Val() == current.script && current != known {
		return nil
	}
	return errUnvetted
}

// awaitVetting shares one vetting among all who ask meanwhile. It goes on after they have given up.
func (g *guard) awaitVetting(ctx context.Context) (*mark, error) {
	done := g.vetting.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), vetTimeout)
		defer cancel()
		current, err := g.vet(ctx)
		if err != nil {
			return nil, fmt.Errorf("checking for old data: %w", err)
		}
		g.known.Store(current)
		return current, nil
	})
	select {
	case result := <-done:
		current, _ := result.Val.(*mark)
		return current, result.Err
	case <-ctx.Done():
		return nil, errSweeping
	}
}

// resendUnvetted repeats the commands whose replies a guard threw away.
func (c *connection) resendUnvetted(ctx context.Context, commands []redis.Cmder) {
	pipe := c.direct.Pipeline()
	for _, command := range commands {
		if errors.Is(command.Err(), errUnvetted) {
			command.SetErr(nil)
			_ = pipe.Process(ctx, command) // It only queues.
		}
	}
	_, _ = pipe.Exec(ctx) // Each command carries its own error.
}
