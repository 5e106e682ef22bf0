package kv

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"
)

// keysPerCommand keeps one command from holding Redis for long.
const keysPerCommand = 500

func (c *connection) GetMany(ctx context.Context, keys []string) ([]string, error) {
	values := make([]string, len(keys))
	if err := c.submit(ctx, call{keys: keys, values: values}); err != nil {
		return nil, err
	}
	return values, nil
}

// sharedRead reads the keys of all the calls in one round trip. Requests that arrive
// together often want the same rows, and a key that several ask for is read once.
type sharedRead struct {
	// positions has an item for each key of each call: where it is among the distinct keys.
	positions []int
	commands  []redis.Cmder
}

func (c *connection) queueReads(ctx context.Context, pipe redis.Pipeliner, calls []call) (read sharedRead) {
	count := 0
	for _, call := range calls {
		count += len(call.keys)
	}
	read.positions = make([]int, 0, count)
	distinct, positionOf := make([]string, 0, count), make(map[string]int, count)
	for _, call := range calls {
		for _, key := range call.keys {
			at, seen := positionOf[key]
			if !seen {
				at, positionOf[key], distinct = len(distinct), len(distinct), append(distinct, key)
			}
			read.positions = append(read.positions, at)
		}
	}
	size := keysPerCommand
	if c.cluster { // the keys lie in different slots
		size = 1
	}
	for keys := range slices.Chunk(distinct, size) {
		read.commands = append(read.commands, pipe.MGet(ctx, keys...))
	}
	return read
}

// share gives each call its values, once the commands have succeeded.
func (read sharedRead) share(calls []call) {
	var values []any
	for _, command := range read.commands {
		values = append(values, command.(*redis.SliceCmd).Val()...)
	}
	positions := read.positions
	for _, call := range calls {
		for i := range call.keys {
			call.values[i], _ = values[positions[i]].(string)
		}
		positions = positions[len(call.keys):]
	}
}
