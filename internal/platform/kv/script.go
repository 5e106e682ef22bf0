package kv

import (
	"context"
	"embed"
	"slices"

	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"
)

// sources finds a script by its hash. It is filled while packages initialise.
var sources = map[string]string{}

// Script is a Lua script that can run in a pipeline. It must be safe to run
// twice, and its keys must share a hash tag.
type Script struct{ hash string }

// NewScript is for package-level variables.
func NewScript(files embed.FS, name string) Script {
	source := string(lo.Must(files.ReadFile(name)))
	hash := redis.NewScript(source).Hash()
	sources[hash] = source
	return Script{hash}
}

// Queue adds a call to a pipeline.
func (s Script) Queue(ctx context.Context, pipe redis.Pipeliner, keys []string, args ...any) *redis.Cmd {
	return pipe.EvalSha(ctx, s.hash, keys, args...)
}

// Run makes one call.
func (s Script) Run(ctx context.Context, c Client, keys []string, args ...any) (*redis.Cmd, error) {
	return Do(ctx, c, func(pipe redis.Pipeliner) *redis.Cmd { return s.Queue(ctx, pipe, keys, args...) })
}

// resendScripts repeats, with their source, the calls that a restarted Redis
// did not know.
func (c *connection) resendScripts(ctx context.Context, commands []redis.Cmder) {
	pipe := c.direct.Pipeline()
	retries := map[*redis.Cmd]*redis.Cmd{}
	for _, command := range commands {
		if call, ok := command.(*redis.Cmd); ok && redis.HasErrorPrefix(call.Err(), "NOSCRIPT") {
			args := call.Args()
			retries[call] = pipe.Do(ctx, slices.Concat([]any{"eval", sources[args[1].(string)]}, args[2:])...)
		}
	}
	_, _ = pipe.Exec(ctx) // each command carries its own error
	for call, retry := range retries {
		call.SetVal(retry.Val())
		call.SetErr(retry.Err())
	}
}
