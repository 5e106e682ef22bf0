// Package store opens the SQL database, PostgreSQL or SQLite, and gives the
// features one way to query it and one way to write in a transaction.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	// timeout bounds a statement or transaction whose caller set no deadline.
	timeout = 5 * time.Second
	// defaultConnections also bounds the load on SQL while Redis is down.
	defaultConnections = 16
	// minConnections leaves one for everything else while a search runs.
	minConnections = 2
	// deadlockTries bounds how often one transaction runs.
	deadlockTries = 3
)

// Options tune a database. The zero value gives the defaults.
type Options struct {
	// Connections is the size of the pool.
	Connections int
	// SearchConnections is how many of them searches may hold: an eighth, and at least one, unless given.
	SearchConnections int
	// AsItIs opens the database without migrating it. See DB.CheckVersion.
	AsItIs  bool
	Observe Observer
	Log     *slog.Logger
}

// Observer is told of each statement once it has run.
type Observer func(ctx context.Context, query string, args []any)

// DB is the database. Its own queries run outside any transaction.
type DB struct {
	Conn
	pool *sql.DB
	// writer queues SQLite's transactions, which would otherwise poll for its one lock.
	writer    *semaphore.Weighted
	deadlocks atomic.Int64
	commits   atomic.Int64
}

// Tx is a transaction. To avoid deadlocks, lock rows of one table in ID order,
// and tables in the order users, blogs, vouchers, orders, shops, shop clock, feed clock, images.
type Tx struct{ Conn }

func newDB(pool *sql.DB, postgres bool, options Options) *DB {
	size := max(minConnections, cmp.Or(options.Connections, defaultConnections))
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	if options.Observe == nil {
		options.Observe = func(context.Context, string, []any) {}
	}
	shares := newShares(size, options.SearchConnections)
	db := &DB{Conn: Conn{link: link{to: pool, observe: options.Observe}, postgres: postgres, shares: shares}, pool: pool}
	db.client = db.Ent()
	db.writer = semaphore.NewWeighted(1)
	return db
}

// Tx runs write in a transaction, up to three times if it loses deadlocks. The
// context keeps the caller's deadline but not its cancellation: a write that is cut
// off may be stored all the same.
func (db *DB) Tx(ctx context.Context, write func(context.Context, *Tx) error) error {
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadlineOf(ctx))
	defer cancel()
	release, err := db.awaitConnection(ctx)
	if err != nil {
		return err
	}
	defer release()
	ctx = fair.Holding(ctx)
	for try := 1; ; try++ {
		err := db.tryTx(ctx, write)
		if !hasCode(err, lostDeadlock) {
			return err
		}
		db.deadlocks.Add(1)
		if try == deadlockTries {
			return fault.Outage(err)
		}
	}
}

func (db *DB) awaitConnection(ctx context.Context) (release func(), err error) {
	if db.postgres {
		return db.shares.acquire(ctx)
	}
	return func() { db.writer.Release(1) }, db.writer.Acquire(ctx, 1)
}

// Write is a transaction of one statement. It returns how many rows that changed.
func (db *DB) Write(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	err = db.Tx(ctx, func(ctx context.Context, tx *Tx) error {
		changed, err = tx.Exec(ctx, statement, args...)
		return err
	})
	return changed, err
}

// Deadlocks counts the times that a transaction lost a deadlock. Any at all means that two transactions take
// their locks in different orders.
func (db *DB) Deadlocks() int64 { return db.deadlocks.Load() }

// Commits counts the transactions that this process has committed, or tried to.
func (db *DB) Commits() int64 { return db.commits.Load() }

func (db *DB) tryTx(ctx context.Context, write func(context.Context, *Tx) error) error {
	tx, err := db.pool.BeginTx(ctx, nil)
	if err != nil {
		return classify(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := write(ctx, &Tx{Conn{link: link{to: tx, observe: db.link.observe}, postgres: db.postgres}}); err != nil {
		return classify(err)
	}
	defer db.commits.Add(1)
	return classify(tx.Commit())
}

// Ping reports whether the database answers, and takes writes.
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
