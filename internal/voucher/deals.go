package voucher

import (
	"context"
	"fmt"
	"math"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// firstReach is how far, in metres, a page first looks beyond its cursor. It then looks four times as far each time.
const firstReach = 1_000

var (
	newestCursors  = page.NewKind(31)
	nearestCursors = page.NewKind(32)
)

// Filter narrows the deals page.
type Filter struct {
	Near         *geo.Location
	RadiusMeters *int
	TypeID       *int64
	FlashOnly    bool
}

// Deals returns a page of the vouchers that can be bought now, or whose sale is yet to open.
func (s *Service) Deals(ctx context.Context, by actor.Actor, filter Filter, request page.Request,
) (page.Page[ent.Voucher], error) {
	radius, err := geo.Radius("filter.", filter.Near, filter.RadiusMeters)
	if err != nil {
		return page.Page[ent.Voucher]{}, err
	}
	kind := lo.Ternary(filter.Near == nil, newestCursors, nearestCursors)
	next := func(ctx context.Context, after *page.Place, limit int) (places []page.Place, err error) {
		if filter.Near == nil {
			places, err = s.newestDeals(store.Searching(ctx), filter, after, limit)
		} else {
			places, err = s.nearestDeals(store.Searching(ctx), filter, radius, after, limit)
		}
		if err != nil {
			return nil, fmt.Errorf("listing deals: %w", err)
		}
		return places, nil
	}
	return page.List[ent.Voucher]{Kind: kind, Select: page.Whole(next), Load: s.Read}.Page(ctx, by, 0, request)
}

// matchingDeals takes a shop type or -1 for any as $1, and whether only flash sales count as $2.
const matchingDeals = `vouchers v JOIN shops s ON s.id = v.shop_id
	WHERE ` + offered + ` AND (begins_at IS NULL OR stock > 0 OR begins_at > now()) AND NOT s.closed
	AND ($1::bigint < 0 OR s.type_id = $1) AND (NOT $2::boolean OR begins_at IS NOT NULL)`

func (s *Service) newestDeals(ctx context.Context, f Filter, after *page.Place, limit int) ([]page.Place, error) {
	below := lo.FromPtrOr(after, page.Place{ID: math.MaxInt64}).ID
	return store.Select[page.Place](ctx, s.db, `SELECT v.id FROM `+matchingDeals+` AND v.id < $3 ORDER BY v.id DESC LIMIT $4`,
		lo.FromPtrOr(f.TypeID, -1), f.FlashOnly, below, limit)
}

// nearbyDeals orders the deals in a box by the haversine distance, in whole millimetres, from the point $3, $4.
var nearbyDeals = `SELECT millimetres, id FROM (
		SELECT v.id, floor(1000 * ` + geo.MetersSQL("$3", "$4") + `) AS millimetres
		FROM ` + matchingDeals + ` AND s.strip BETWEEN $5 AND $6 AND s.longitude BETWEEN $7 AND $8
	) deals WHERE millimetres <= $9 AND (millimetres, id) > ($10, $11) ORDER BY millimetres, id LIMIT $12`

// nearestDeals widens a circle until it holds a page, so that a page in a dense city measures few shops.
func (s *Service) nearestDeals(ctx context.Context, f Filter, radius float64, after *page.Place, limit int) ([]page.Place, error) {
	type deal struct {
		Millimetres float64
		ID          int64
	}
	start := lo.FromPtrOr(after, page.Place{Key: -1})
	for reach := float64(firstReach); ; reach *= 4 {
		metres := min(max(float64(start.Key)/1000, 0)+reach, radius)
		box := f.Near.BoxAround(metres)
		deals, err := store.Select[deal](ctx, s.db, nearbyDeals, lo.FromPtrOr(f.TypeID, -1), f.FlashOnly,
			f.Near.Latitude, f.Near.Longitude, box.SouthStrip, box.NorthStrip, box.West, box.East,
			metres*1000, float64(start.Key), start.ID, limit)
		if err != nil || len(deals) == limit || metres == radius {
			return slice.Map(deals, func(d deal) page.Place { return page.Place{Key: int64(d.Millimetres), ID: d.ID} }), err
		}
	}
}
