package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

	"github.com/lib/pq"
)

// OpenPostgres connects to the database at url, checks that it can serve, and migrates it.
func OpenPostgres(ctx context.Context, url string, options Options) (*DB, error) {
	log := cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	target, err := parseURL(url, log)
	if err != nil {
		return nil, err
	}
	options.Connections, err = target.prepare(ctx, options, log)
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL at %s:%d: %w%s", target.config.Host, target.config.Port, err, target.remedy(err))
	}
	return newDB(sql.OpenDB(&connector{target: target}), true, options), nil
}

// prepare settles whether TLS is used, checks the server and migrates it. It returns the size of the pool.
func (t *target) prepare(ctx context.Context, options Options, log *slog.Logger) (int, error) {
	server, err := t.inspect(ctx)
	if errors.Is(err, pq.ErrSSLNotSupported) && t.tlsOptional {
		log.Warn("PostgreSQL offers no TLS, so the connection is not encrypted; sslmode=disable says that this is meant")
		t.config.SSLMode = pq.SSLModePrefer
		server, err = t.inspect(ctx)
	}
	if err != nil {
		return 0, err
	}
	if err := server.checkEncoding(); err != nil {
		return 0, err
	}
	size, err := server.poolSize(options.Connections, log)
	if err != nil || options.AsItIs {
		return size, err
	}
	err = migratePostgres(ctx, *t, log)
	if hasCode(err, permissionDenied) || hasCode(err, noSchema) || errors.Is(err, errCannotRevoke) {
		return 0, fmt.Errorf("%w; %s", err, server.rightsRemedy())
	}
	return size, err
}

// postgresServer is what the start learns of a server.
type postgresServer struct {
	pooled   bool
	encoding string
	// allowed is how many connections the server takes from this role, over all instances.
	allowed int
	// These names are quoted for SQL. otherOwner is empty unless the tables exist, and are another role's.
	role, schema, otherOwner string
}

func (t target) inspect(ctx context.Context) (server postgresServer, err error) {
	pool := sql.OpenDB(&connector{target: t})
	defer pool.Close()
	conn, err := pool.Conn(ctx)
	if err != nil {
		return server, err
	}
	defer conn.Close()
	err = conn.Raw(func(raw any) error {
		server.pooled = raw.(*postgresConn).pooled
		return nil
	})
	if err != nil {
		return server, err
	}
	err = conn.QueryRowContext(ctx, `
		SELECT current_setting('server_encoding'), LEAST(
			current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
			(SELECT NULLIF(rolconnlimit, -1) FROM pg_roles WHERE rolname = session_user),
			(SELECT NULLIF(datconnlimit, -1) FROM pg_database WHERE datname = current_database())),
			quote_ident(current_user), quote_ident(COALESCE(current_schema(), 'public')), COALESCE((
				SELECT relowner::regrole::text FROM pg_class
				WHERE oid = to_regclass('goose_db_version') AND NOT pg_has_role(relowner, 'USAGE')), '')`,
	).Scan(&server.encoding, &server.allowed, &server.role, &server.schema, &server.otherOwner)
	return server, err
}

func (s postgresServer) checkEncoding() error {
	// SQL_ASCII stores bytes as they come, so it loses no text.
	if s.encoding != "UTF8" && s.encoding != "SQL_ASCII" {
		return fmt.Errorf("the database's encoding is %s, which cannot hold all text; make one with "+
			"CREATE DATABASE NAME ENCODING 'UTF8' TEMPLATE template0, and move any data with pg_dump", s.encoding)
	}
	return nil
}

// rightsRemedy says how the role gets the rights that a migration needs.
func (s postgresServer) rightsRemedy() string {
	if s.otherOwner != "" {
		return fmt.Sprintf("the tables belong to %s: connect as that role, or have an administrator run GRANT %[1]s TO %s",
			s.otherOwner, s.role)
	}
	return fmt.Sprintf("in this database, have its owner run GRANT USAGE, CREATE ON SCHEMA %s TO %s", s.schema, s.role)
}

// poolSize fits the pool to the server. By default it leaves half of a small server's connections to a second
// instance or a command. A pooler queues its clients, so the server's limit is no concern behind one.
func (s postgresServer) poolSize(asked int, log *slog.Logger) (int, error) {
	size := cmp.Or(asked, defaultConnections)
	if s.pooled {
		return size, nil
	}
	if half := max(minConnections, s.allowed/2); asked == 0 && half < size {
		size = half
		log.Warn("PostgreSQL allows few connections, so the pool is small; --database-connections sets it",
			"allowed", s.allowed, "pool", size)
	}
	if size > s.allowed {
		return 0, fmt.Errorf("it allows %d connections, and this instance may open %d; "+
			"lower --database-connections, or raise max_connections", s.allowed, size)
	}
	return size, nil
}
