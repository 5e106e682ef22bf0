package kv

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// call is one caller's commands in a round trip.
type call = func(redis.Pipeliner)

// Run sends the commands that queue adds, in one round trip, and returns their
// first error other than redis.Nil. queue runs on another goroutine, and its
// results may be read only after a nil return.
func Run(ctx context.Context, c Client, queue func(redis.Pipeliner)) error {
	if c.IsDown() {
		return errDown
	}
	conn := c.(*connection)
	failure, err := conn.pipelines.Do(ctx, queue)
	conn.observe(ctx)
	if err != nil {
		return err
	}
	return failure
}

// Do is Run for one command.
func Do[C redis.Cmder](ctx context.Context, c Client, command func(redis.Pipeliner) C) (C, error) {
	var result C
	if err := Run(ctx, c, func(pipe redis.Pipeliner) { result = command(pipe) }); err != nil {
		var none C
		return none, err
	}
	return result, nil
}

func (c *connection) send(ctx context.Context, calls []call) ([]error, error) {
	if c.IsDown() {
		return nil, errDown
	}
	ctx, cancel := context.WithTimeout(guarded(ctx), timeout)
	defer cancel()
	pipe := c.direct.Pipeline()
	ends := make([]int, len(calls))
	for i, queue := range calls {
		queue(pipe)
		ends[i] = pipe.Len()
	}
	commands, err := pipe.Exec(ctx)
	failures := make([]error, len(calls))
	if err == nil {
		return failures, nil
	}
	c.resendUnvetted(ctx, commands)
	c.resendScripts(ctx, commands)
	// A lost connection fails every command alike, and classify may ask Redis, so each error is classified once.
	classified := map[string]error{}
	start := 0
	for i, end := range ends {
		if failure := firstFailure(commands[start:end]); failure != nil {
			if classified[failure.Error()] == nil {
				classified[failure.Error()] = c.classify(failure)
			}
			failures[i] = classified[failure.Error()]
		}
		start = end
	}
	return failures, nil
}

func firstFailure(commands []redis.Cmder) error {
	for _, command := range commands {
		if err := command.Err(); err != nil && !errors.Is(err, redis.Nil) {
			return err
		}
	}
	return nil
}
