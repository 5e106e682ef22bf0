package store

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strings"
	"time"
)

// usualStatementTimeout covers requests and jobs alike, so that a direct connection seldom has to change it.
const usualStatementTimeout = 10 * time.Second

// settings hold for a direct connection, or for each transaction behind a pooler.
var settings = []string{
	// Compiling a plan costs more than any of our queries.
	"jit = off",
	// One connection takes one core at most, so that the searches' share of the pool bounds their load.
	"max_parallel_workers_per_gather = 0",
	// An instance that froze or died must not hold row locks, or wait for them.
	"idle_in_transaction_session_timeout = '30s'",
	"lock_timeout = '5s'",
}

// Writes rely on row locks and conditional updates, which a stricter isolation level would turn into errors.
var (
	sessionSettings = "SET default_transaction_isolation = 'read committed'; SET " + strings.Join(settings, "; SET ")
	pooledBegin     = "BEGIN ISOLATION LEVEL READ COMMITTED; " + leaveStandby + "; SET LOCAL " + strings.Join(settings, "; SET LOCAL ")
)

// applySettings comes before a transaction or a lone statement. It has the server keep ctx's deadline by itself,
// since a proxy may not pass on our request to cancel. Behind a pooler it begins a transaction, as no setting lasts
// longer there.
func (c *postgresConn) applySettings(ctx context.Context) error {
	if c.inTx {
		return nil
	}
	left := max(0, time.Until(deadlineOf(ctx)))
	if c.pooled {
		err := c.command(pooledBegin + "; SET LOCAL " + timeoutSetting(left+cancelGrace))
		if err != nil {
			// The transaction may be half begun, so the connection must not be used again.
			return fmt.Errorf("%w: %w", driver.ErrBadConn, err)
		}
		return nil
	}
	// Rounding up lets the statements of one long task share a setting.
	limit := usualStatementTimeout
	for limit < left {
		limit *= 2
	}
	if limit == c.statementTimeout {
		return nil
	}
	if err := c.command("SET " + timeoutSetting(limit)); err != nil {
		return err
	}
	c.statementTimeout = limit
	return nil
}

func timeoutSetting(limit time.Duration) string {
	return fmt.Sprint("statement_timeout = ", limit.Milliseconds())
}
