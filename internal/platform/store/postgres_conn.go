package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"net"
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

type pqConn interface {
	driver.Conn
	driver.Tx
	driver.ConnBeginTx
	driver.ExecerContext
	driver.QueryerContext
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
	socket    net.Conn
	connector *connector
	pooled    bool
	prepared  *lru.Cache[string, *statement]
	inTx      bool
	// statementTimeout is the session's setting, on a direct connection.
	statementTimeout time.Duration
	// demotions is the connector's count when this connection was opened.
	demotions int64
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

// command runs statements of our own, under the deadline that the socket has.
func (c *postgresConn) command(statements string) error {
	_, err := c.pqConn.ExecContext(context.Background(), statements, nil)
	return err
}

// BeginTx leaves cancelling to the transaction's statements, and to database/sql between them. lib/pq's own would
// say READ WRITE, and so write to an old primary that has been made read-only for a switchover.
func (c *postgresConn) BeginTx(ctx context.Context, _ driver.TxOptions) (driver.Tx, error) {
	c.setDeadline(deadlineOf(ctx))
	if err := c.applySettings(ctx); err != nil {
		return nil, err
	}
	if !c.pooled {
		if err := c.command("BEGIN"); err != nil {
			return nil, err
		}
	}
	c.inTx = true
	return c, nil
}

func (c *postgresConn) Commit() error {
	c.inTx = false
	return c.pqConn.Commit()
}

func (c *postgresConn) Rollback() error {
	c.inTx = false
	return c.pqConn.Rollback()
}

func (c *postgresConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	ctx = c.bound(ctx)
	if err := c.applySettings(ctx); err != nil {
		return nil, err
	}
	result, err := c.exec(ctx, query, args)
	return result, c.finish(err)
}

func (c *postgresConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	ctx = c.bound(ctx)
	if err := c.applySettings(ctx); err != nil {
		return nil, err
	}
	rows, err := c.query(ctx, query, args)
	if err != nil {
		return nil, c.finish(err)
	}
	if c.pooled && !c.inTx {
		return finishingRows{pqRows: rows.(pqRows), conn: c}, nil
	}
	return rows, nil
}

func (c *postgresConn) exec(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if c.pooled || ctx.Value(unpreparedKey{}) != nil {
		return c.pqConn.ExecContext(ctx, query, args)
	}
	stmt, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(ctx, args)
}

func (c *postgresConn) query(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if c.pooled || ctx.Value(unpreparedKey{}) != nil {
		return c.pqConn.QueryContext(ctx, query, args)
	}
	stmt, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(ctx, args)
}

// finish follows a statement that ended with err. It ends the transaction that a lone statement gets behind a pooler.
func (c *postgresConn) finish(err error) error {
	if hasCode(err, readOnly) {
		c.connector.demotions.Add(1)
	}
	if !c.pooled || c.inTx {
		return err
	}
	if err != nil {
		_ = c.pqConn.Rollback() // If this fails, lib/pq gives up the connection.
		return err
	}
	return c.pqConn.Commit()
}

type pqRows interface {
	driver.RowsColumnTypeScanType
	driver.RowsColumnTypeDatabaseTypeName
}

// finishingRows finish their statement once they are closed.
type finishingRows struct {
	pqRows
	conn *postgresConn
}

func (r finishingRows) Close() error { return r.conn.finish(r.pqRows.Close()) }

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
