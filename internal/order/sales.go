package order

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	entdailysale "github.com/tandian/tandian/ent/dailysale"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

// DailySales is the money that moved at a shop on one day, in the minor unit.
type DailySales struct {
	Date                     time.Time
	Paid, Refunded, Redeemed float64
}

// Sales returns each shop's days in a range, both ends included. A list is nil unless the actor manages that shop.
func (s *Service) Sales(ctx context.Context, by actor.Actor, shopIDs []int64, from, to time.Time) ([][]*DailySales, error) {
	days, err := site.Days(from, to)
	if err != nil {
		return nil, err
	}
	manages, err := s.staff.Holds(ctx, by, staff.Manager, actor.ReadSales)
	if err != nil {
		return nil, err
	}
	lists := make([][]*DailySales, len(shopIDs))
	managed := lo.Filter(shopIDs, func(id int64, _ int) bool { return manages(id) })
	if len(managed) == 0 {
		return lists, nil
	}
	stored, err := storedTotals(ctx, s.db, store.In(entdailysale.FieldShopID, managed),
		entdailysale.DayGTE(from.Format(time.DateOnly)), entdailysale.DayLTE(to.Format(time.DateOnly)))
	if err != nil {
		return nil, err
	}
	for i, id := range shopIDs {
		if !manages(id) {
			continue
		}
		for _, date := range days {
			sums := stored[shopDay{id, date.Format(time.DateOnly)}]
			lists[i] = append(lists[i], &DailySales{date, float64(sums.paid), float64(sums.refunded), float64(sums.redeemed)})
		}
	}
	return lists, nil
}

// sums is a row of figures that SQL has added up.
type sums struct {
	Day                      string
	ShopID                   int64 `sql:"shop_id"`
	Paid, Refunded, Redeemed int64
}

const summed = `sum(paid)::bigint AS paid, sum(refunded)::bigint AS refunded, sum(redeemed)::bigint AS redeemed
	FROM daily_sales WHERE day BETWEEN $1 AND $2`

// SiteSales returns the whole site's days in a range, both ends included.
func (s *Service) SiteSales(ctx context.Context, by actor.Actor, from, to time.Time) ([]*DailySales, error) {
	days, err := site.Days(from, to)
	if err := cmp.Or(by.Require(actor.ReadSales), err); err != nil {
		return nil, err
	}
	rows, err := store.Select[sums](store.Unprepared(ctx), s.db, `SELECT day, `+summed+` GROUP BY day`,
		from.Format(time.DateOnly), to.Format(time.DateOnly))
	if err != nil {
		return nil, fmt.Errorf("adding up the site's sales: %w", err)
	}
	byDay := lo.KeyBy(rows, func(row sums) string { return row.Day })
	return slice.Map(days, func(date time.Time) *DailySales {
		row := byDay[date.Format(time.DateOnly)]
		return &DailySales{date, float64(row.Paid), float64(row.Refunded), float64(row.Redeemed)}
	}), nil
}

// ShopSales is the money that moved at a shop on some days, in the minor unit.
type ShopSales struct {
	ShopID                   int64
	Paid, Refunded, Redeemed float64
}

var shopSalesCursors = page.NewKind(35)

// SalesByShop returns a page of the shops where money moved, oldest shop first. That order stays put while sales go on.
func (s *Service) SalesByShop(ctx context.Context, by actor.Actor, from, to time.Time, request page.Request) (page.Page[ShopSales], error) {
	_, err := site.Days(from, to)
	if err := cmp.Or(by.Require(actor.ReadSales), err); err != nil {
		return page.Page[ShopSales]{}, err
	}
	found := map[int64]*ShopSales{}
	next := func(ctx context.Context, past *int64, limit int) ([]int64, error) {
		rows, err := store.Select[sums](store.Unprepared(ctx), s.db,
			`SELECT shop_id, `+summed+` AND shop_id > $3 GROUP BY shop_id ORDER BY shop_id LIMIT $4`,
			from.Format(time.DateOnly), to.Format(time.DateOnly), lo.FromPtr(past), limit)
		if err != nil {
			return nil, fmt.Errorf("adding up the shops' sales: %w", err)
		}
		return slice.Map(rows, func(row sums) int64 {
			found[row.ShopID] = &ShopSales{row.ShopID, float64(row.Paid), float64(row.Refunded), float64(row.Redeemed)}
			return row.ShopID
		}), nil
	}
	load := func(_ context.Context, _ actor.Actor, ids []int64) ([]*ShopSales, error) {
		return slice.Map(ids, func(id int64) *ShopSales { return found[id] }), nil
	}
	return page.List[ShopSales]{Kind: shopSalesCursors, Select: page.ByID(next), Load: load}.Page(ctx, by, 0, request)
}
