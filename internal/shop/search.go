package shop

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	defaultRadius = 5_000
	maxRadius     = 50_000
)

var (
	distanceCursors    = page.NewKind(11)
	ratingCursors      = page.NewKind(12)
	ratingCountCursors = page.NewKind(13)
)

// Order is the API's ShopOrder.
type Order string

// Ratings list from the highest, distances from the nearest.
const (
	ByDistance    Order = "DISTANCE"
	ByRating      Order = "RATING"
	ByRatingCount Order = "RATING_COUNT"
)

// Filter narrows a search. A nil field does not.
type Filter struct {
	Text            *string
	TypeID          *int64
	Near            *Location
	RadiusMeters    *int
	MaxAveragePrice *int
	MinRating       *float64
}

func (f Filter) check() error {
	switch {
	case f.RadiusMeters != nil && f.Near == nil:
		return input.Refuse("filter.radiusMeters", "needs filter.near")
	case f.radius() < 1 || f.radius() > maxRadius:
		return input.Refuse("filter.radiusMeters", "must be from 1 to %d", maxRadius)
	case f.MinRating != nil && !(*f.MinRating >= 0 && *f.MinRating <= 5):
		return input.Refuse("filter.minRating", "must be from 0 to 5")
	}
	return cmp.Or(input.OptionalText("filter.text", f.Text, MaxName), f.Near.check("filter.near"),
		input.NotNegative("filter.maxAveragePrice", f.MaxAveragePrice))
}

func (f Filter) radius() float64 { return float64(*cmp.Or(f.RadiusMeters, new(defaultRadius))) }

// Search returns a page of shops. An empty order means by distance if there is
// one, and else by rating.
func (s *Service) Search(ctx context.Context, by actor.Actor, filter Filter, order Order, request page.Request) (page.Page[ent.Shop], error) {
	kind, column := ratingCursors, "rating_rank"
	switch {
	case order == ByRatingCount:
		kind, column = ratingCountCursors, "rating_count"
	case order != ByRating && filter.Near != nil:
		kind = distanceCursors
	case order == ByDistance:
		return page.Page[ent.Shop]{}, fault.New(fault.BadUserInput, "orderBy DISTANCE needs filter.near")
	}
	if err := filter.check(); err != nil {
		return page.Page[ent.Shop]{}, err
	}
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		// The best index depends on how common the text is and how wide the box.
		ctx, window := store.Unprepared(ctx), page.Window{Size: limit - 1, After: after}
		if kind == distanceCursors {
			return s.nearest(ctx, filter, window)
		}
		return s.highest(ctx, filter, column, window)
	}
	return page.List[ent.Shop]{Kind: kind, Select: page.Whole(next), Load: s.Read}.Page(ctx, by, 0, request)
}

// candidate is a shop that a search has yet to measure.
type candidate struct {
	ID, Rank            int64
	Latitude, Longitude float64
}

func (c candidate) location() Location { return Location{c.Latitude, c.Longitude} }

// highest lists by a column, falling. SQL knows only the box around the circle,
// so it is asked for spare rows, and again if the corners took too many.
func (s *Service) highest(ctx context.Context, filter Filter, column string, window page.Window) ([]page.Place, error) {
	after, limit := page.Place{Key: math.MaxInt64}, window.Size+1
	if window.After != nil {
		after = *window.After
	}
	if filter.Near != nil {
		limit *= 3
	}
	var places []page.Place
	for ; ; limit *= 4 {
		where := s.where(filter, filter.radius())
		where.add("("+column+", id) < (?, ?)", after.Key, after.ID)
		rows, err := store.Select[candidate](ctx, s.db, fmt.Sprintf(
			`SELECT id, %[1]s AS rank, latitude, longitude FROM shops WHERE %[2]s ORDER BY %[1]s DESC, id DESC LIMIT %[3]d`,
			column, where, limit), where.args...)
		for _, row := range rows {
			after = page.Place{Key: row.Rank, ID: row.ID}
			if filter.Near == nil || filter.Near.MetersTo(row.location()) <= filter.radius() {
				places = append(places, after)
			}
		}
		if len(places) > window.Size || len(rows) < limit {
			return places, err
		}
	}
}

// nearest widens a circle until it holds the largest page, so that a dense city
// costs no more than a village and a long page no more than a short one. A
// place's key is its distance in millimetres.
func (s *Service) nearest(ctx context.Context, filter Filter, window page.Window) ([]page.Place, error) {
	passed := max(float64(lo.FromPtr(window.After).Key)/1000, 0)
	for step := 300.0; ; {
		reach := min(passed+step, filter.radius())
		found, err := s.within(ctx, filter, passed, reach)
		if err != nil {
			return nil, err
		}
		var places []page.Place
		for _, c := range found {
			meters := filter.Near.MetersTo(c.location())
			place := page.Place{Key: int64(meters * 1000), ID: c.ID}
			if meters <= reach && (window.After == nil || page.Compare(place, *window.After) > 0) {
				places = append(places, place)
			}
		}
		if len(places) > max(page.MaxSize, window.Size) || reach == filter.radius() {
			slices.SortFunc(places, page.Compare)
			return places, nil
		}
		// At the density seen so far, the next circle holds a page and a half.
		step *= max(math.Sqrt(1.5*page.MaxSize/(float64(len(places))+0.5)), 1.5)
	}
}

// within returns at least the matching shops between two distances.
func (s *Service) within(ctx context.Context, filter Filter, from, to float64) ([]candidate, error) {
	// Redis would return the whole circle, and serve nobody else meanwhile.
	const deepPage = 1000
	if filter.Text == nil && filter.MaxAveragePrice == nil && filter.MinRating == nil && from < deepPage {
		if found, ok := s.searchMap(ctx, filter.TypeID, *filter.Near, to); ok {
			return found, nil
		}
	}
	where := s.where(filter, to)
	if from >= deepPage {
		where.addRing(*filter.Near, from, to)
	}
	return store.Select[candidate](ctx, s.db, `SELECT id, latitude, longitude FROM shops WHERE `+where.String(), where.args...)
}
