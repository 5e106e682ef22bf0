// Package search finds shops. Each instance answers from an index in its own memory, and brings that index up to date
// with SQL before each search.
package search

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/search/index"
	"github.com/tandian/tandian/internal/search/lexicon"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/voucher"
)

// maxCatchUpWait is how long a search waits for SQL before it answers from the index as it is.
const maxCatchUpWait = time.Second

// Order is the API's ShopOrder.
type Order string

// The schema describes these.
const (
	ByDistance    Order = "DISTANCE"
	ByRating      Order = "RATING"
	ByRatingCount Order = "RATING_COUNT"
	ByRelevance   Order = "RELEVANCE"
	Recommended   Order = "RECOMMENDED"
	ByPrice       Order = "PRICE"
)

var orders = map[Order]struct {
	inIndex index.Order
	cursors page.Kind
}{
	ByDistance:    {index.ByDistance, page.NewKind(11)},
	ByRating:      {index.ByRating, page.NewKind(12)},
	ByRatingCount: {index.ByRatingCount, page.NewKind(13)},
	ByRelevance:   {index.ByRelevance, page.NewKind(20)},
	Recommended:   {index.ByRecommendation, page.NewKind(21)},
	ByPrice:       {index.ByPrice, page.NewKind(22)},
}

// Service is the feature.
type Service struct {
	db       *store.DB
	shops    *shop.Service
	vouchers *voucher.Service
	lexicon  *lexicon.Lexicon
	zone     *time.Location

	index *index.Index
	// catchUps lets the searches that arrive together share one look at SQL.
	catchUps *batch.Batcher[struct{}, struct{}]
	// updating is held from reading rows until they are in the index, so that an old row never replaces a newer one.
	updating sync.Mutex
	indexed  position
}

// New returns the feature.
func New(on feature.Platform, shops *shop.Service, vouchers *voucher.Service, lexicon *lexicon.Lexicon) *Service {
	s := &Service{db: on.DB, shops: shops, vouchers: vouchers, lexicon: lexicon, zone: on.Site.Zone}
	s.catchUps = batch.New(batch.Limits{Workers: 1, Size: 4096}, func(ctx context.Context, calls []struct{}) ([]struct{}, error) {
		return calls, s.catchUp(ctx)
	})
	return s
}

// Results is a page of shops.
type Results struct {
	page.Page[ent.Shop]
	// IgnoredWords were left out of the query so that something is found.
	IgnoredWords []string
}

// Shops returns a page of the open shops that pass the filter. An empty order means the filter's natural one.
func (s *Service) Shops(ctx context.Context, by actor.Actor, filter Filter, order Order, request page.Request) (Results, error) {
	order = cmp.Or(order, filter.naturalOrder())
	if err := checkOrder(order, filter); err != nil {
		return Results{}, err
	}
	search, err := s.begin(ctx, by, filter)
	if err != nil {
		return Results{}, err
	}
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		return search.Places(orders[order].inIndex, after, limit), ctx.Err()
	}
	list := page.List[ent.Shop]{Kind: orders[order].cursors, Select: page.Whole(next), Load: s.shops.Read}
	found, err := list.Page(ctx, by, 0, request)
	return Results{found, search.IgnoredWords}, err
}

func (s *Service) begin(ctx context.Context, by actor.Actor, filter Filter) (*index.Search, error) {
	radius, err := geo.Radius("filter.", filter.Near, filter.RadiusMeters)
	if err := cmp.Or(err, filter.check()); err != nil {
		return nil, err
	}
	if err := s.awaitCatchUp(ctx, by); err != nil {
		return nil, err
	}
	query := filter.query(s.zone, radius)
	if filter.HasVouchers != nil {
		sellers, err := s.vouchers.Sellers(ctx)
		if err != nil {
			return nil, err
		}
		if *filter.HasVouchers {
			query.Among = &sellers
		} else {
			query.Except = sellers
		}
	}
	return s.index.Search(query, s.lexicon), nil
}

func checkOrder(order Order, filter Filter) error {
	switch {
	case order == ByDistance && filter.Near == nil:
		return fault.New(fault.BadUserInput, "orderBy DISTANCE needs filter.near")
	case order == ByRelevance && filter.Query == nil:
		return fault.New(fault.BadUserInput, "orderBy RELEVANCE needs filter.query")
	}
	return nil
}

// awaitCatchUp returns once the index holds all that was committed before the call. If SQL is slow or away, only an
// admin goes on waiting or is told: the others are better served by results that may be a moment old.
func (s *Service) awaitCatchUp(ctx context.Context, by actor.Actor) error {
	if by.Can(actor.EditCatalog) {
		_, err := s.catchUps.Do(ctx, struct{}{})
		return err
	}
	brief, cancel := context.WithTimeout(ctx, maxCatchUpWait)
	defer cancel()
	_, _ = s.catchUps.Do(brief, struct{}{}) // The job meets the same failure, and logs it.
	return nil
}
