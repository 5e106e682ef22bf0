package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"reflect"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/lib/pq"
)

// connector makes postgresConns.
type connector struct{ target target }

func (connector) Driver() driver.Driver { return &pq.Driver{} }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, socket, err := c.target.connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := &postgresConn{pqConn: opened, socket: socket, stopTimer: func() {}}
	conn.prepared, err = lru.NewWithEvict(preparedPerConn, func(_ string, stmt *statement) { _ = stmt.Close() })
	if err == nil {
		conn.pooled, err = isPooled(opened)
	}
	if err == nil && !conn.pooled {
		_, err = opened.ExecContext(context.Background(), sessionSettings, nil)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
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
	rows, err := conn.QueryContext(context.Background(), fmt.Sprintf("SELECT pg_backend_pid() <> %d", key.Int()), nil)
	if err != nil {
		return false, err
	}
	differs := make([]driver.Value, 1)
	err = errors.Join(rows.Next(differs), rows.Close())
	return differs[0] == true, err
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
type patientConnector struct{ connector }

func (c patientConnector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, socket, err := c.target.connect(ctx)
	if err != nil {
		return nil, err
	}
	return opened, socket.SetDeadline(time.Time{})
}
