package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/lib/pq"
)

const (
	preparedPerConn = 256
	// A busy statement is prepared again, since PostgreSQL would keep the plan
	// that suited a table when it was nearly empty, such as orders before a sale.
	planLife, planUses = time.Second, 16
	// sessionSettings: compiling a plan costs more than any of our queries; a
	// frozen instance must not hold its row locks; and a backend that waits for a
	// lock does not notice that its client has given up.
	sessionSettings = "SET jit = off; SET TIME ZONE 'UTC'; SET idle_in_transaction_session_timeout = '30s'; SET lock_timeout = '5s'"
)

// OpenPostgres connects to the database at url and migrates it.
func OpenPostgres(ctx context.Context, url string, options Options) (*DB, error) {
	config, err := pq.NewConfig(url)
	if err != nil {
		// The driver's message quotes the URL, password included.
		return nil, errors.New("--database-url must look like postgres://USER:PASSWORD@HOST:5432/NAME?sslmode=disable")
	}
	db := newDB(sql.OpenDB(connector{config}), true, options)
	if err = db.Ping(ctx); err == nil {
		err = migratePostgres(ctx, config)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("PostgreSQL at %s:%d: %w", config.Host, config.Port, err), db.Close())
	}
	return db, nil
}

// connector makes connections that do two things lib/pq does not: they keep a
// deadline while the server is silent, and they reuse prepared statements.
type connector struct{ config pq.Config }

func (connector) Driver() driver.Driver { return &pq.Driver{} }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	inner, err := pq.NewConnectorConfig(c.config)
	if err != nil {
		return nil, err
	}
	dialer := &socketDialer{deadline: deadlineOf(ctx)}
	inner.Dialer(dialer)
	opened, err := inner.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := &postgresConn{pqConn: opened.(pqConn), socket: dialer.socket}
	conn.prepared, err = lru.NewWithEvict(preparedPerConn, func(_ string, stmt *statement) { _ = stmt.Close() })
	if err == nil {
		_, err = conn.pqConn.ExecContext(conn.bound(ctx), sessionSettings, nil)
	}
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return conn, nil
}

// socketDialer keeps hold of the socket that lib/pq dials.
type socketDialer struct {
	deadline time.Time
	socket   net.Conn
}

func (d *socketDialer) Dial(network, address string) (_ net.Conn, err error) {
	if d.socket, err = (&net.Dialer{Deadline: d.deadline}).Dial(network, address); err != nil {
		return nil, err
	}
	return d.socket, d.socket.SetDeadline(d.deadline)
}

func (d *socketDialer) DialTimeout(network, address string, _ time.Duration) (net.Conn, error) {
	return d.Dial(network, address)
}

type pqConn interface {
	driver.Conn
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

type postgresConn struct {
	pqConn
	socket   net.Conn
	prepared *lru.Cache[string, *statement]
}

// bound moves ctx's deadline to the socket. lib/pq's own way, a cancel request,
// needs a server that answers.
func (c *postgresConn) bound(ctx context.Context) context.Context {
	_ = c.socket.SetDeadline(deadlineOf(ctx)) // a closed socket fails the next read
	return context.WithoutCancel(ctx)
}

// Close replaces the last call's deadline, which may have passed. The goodbye
// can still fail, on a server that is gone, but the socket closes all the same.
func (c *postgresConn) Close() error {
	_ = c.socket.SetDeadline(time.Now().Add(time.Second))
	_ = c.pqConn.Close()
	return nil
}

func (c *postgresConn) Ping(ctx context.Context) error { return c.pqConn.Ping(c.bound(ctx)) }

func (c *postgresConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	return c.pqConn.BeginTx(c.bound(ctx), options)
}

func (c *postgresConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	ctx = c.bound(ctx)
	stmt, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(ctx, args)
}

func (c *postgresConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	ctx = c.bound(ctx)
	if ctx.Value(unpreparedKey{}) != nil {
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
