package hmdp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	entsource "github.com/tandian/tandian/ent/shopsource"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/shop"
)

// dumpedShop is a shop of the dump. twinID is that of the same shop on the site, or 0.
type dumpedShop struct {
	shop.Predecessor

	key    string
	twinID int64
}

func (r *run) importedShops(ctx context.Context) (idMap, error) {
	sources, err := r.DB.Ent().ShopSource.Query().Where(entsource.KeyHasPrefix(sourcePrefix)).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading which shops have been imported: %w", err)
	}
	return lo.SliceToMap(sources, func(source *ent.ShopSource) (int64, int64) { return oldID(source.Key), source.ShopID }), nil
}

func (r *run) importShops(ctx context.Context) error {
	known, err := r.importedShops(ctx)
	if err != nil {
		return err
	}
	twins, err := r.findTwins(ctx, known)
	if err != nil {
		return err
	}
	err = table[dumpedShop]{
		from: "tb_shop", as: "shops", save: r.saveShops,
		convert: func(_ *outbox.Tx, rec *record) dumpedShop {
			return dumpedShop{Predecessor: r.convertShop(rec), key: rec.sourceKey(), twinID: twins[rec.id]}
		},
	}.loadNew(ctx, r, known)
	if err != nil {
		return err
	}
	r.shops, err = r.importedShops(ctx)
	return err
}

// findTwins finds the dump's new shops among those that the site has from elsewhere.
func (r *run) findTwins(ctx context.Context, known idMap) (idMap, error) {
	newestID, err := r.Shops.NewestID(ctx)
	if err != nil {
		return nil, err
	}
	var fresh []*record
	for _, row := range r.tables["tb_shop"] {
		rec := &record{Row: row} // A bad value is reported when the row is loaded.
		rec.id = rec.number("id")
		if at := r.locationOf(rec); known[rec.id] == 0 && rec.problem == nil && at.Check("") == nil {
			fresh = append(fresh, rec)
		}
	}
	twins, taken := idMap{}, lo.Keyify(lo.Values(known))
	for batch := range slices.Chunk(fresh, batchSize) {
		neighbours, err := r.Shops.Neighbours(ctx, slice.Map(batch, r.locationOf), newestID)
		if err != nil {
			return nil, err
		}
		for _, rec := range batch {
			// Two shops of the dump stay two.
			if twin := neighbours.Twin(rec.text("name"), r.locationOf(rec)); twin != nil && !lo.HasKey(taken, twin.ID) {
				twins[rec.id] = cmp.Or(twin.MergedIntoID, twin.ID)
				taken[twin.ID] = struct{}{}
			}
		}
	}
	return twins, nil
}

func (r *run) saveShops(ctx context.Context, tx *outbox.Tx, shops []dumpedShop) (int, error) {
	twins := map[int64]shop.Predecessor{}
	var creates []*ent.ShopCreate
	var sources []*ent.ShopSourceCreate
	for _, s := range shops {
		if s.twinID != 0 {
			twins[s.twinID] = s.Predecessor
			sources = append(sources, tx.Ent().ShopSource.Create().SetKey(s.key).SetShopID(s.twinID))
			continue
		}
		row := tx.Ent().Shop.Create().SetSourceKey(s.key).SetBaseSoldCount(s.Sold).SetSoldCount(s.Sold)
		s.WriteTo(row.Mutation())
		shop.WriteBaseRating(row.Mutation(), s.Votes, s.AverageTenths)
		creates = append(creates, row)
	}
	if err := r.Shops.Join(ctx, tx, twins); err != nil {
		return 0, err
	}
	added, err := r.Shops.Insert(ctx, tx, creates)
	if err != nil {
		return 0, err
	}
	for _, row := range added {
		sources = append(sources, tx.Ent().ShopSource.Create().SetKey(*row.SourceKey).SetShopID(row.ID))
	}
	return len(added), tx.Ent().ShopSource.CreateBulk(sources...).Exec(ctx)
}

// shiftShops moves the shops that still stand where a run without --datum put them.
func (r *run) shiftShops(ctx context.Context) error {
	rows, err := r.DB.Ent().Shop.Query().Where(entshop.SourceKeyHasPrefix(sourcePrefix)).
		Select(entshop.FieldLatitude, entshop.FieldLongitude).All(ctx)
	if err != nil {
		return err
	}
	stored := lo.SliceToMap(rows, func(row *ent.Shop) (int64, geo.Location) { return row.ID, shop.LocationOf(row) })
	var moves []shop.Record
	for _, row := range r.tables["tb_shop"] {
		rec := &record{Row: row}
		rec.id = rec.number("id")
		given := geo.Location{Latitude: rec.degrees("y"), Longitude: rec.degrees("x")}
		right, id := r.locationOf(rec), r.shops[rec.id]
		if stored[id] != given || right == given {
			continue
		}
		stored[id] = right
		moves = append(moves, shop.Record{
			SourceKey: rec.sourceKey(), ShopID: id, Change: shop.Change{Location: input.To(right)}, Replace: []string{shop.FieldLocation},
		})
	}
	for batch := range slices.Chunk(moves, batchSize) {
		if _, err := r.Shops.Import(ctx, batch, false); err != nil {
			return err
		}
	}
	if len(moves) > 0 {
		r.note("moved %d shops that had been imported without --datum %s", len(moves), r.Datum)
	}
	return nil
}

func (r *run) locationOf(rec *record) geo.Location {
	latitude, longitude := r.Datum.ToWGS84(rec.degrees("y"), rec.degrees("x"))
	return geo.Location{Latitude: latitude, Longitude: longitude}
}

func (r *run) convertShop(rec *record) shop.Predecessor {
	detail := func(column string) input.Change[string] {
		return input.Change[string]{Set: true, Value: optional(rec.text(column))}
	}
	location := input.To(r.locationOf(rec))
	rec.fail(shop.Change{Location: location}.Check())
	change := shop.Change{
		Name: input.To(rec.require("name")), TypeID: input.To(rec.reference("type_id", r.types)), Location: location,
		ImageURLs: input.To(rec.images("images")), Area: detail("area"), Address: detail("address"), OpenHours: detail("open_hours"),
	}
	if rec.Text("avg_price") != "" {
		change.AveragePrice = input.To(100 * rec.amount("avg_price")) // from yuan
	}
	// hmdp's score is the average in tenths of a star, and its comments are the votes.
	average, votes, sold := min(rec.amount("score"), 50), max(rec.amount("comments"), 1), rec.amount("sold")
	if average == 0 {
		votes = 0
	}
	return shop.Predecessor{Change: change, Votes: votes, AverageTenths: average, Sold: sold}
}
