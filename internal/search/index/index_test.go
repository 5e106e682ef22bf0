package index_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/hours"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/search/index"
)

// No word here is the beginning of another, or a typo away from one.
var vocabulary = strings.Fields("heron noodle golden kitchen tavern plum")

type world struct {
	*rand.Rand
	shops map[int64]index.Shop
}

func (w world) word() string { return vocabulary[w.IntN(len(vocabulary))] }

// place is on a coarse grid across the date line, so that many distances tie.
func (w world) place() geo.Location {
	longitude := 179.9 + float64(w.IntN(100))/500
	if longitude > 180 {
		longitude -= 360
	}
	return geo.Location{Latitude: -16.8 + float64(w.IntN(100))/500, Longitude: longitude}
}

func (w world) put(id int64) index.Shop {
	w.shops[id] = index.Shop{
		ID: id, TypeID: w.Int64N(3), Location: w.place(), Price: []int64{10, 20, 30, index.UnknownPrice}[w.IntN(4)],
		Rating: w.Int32N(6), Recommendation: w.Int32N(50), RatingCount: w.Int32N(20), FoldedName: w.word() + " " + w.word(),
		Area: fmt.Sprint("area ", w.IntN(3)), OpenHours: []string{"", "00:00-01:00", "24/7"}[w.IntN(3)], Closed: w.IntN(10) == 0,
	}
	return w.shops[id]
}

type query struct {
	index.Query
	Order index.Order
	Limit int
}

func (w world) query() query {
	q := query{index.Query{RadiusMeters: 1 + 30_000*w.Float64()}, index.Order(w.IntN(6)), 1 + w.IntN(150)}
	sometimes := func() bool { return w.IntN(4) == 0 }
	if sometimes() || q.Order == index.ByDistance {
		q.Near = new(w.place())
	}
	if sometimes() || q.Order == index.ByRelevance {
		q.Words = w.word()
		q.RadiusMeters = lo.Ternary(sometimes(), math.Inf(1), q.RadiusMeters)
	}
	if sometimes() {
		q.FoldedText = w.word()[1:3]
	}
	if sometimes() {
		q.TypeID, q.FoldedArea = new(w.Int64N(3)), "area 1"
	}
	if sometimes() {
		q.MaxPrice, q.MinRating = new(w.IntN(40)), w.Int64N(6)
	}
	if sometimes() {
		q.OpenAt = new(hours.Minute(w.IntN(120)))
	}
	if sometimes() {
		q.Bounds = &index.Bounds{SouthWest: w.place(), NorthEast: w.place()}
	}
	return q
}

func passes(q query, s index.Shop) bool {
	if b, at := q.Bounds, s.Location; b != nil {
		east, west := at.Longitude >= b.SouthWest.Longitude, at.Longitude <= b.NorthEast.Longitude
		inside := east && west || b.SouthWest.Longitude > b.NorthEast.Longitude && (east || west)
		if !inside || at.Latitude < b.SouthWest.Latitude || at.Latitude > b.NorthEast.Latitude {
			return false
		}
	}
	return !s.Closed && strings.Contains(s.FoldedName, q.Words) && strings.Contains(s.FoldedName, q.FoldedText) &&
		(q.TypeID == nil || s.TypeID == *q.TypeID && s.Area == q.FoldedArea) &&
		(q.MaxPrice == nil || s.Price <= int64(*q.MaxPrice) && int64(s.Rating) >= q.MinRating) &&
		(q.OpenAt == nil || s.OpenHours == "24/7" || s.OpenHours != "" && *q.OpenAt < 60) &&
		(q.Near == nil || q.Near.MetersTo(s.Location) <= q.RadiusMeters)
}

func (w world) bruteForce(q query) []int64 {
	var keys [][3]int64
	for _, s := range w.shops {
		if !passes(q, s) {
			continue
		}
		var millimeters int64
		if q.Near != nil {
			millimeters = int64(1000 * q.Near.MetersTo(s.Location))
		}
		keys = append(keys, [][3]int64{
			index.ByDistance:       {millimeters, 0, s.ID},
			index.ByRating:         {-int64(s.Rating), -s.ID, s.ID},
			index.ByRatingCount:    {-int64(s.RatingCount), -s.ID, s.ID},
			index.ByRecommendation: {-int64(s.Recommendation), -s.ID, s.ID},
			index.ByPrice:          {s.Price, 0, s.ID},
			index.ByRelevance:      {millimeters, -int64(s.Recommendation), s.ID},
		}[q.Order])
	}
	slices.SortFunc(keys, func(a, b [3]int64) int {
		return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]), cmp.Compare(a[2], b[2]))
	})
	return lo.Map(keys, func(key [3]int64, _ int) int64 { return key[2] })
}

func TestPagesMatchBruteForceThroughUpdatesAndMerges(t *testing.T) {
	t.Parallel()
	const shops = 4000
	w := world{rand.New(rand.NewPCG(1, 2)), map[int64]index.Shop{}}
	var first index.Builder
	for id := range int64(shops / 2) {
		first.Add(w.put(1 + id))
	}
	x := index.New(&first)
	for range 20 {
		// The updates race with a merge.
		var compacting sync.WaitGroup
		compacting.Go(x.Compact)
		for _, size := range []int{1, 3, 40, 1 + w.IntN(700)} {
			x.Update(lo.Map(w.Perm(shops)[:size], func(i, _ int) index.Shop { return w.put(1 + int64(i)) }))
		}
		compacting.Wait()

		for range 12 {
			q := w.query()
			want, got := w.bruteForce(q), []int64{}
			search, after := x.Search(q.Query, nil), (*page.Place)(nil)
			for pages := 0; pages < 5; pages++ {
				places := search.Places(q.Order, after, q.Limit)
				if got = append(got, page.IDs(places)...); len(places) < q.Limit {
					break
				}
				after = &places[len(places)-1]
			}
			require.Equal(t, want[:min(len(want), 5*q.Limit)], got, "%+v", q)
			require.Equal(t, len(want), search.Facets().Total, "%+v", q)
			if q.Bounds != nil && q.Bounds.SouthWest.Latitude <= q.Bounds.NorthEast.Latitude {
				clusters := search.Clusters()
				require.LessOrEqual(t, len(clusters), 300)
				require.Equal(t, len(want), lo.SumBy(clusters, func(c index.Cluster) int { return c.Count }), "%+v", q)
			}
		}
	}

}
