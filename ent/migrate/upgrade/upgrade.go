// Package upgrade holds the migrations that move data, or make what ent cannot describe. They use plain SQL and
// none of the features' code, since they must go on doing the same when those change.
package upgrade

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/pressly/goose/v3"
)

// Migrations are numbered among the files of package migrate, and run in turn with them.
func Migrations(postgres bool) []*goose.Migration {
	return []*goose.Migration{
		migration(20261230010000,
			keepCurrencyDigits, linkSuccessors, awaitSuspensionEnds, countVotes,
			fixOrderedTerms, refundFreeOrders, refundClosedShops, moveOrderSteps,
			keepShopIdentities, protectCorrections, dateImportMarks, recordImageUses, pruneStoredImages),
		migration(20261230013000, linkReviews, addDiscovery(postgres)),
		migration(20261230015000, bookSteps),
	}
}

type step func(context.Context, *sql.Tx) error

func migration(version int64, steps ...step) *goose.Migration {
	up := func(ctx context.Context, tx *sql.Tx) error {
		for _, step := range steps {
			if err := step(ctx, tx); err != nil {
				return err
			}
		}
		return nil
	}
	return goose.NewGoMigration(version, &goose.GoFunc{RunTx: up}, nil)
}

func exec(ctx context.Context, tx *sql.Tx, statement string, args ...any) error {
	if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
		return fmt.Errorf("%s: %w", statement, err)
	}
	return nil
}

// collect reads a query's rows into the fields that columns names.
func collect[T any](ctx context.Context, tx *sql.Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", query, err)
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, fmt.Errorf("%s: %w", query, err)
		}
		found = append(found, row)
	}
	return found, rows.Err()
}
