package shop

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/store"
)

// Around returns, oldest first, the shops in a box of some metres around any of the points.
func Around(ctx context.Context, from store.Querier, points []geo.Location, meters float64) ([]*ent.Shop, error) {
	ctx = store.Unprepared(ctx)
	var strips []int64
	var wests, easts, souths, norths []float64
	for _, point := range lo.Uniq(points) {
		box := point.BoxAround(meters)
		for strip := box.SouthStrip; strip <= box.NorthStrip; strip++ {
			strips = append(strips, strip)
			wests, easts = append(wests, box.West), append(easts, box.East)
			souths, norths = append(souths, box.South), append(norths, box.North)
		}
	}
	ids, err := store.Select[int64](ctx, from, `
		SELECT DISTINCT s.id
		FROM unnest($1::bigint[], $2::float8[], $3::float8[], $4::float8[], $5::float8[]) AS box(strip, west, east, south, north)
		CROSS JOIN shops s
		WHERE s.strip = box.strip AND s.longitude BETWEEN box.west AND box.east
			AND s.latitude BETWEEN box.south AND box.north`, strips, wests, easts, souths, norths)
	if err != nil {
		return nil, fmt.Errorf("looking for shops nearby: %w", err)
	}
	rows, err := from.Ent().Shop.Query().Where(store.In(entshop.FieldID, ids)).Order(entshop.ByID()).Select(shownColumns...).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading the shops nearby: %w", err)
	}
	return rows, nil
}
