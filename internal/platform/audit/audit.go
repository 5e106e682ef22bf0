// Package audit collects what `tandian check` finds.
package audit

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Settling is how long a write may take to reach Redis. A difference counts
// only if it lasts longer, so that a check can run beside a busy server.
const Settling = 2 * time.Second

// Lasts reports whether a difference shows now and again after Settling.
func Lasts(differs func() (bool, error)) (bool, error) {
	if found, err := differs(); err != nil || !found {
		return false, err
	}
	time.Sleep(Settling)
	return differs()
}

// Report prints and counts differences.
type Report struct {
	Out    io.Writer
	Repair bool
	// Differences counts all that were found, repaired or not.
	Differences int
}

// Differs records a difference, and runs repair if repairs were asked for.
func (r *Report) Differs(repair func() error, format string, args ...any) error {
	r.Differences++
	line := fmt.Sprintf(format, args...)
	if r.Repair {
		if err := repair(); err != nil {
			return fmt.Errorf("repairing %s: %w", line, err)
		}
		line += " (repaired)"
	}
	_, err := fmt.Fprintln(r.Out, line)
	return err
}

// Counter is a column that must equal a count over other rows.
type Counter struct {
	Table, Column string
	// Truth is an SQL expression for the right value; it calls the row t.
	Truth string
	// Key names the row's copy in Redis.
	Key func(id int64) string
}

// Counters compares each counter with its rows, in one snapshot.
func (r *Report) Counters(ctx context.Context, db *store.DB, writer *outbox.Writer, counters ...Counter) error {
	type difference struct{ ID, Stored, Truth int64 }
	for _, c := range counters {
		differences, err := store.Select[difference](ctx, db, fmt.Sprintf(
			`SELECT * FROM (SELECT id, %s AS stored, %s AS truth FROM %s t) counted WHERE stored <> truth ORDER BY id`,
			c.Column, c.Truth, c.Table))
		if err != nil {
			return err
		}
		for _, d := range differences {
			repair := func() error { return c.recount(ctx, writer, d.ID) }
			if err := r.Differs(repair, "%s %d: %s is %d, but the rows give %d", c.Table, d.ID, c.Column, d.Stored, d.Truth); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c Counter) recount(ctx context.Context, writer *outbox.Writer, id int64) error {
	return writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		// Counting after the lock, in a later statement, sees every finished writer.
		if _, err := store.Select[int64](ctx, tx, `SELECT id FROM `+c.Table+` WHERE id = $1 FOR NO KEY UPDATE`, id); err != nil {
			return err
		}
		tx.Drop(c.Key(id))
		_, err := tx.Exec(ctx, fmt.Sprintf(`UPDATE %s AS t SET %s = %s WHERE id = $1`, c.Table, c.Column, c.Truth), id)
		return err
	})
}
