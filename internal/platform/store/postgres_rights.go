package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

	"github.com/lib/pq"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"

	"github.com/tandian/tandian/ent/migrate"
)

// This file keeps other roles out of our tables. Some hosts grant every new table to a role that anyone on the web
// can use. The host's defaults are left as they are, since other tables in the schema may rely on them.

var errCannotRevoke = errors.New("other roles have rights on the tables, and only their owner can revoke those")

const (
	// changedRelations are the tables and sequences that the present transaction has made or altered.
	changedRelations = `SELECT oid FROM pg_class WHERE xmin = pg_current_xact_id()::xid`
	// namedRelations are the tables in a list, and their sequences.
	namedRelations = `
		SELECT to_regclass(name) FROM unnest($1::text[]) AS name
		UNION SELECT objid FROM unnest($1::text[]) AS name JOIN pg_depend ON refobjid = to_regclass(name)
		WHERE refclassid = 'pg_class'::regclass AND classid = 'pg_class'::regclass AND deptype IN ('a', 'i')`
)

// revokingStore is goose's record of versions, which it writes in each migration's transaction. Revoking there means
// that a new table is never open, even if a later migration is slow or fails.
type revokingStore struct{ database.StoreExtender }

func (s revokingStore) Insert(ctx context.Context, tx database.DBTxConn, version database.InsertRequest) error {
	if err := s.StoreExtender.Insert(ctx, tx, version); err != nil {
		return err
	}
	_, err := revokeOthers(ctx, tx, changedRelations)
	return err
}

// closeTables runs at every start, since an earlier release or a restored backup may have left the tables open.
func closeTables(ctx context.Context, pool *sql.DB, log *slog.Logger) error {
	names := append(migrate.Tables(), goose.DefaultTablename)
	roles, err := revokeOthers(ctx, pool, namedRelations, pq.Array(names))
	if err == nil && roles != "" {
		log.Warn("other roles had rights on the tables, which are now revoked; docs/hosting.md says how to let one read", "roles", roles)
	}
	return err
}

// revokeOthers takes all rights on the relations that a query selects from every role but their owner and our own.
// It returns the roles that had any.
func revokeOthers(ctx context.Context, db database.DBTxConn, selection string, args ...any) (string, error) {
	relations, roles, err := findGrants(ctx, db, selection, args)
	if err != nil || roles == "" {
		return "", err
	}
	if _, err := db.ExecContext(ctx, "REVOKE ALL ON "+relations+" FROM "+roles+" CASCADE"); err != nil {
		return "", fmt.Errorf("revoking the rights of %s: %w", roles, err)
	}
	// PostgreSQL only warns a role that may not revoke.
	_, remaining, err := findGrants(ctx, db, selection, args)
	if err != nil {
		return "", err
	}
	if remaining != "" {
		return "", fmt.Errorf("%w (%s)", errCannotRevoke, remaining)
	}
	return roles, nil
}

// findGrants returns two lists as SQL takes them. A right on one column counts as one on its table.
func findGrants(ctx context.Context, db database.DBTxConn, selection string, args []any) (relations, roles string, err error) {
	err = db.QueryRowContext(ctx, `
		SELECT COALESCE(string_agg(DISTINCT relation.oid::regclass::text, ', '), ''),
			COALESCE(string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, ', '), '')
		FROM pg_class AS relation, LATERAL (
			SELECT grantee FROM aclexplode(relacl)
			UNION SELECT grantee FROM pg_attribute, aclexplode(attacl) WHERE attrelid = relation.oid AND NOT attisdropped
		) AS grants
		WHERE relation.oid IN (`+selection+`) AND grantee NOT IN (relowner, quote_ident(current_user)::regrole::oid)`,
		args...).Scan(&relations, &roles)
	if err != nil {
		return "", "", fmt.Errorf("reading who has rights on the tables: %w", err)
	}
	return relations, roles, nil
}
