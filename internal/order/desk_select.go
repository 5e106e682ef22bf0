package order

import (
	"context"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// selectFew reads one buyer's orders, or one payment's, and tests the rest of the filter on each.
func (s *Service) selectFew(ctx context.Context, wanted search, limit int) ([]page.Place, error) {
	below := entorder.Or(
		entorder.CreatedAtLT(wanted.below.Key),
		entorder.And(entorder.CreatedAt(wanted.below.Key), entorder.IDLT(wanted.below.ID)))
	query := s.db.Ent().Order.Query().Where(wanted.few...).
		Where(entorder.StatusIn(wanted.statuses...), entorder.CreatedAtGTE(wanted.from), below)
	if wanted.byVoucher {
		query.Where(store.In(entorder.FieldVoucherID, wanted.vouchers))
	}
	rows, err := query.Order(ent.Desc(entorder.FieldCreatedAt, entorder.FieldID)).Limit(limit).
		Select(entorder.FieldCreatedAt).All(ctx)
	return slice.Map(rows, func(row *ent.Order) page.Place { return page.Place{Key: row.CreatedAt, ID: row.ID} }), err
}

// manyVouchers is the number from which it pays to try a shop's last day first.
const manyVouchers = 20

// selectMany reads any other filter. PostgreSQL tests a whole index page of each run, even for one row, so many long
// runs are slow. But a shop that has them is busy, and one day of it usually fills the page.
func (s *Service) selectMany(ctx context.Context, wanted search, limit int) ([]page.Place, error) {
	lastDay := wanted
	lastDay.from = min(wanted.below.Key, time.Now().UnixMicro()) - (24 * time.Hour).Microseconds()
	if len(wanted.vouchers) >= manyVouchers && lastDay.from > wanted.from {
		if places, err := s.mergeRuns(ctx, lastDay, limit); err != nil || len(places) == limit {
			return places, err
		}
	}
	return s.mergeRuns(ctx, wanted, limit)
}

// ent cannot say these, since they need a limit for each run.
const (
	newestOfRun = `FROM orders WHERE {run} AND created_at >= $2 AND (created_at, id) < ($3, $4)
		ORDER BY created_at DESC, id DESC`
	// A page can only come from the runs whose first orders are the newest, so the others cost one row each.
	postgresRuns = `SELECT o.created_at AS key, o.id FROM (
			SELECT * FROM {runs}, LATERAL (SELECT created_at AS head_at, id AS head_id ` + newestOfRun + ` LIMIT 1) head
			ORDER BY head_at DESC, head_id DESC LIMIT $5
		) runs, LATERAL (SELECT created_at, id ` + newestOfRun + ` LIMIT $5) o`
	sqliteRuns = `SELECT o.created_at AS key, o.id FROM {runs}
		CROSS JOIN orders o ON o.rowid IN (SELECT rowid ` + newestOfRun + ` LIMIT $5)`
)

// mergeRuns reads the newest orders of each status, or of each status of each voucher, and keeps the newest of those.
// Each such run is a range of an index, so the cost does not depend on how many orders there are or how few match.
func (s *Service) mergeRuns(ctx context.Context, wanted search, limit int) ([]page.Place, error) {
	runs, run := `unnest($1::text[]) AS statuses(wanted)`, `status = wanted`
	args := []any{wanted.statuses, wanted.from, wanted.below.Key, wanted.below.ID, limit}
	if wanted.byVoucher {
		runs += ` CROSS JOIN unnest($6::bigint[]) AS offers(offer)`
		run += ` AND voucher_id = offer`
		args = append(args, wanted.vouchers)
	}
	template := lo.Ternary(s.db.IsPostgres(), postgresRuns, sqliteRuns) + ` ORDER BY 1 DESC, 2 DESC LIMIT $5`
	return store.Select[page.Place](ctx, s.db, strings.NewReplacer("{runs}", runs, "{run}", run).Replace(template), args...)
}
