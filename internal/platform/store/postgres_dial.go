package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"reflect"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/lib/pq"
)

// connector makes the postgresConns of one pool.
type connector struct {
	target target
	// demotions counts the times that a connection found its server read-only. Each retires all that are open.
	demotions atomic.Int64
}

func (*connector) Driver() driver.Driver { return &pq.Driver{} }

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, socket, err := c.target.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoConnection, err)
	}
	conn := &postgresConn{pqConn: opened, socket: socket, connector: c, demotions: c.demotions.Load(), stopTimer: func() {}}
	if err := conn.setUp(); err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %w", errNoConnection, err), conn.Close())
	}
	return conn, nil
}

func (c *postgresConn) setUp() (err error) {
	c.prepared, err = lru.NewWithEvict(preparedPerConn, func(_ string, stmt *statement) { _ = stmt.Close() })
	if err != nil {
		return err
	}
	if err := c.checkWritable(); err != nil {
		return err
	}
	c.pooled, err = isPooled(c.pqConn)
	if err != nil || c.pooled {
		return err
	}
	c.statementTimeout = usualStatementTimeout
	return c.command(sessionSettings + "; SET " + timeoutSetting(c.statementTimeout))
}

// connect returns a connection of lib/pq and its socket, which has ctx's deadline.
func (t target) connect(ctx context.Context) (pqConn, net.Conn, error) {
	inner, err := pq.NewConnectorConfig(t.config)
	if err != nil {
		return nil, nil, err
	}
	dialer := &socketDialer{target: t, deadline: deadlineOf(ctx)}
	inner.Dialer(dialer)
	opened, err := inner.Connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	dialer.connected = true
	_ = dialer.socket.SetDeadline(dialer.deadline) // A closed socket fails the next read.
	return opened.(pqConn), dialer.socket, nil
}

// isPooled reports whether a pooler such as PgBouncer stands before the server. At the start of a connection,
// PostgreSQL sends its process ID as the key for cancelling. A pooler must make one up, since it has not chosen a
// process yet. lib/pq keeps that key private; should it move, every connection counts as pooled, which is safe.
func isPooled(conn pqConn) (bool, error) {
	key := reflect.ValueOf(conn).Elem().FieldByName("pid")
	if !key.CanInt() {
		return true, nil
	}
	return holds(conn, fmt.Sprint("pg_backend_pid() <> ", key.Int()))
}

// holds asks the server about a condition, under the deadline that the socket has.
func holds(conn pqConn, condition string) (bool, error) {
	rows, err := conn.QueryContext(context.Background(), "SELECT "+condition, nil)
	if err != nil {
		return false, err
	}
	answer := make([]driver.Value, 1)
	err = errors.Join(rows.Next(answer), rows.Close())
	return answer[0] == true, err
}

// socketDialer keeps hold of the socket that lib/pq dials. Once connected, lib/pq dials only to cancel a statement.
type socketDialer struct {
	target    target
	deadline  time.Time
	socket    net.Conn
	connected bool
}

func (d *socketDialer) Dial(network, address string) (_ net.Conn, err error) {
	if d.connected {
		return d.dialUntil(time.Now().Add(cancelGrace), network, address)
	}
	if d.socket != nil {
		_ = d.socket.Close() // lib/pq leaves it open when it tries again without TLS.
	}
	deadline := d.deadline
	if patience := d.target.connectTimeout; patience > 0 && patience < time.Until(deadline) {
		deadline = time.Now().Add(patience)
	}
	d.socket, err = d.dialUntil(deadline, network, address)
	return d.socket, err
}

func (d *socketDialer) DialTimeout(network, address string, _ time.Duration) (net.Conn, error) {
	return d.Dial(network, address)
}

func (d *socketDialer) dialUntil(deadline time.Time, network, address string) (net.Conn, error) {
	// The negative KeepAlive leaves the choice to KeepAliveConfig.
	dialer := net.Dialer{Deadline: deadline, KeepAlive: -1, KeepAliveConfig: d.target.keepAlive}
	socket, err := dialer.Dial(network, address)
	if err != nil {
		return nil, err
	}
	return socket, socket.SetDeadline(deadline)
}

// patientConnector makes connections with no deadline and no settings, for migrations.
type patientConnector struct{ target target }

func (patientConnector) Driver() driver.Driver { return &pq.Driver{} }

func (c patientConnector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, socket, err := c.target.connect(ctx)
	if err != nil {
		return nil, err
	}
	return opened, socket.SetDeadline(time.Time{})
}
