package store

import (
	"context"
	"database/sql/driver"
	"errors"
)

// This file keeps a pool on the primary. After a switchover, the address may lead to the old one for a while. It
// refuses writes and its reads fall behind, so no connection to it is kept, and a later one finds the new primary.

const (
	isReadOnly = "current_setting('transaction_read_only')::boolean"
	// leaveStandby ends its own session if that is read-only. A pooler would otherwise go on handing it out.
	leaveStandby = "SELECT pg_terminate_backend(pg_backend_pid()) WHERE " + isReadOnly
)

// checkWritable asks the server. What it announced as the connection began may be a pooler's old copy.
func (c *postgresConn) checkWritable() error {
	demoted, err := holds(c.pqConn, isReadOnly)
	if err != nil || !demoted {
		return err
	}
	c.connector.demotions.Add(1)
	_ = c.command(leaveStandby) // It fails by ending the connection.
	return errReadOnly
}

// Ping fails on a server that takes no writes. With ErrBadConn, database/sql tries another connection.
func (c *postgresConn) Ping(ctx context.Context) error {
	c.setDeadline(deadlineOf(ctx))
	if err := c.checkWritable(); err != nil {
		return errors.Join(err, driver.ErrBadConn)
	}
	return nil
}

// IsValid is asked as a connection returns to the pool.
func (c *postgresConn) IsValid() bool {
	return c.demotions == c.connector.demotions.Load() && c.pqConn.IsValid()
}

// ResetSession is asked as a connection leaves the pool.
func (c *postgresConn) ResetSession(context.Context) error {
	if !c.IsValid() {
		return driver.ErrBadConn
	}
	return nil
}
