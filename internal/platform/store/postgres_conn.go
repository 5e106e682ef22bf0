package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"net"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	preparedPerConn = 256
	// A busy statement is prepared again, since PostgreSQL would keep the plan that suited a table when it was
	// nearly empty, such as orders before a sale.
	planLife, planUses = time.Second, 16
	// cancelGrace is the time that the server gets to stop a statement, before we give up on the connection.
	cancelGrace = 500 * time.Millisecond
)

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
	pooledBegin     = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL " + strings.Join(settings, "; SET LOCAL ")
)

type pqConn interface {
	driver.Conn
	driver.Tx
	driver.ConnBeginTx
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type pqStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

type statement struct {
	pqStmt
	born time.Time
	uses int
}

// postgresConn does two things that lib/pq does not: it keeps a deadline while the server is silent, and it reuses
// prepared statements. Behind a pooler, where each transaction may get another session, it leaves nothing in one.
type postgresConn struct {
	pqConn
	socket   net.Conn
	pooled   bool
	prepared *lru.Cache[string, *statement]
	// stopTimer frees the deadline that bound made for the previous statement.
	stopTimer context.CancelFunc
}

// bound gives a statement its deadline. When the context ends, lib/pq asks the server to stop the statement. That
// needs a server that answers, so the socket's own deadline follows shortly after.
func (c *postgresConn) bound(ctx context.Context) context.Context {
	c.stopTimer()
	if _, ok := ctx.Deadline(); !ok {
		ctx, c.stopTimer = context.WithTimeout(ctx, timeout)
	}
	c.setDeadline(deadlineOf(ctx).Add(cancelGrace))
	return ctx
}

func (c *postgresConn) setDeadline(deadline time.Time) {
	_ = c.socket.SetDeadline(deadline) // A closed socket fails the next read.
}

// Close replaces the last call's deadline, which may have passed. The goodbye can still fail, on a server that is
// gone, but the socket closes all the same.
func (c *postgresConn) Close() error {
	c.stopTimer()
	c.setDeadline(time.Now().Add(time.Second))
	_ = c.pqConn.Close()
	return nil
}

// CheckNamedValue sends JSON as text. As bytes, it would be taken for jsonb's binary format.
func (c *postgresConn) CheckNamedValue(arg *driver.NamedValue) error {
	text, ok := arg.Value.(json.RawMessage)
	if !ok || text == nil {
		return driver.ErrSkip
	}
	arg.Value = string(text)
	return nil
}

func (c *postgresConn) Ping(ctx context.Context) error {
	c.setDeadline(deadlineOf(ctx))
	return c.pqConn.Ping(context.WithoutCancel(ctx))
}

// BeginTx leaves cancelling to the transaction's statements, and to database/sql between them.
func (c *postgresConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	c.setDeadline(deadlineOf(ctx))
	ctx = context.WithoutCancel(ctx)
	if !c.pooled {
		return c.pqConn.BeginTx(ctx, options)
	}
	_, err := c.pqConn.ExecContext(ctx, pooledBegin, nil)
	return c.pqConn, err
}

func (c *postgresConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	ctx = c.bound(ctx)
	if c.pooled || ctx.Value(unpreparedKey{}) != nil {
		return c.pqConn.ExecContext(ctx, query, args)
	}
	stmt, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(ctx, args)
}

func (c *postgresConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	ctx = c.bound(ctx)
	if c.pooled || ctx.Value(unpreparedKey{}) != nil {
		return c.pqConn.QueryContext(ctx, query, args)
	}
	stmt, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(ctx, args)
}

func (c *postgresConn) prepare(query string) (pqStmt, error) {
	if stmt, ok := c.prepared.Get(query); ok {
		if stmt.uses++; stmt.uses < planUses || time.Since(stmt.born) < planLife {
			return stmt, nil
		}
		c.prepared.Remove(query)
	}
	fresh, err := c.Prepare(query)
	if err != nil {
		return nil, err
	}
	stmt := &statement{pqStmt: fresh.(pqStmt), born: time.Now()}
	c.prepared.Add(query, stmt)
	return stmt, nil
}
