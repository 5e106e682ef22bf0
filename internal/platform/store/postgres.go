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
	server, err := target.inspect(ctx)
	if errors.Is(err, pq.ErrSSLNotSupported) && target.tlsOptional {
		log.Warn("PostgreSQL offers no TLS, so the connection is not encrypted; sslmode=disable says that this is meant")
		target.config.SSLMode = pq.SSLModePrefer
		server, err = target.inspect(ctx)
	}
	if err == nil {
		err = server.check()
	}
	if err == nil {
		options.Connections, err = server.poolSize(options.Connections, log)
	}
	if err == nil && !options.AsItIs {
		err = migratePostgres(ctx, target)
	}
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL at %s:%d: %w%s", target.config.Host, target.config.Port, err, target.remedy(err))
	}
	return newDB(sql.OpenDB(connector{target}), true, options), nil
}

// postgresServer is what the start learns of a server.
type postgresServer struct {
	pooled              bool
	encoding, isolation string
	// allowed is how many connections the server takes from this role, over all instances.
	allowed int
}

func (t target) inspect(ctx context.Context) (server postgresServer, err error) {
	pool := sql.OpenDB(connector{t})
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
		SELECT current_setting('server_encoding'), current_setting('default_transaction_isolation'), LEAST(
			current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
			(SELECT NULLIF(rolconnlimit, -1) FROM pg_roles WHERE rolname = session_user),
			(SELECT NULLIF(datconnlimit, -1) FROM pg_database WHERE datname = current_database()))`,
	).Scan(&server.encoding, &server.isolation, &server.allowed)
	return server, err
}

func (s postgresServer) check() error {
	// SQL_ASCII stores bytes as they come, so it loses no text.
	if s.encoding != "UTF8" && s.encoding != "SQL_ASCII" {
		return fmt.Errorf("the database's encoding is %s, which cannot hold all text; make one with "+
			"CREATE DATABASE NAME ENCODING 'UTF8' TEMPLATE template0, and move any data with pg_dump", s.encoding)
	}
	// A direct connection has set its own level by now.
	if s.isolation != "read committed" {
		return fmt.Errorf("the default isolation is %s, and a pooler keeps no setting of ours; run "+
			"ALTER ROLE CURRENT_USER SET default_transaction_isolation = 'read committed', and restart the pooler", s.isolation)
	}
	return nil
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
