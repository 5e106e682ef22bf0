// Package store opens the SQL database, PostgreSQL or SQLite, and gives the
// features one way to query it and one way to write in a transaction.
package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/lib/pq"

	"github.com/tandian/tandian/ent"
)

const (
	// timeout bounds a statement or transaction whose caller set no deadline.
	timeout = 5 * time.Second
	// poolSize also bounds the load on SQL while Redis is down.
	poolSize = 16
)

// Observer is told of each statement once it has run.
type Observer func(ctx context.Context, query string, args []any)

// DB is the database. Its own queries run outside any transaction.
type DB struct {
	Conn
	pool *sql.DB
	// writer queues SQLite's transactions, which would otherwise poll for its one lock.
	writer chan struct{}
}

// Tx is a transaction. To avoid deadlocks, lock rows of one table in ID order,
// and tables in the order users, blogs, vouchers, orders, shops, feed clock.
type Tx struct{ Conn }

func newDB(pool *sql.DB, postgres bool, observe Observer) *DB {
	pool.SetMaxOpenConns(poolSize)
	pool.SetMaxIdleConns(poolSize)
	db := &DB{Conn: Conn{link: link{to: pool, observe: observe}, postgres: postgres}, pool: pool}
	db.client = db.Ent()
	if !postgres {
		db.writer = make(chan struct{}, 1)
	}
	return db
}

// Tx runs write in a transaction, again if it lost a deadlock. The context
// keeps the caller's deadline but not its cancellation: a write that is cut
// off may be stored all the same.
func (db *DB) Tx(ctx context.Context, write func(context.Context, *Tx) error) error {
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadlineOf(ctx))
	defer cancel()
	if db.writer != nil {
		select {
		case db.writer <- struct{}{}:
			defer func() { <-db.writer }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	for {
		if err := db.tryTx(ctx, write); !isDeadlock(err) {
			return err
		}
	}
}

func (db *DB) tryTx(ctx context.Context, write func(context.Context, *Tx) error) error {
	tx, err := db.pool.BeginTx(ctx, nil)
	if err != nil {
		return classify(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := write(ctx, &Tx{Conn{link: link{to: tx, observe: db.link.observe}, postgres: db.postgres}}); err != nil {
		return classify(err)
	}
	return classify(tx.Commit())
}

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error { return classify(db.pool.PingContext(ctx)) }

// Pool exposes the connection pool to metrics.
func (db *DB) Pool() *sql.DB { return db.pool }

// Close closes the pool.
func (db *DB) Close() error { return db.pool.Close() }

// Found turns ent's "not found" into a nil row.
func Found[T any](row *T, err error) (*T, error) {
	if ent.IsNotFound(err) {
		return nil, nil
	}
	return row, err
}

func deadlineOf(ctx context.Context) time.Time {
	if deadline, ok := ctx.Deadline(); ok {
		return deadline
	}
	return time.Now().Add(timeout)
}

func isDeadlock(err error) bool {
	refusal, ok := errors.AsType[*pq.Error](err)
	return ok && refusal.Code == "40P01"
}
