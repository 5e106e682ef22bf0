package store

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"

	"github.com/lib/pq"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/tandian/tandian/internal/platform/fault"
)

// PostgreSQL's error codes.
const (
	readOnly           = "25006"
	wrongPassword      = "28P01"
	noSchema           = "3F000"
	lostDeadlock       = "40P01"
	permissionDenied   = "42501"
	undefinedObject    = "42704"
	tooManyConnections = "53300"
)

const fewerConnections = "lower --database-connections until all instances fit, or raise max_connections"

var (
	errNoConnection = errors.New("cannot connect")
	errReadOnly     = errors.New("the server is read-only, as a standby is; --database-url must lead to the primary")
)

func hasCode(err error, code string) bool {
	refusal, ok := errors.AsType[*pq.Error](err)
	return ok && string(refusal.Code) == code
}

// classify marks as an outage each error that a later retry may not meet.
func classify(err error) error {
	if err == nil {
		return nil
	}
	if _, coded := errors.AsType[*fault.Error](err); coded {
		return err
	}
	if hasCode(err, tooManyConnections) {
		return fault.Outage(fmt.Errorf("%w; %s", err, fewerConnections))
	}
	_, outage := errors.AsType[net.Error](err)
	if refusal, ok := errors.AsType[*pq.Error](err); ok {
		// Connection lost, read-only after a failover, out of resources, locked, shutting down.
		outage = slices.Contains([]string{"08", "25", "53", "55", "57"}, string(refusal.Code)[:2])
	}
	if refusal, ok := errors.AsType[*sqlite.Error](err); ok {
		outage = slices.Contains([]int{sqlite3.SQLITE_BUSY, sqlite3.SQLITE_INTERRUPT}, refusal.Code()&0xff)
	}
	lost := []error{errNoConnection, errReadOnly, driver.ErrBadConn, sql.ErrTxDone, io.EOF, io.ErrUnexpectedEOF}
	if outage || slices.ContainsFunc(lost, func(target error) bool { return errors.Is(err, target) }) {
		return fault.Outage(err)
	}
	return err
}
