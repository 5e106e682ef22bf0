package hmdp

import (
	"context"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/shop"
)

// importTypes matches types by name.
func (r *run) importTypes(ctx context.Context) error {
	r.types = idMap{}
	type shopType struct {
		old int64
		shop.NewType
	}
	return table[shopType]{
		from: "tb_shop_type", as: "types",
		convert: func(_ *outbox.Tx, rec *record) shopType {
			return shopType{rec.id, shop.NewType{Name: rec.require("name"), IconURL: rec.image("icon"), Sort: new(rec.amount("sort"))}}
		},
		save: func(ctx context.Context, tx *outbox.Tx, types []shopType) (int, error) {
			before, err := tx.Ent().ShopType.Query().Count(ctx)
			if err != nil {
				return 0, err
			}
			for _, t := range types {
				if r.types[t.old], err = r.Shops.EnsureType(ctx, tx, t.NewType); err != nil {
					return 0, err
				}
			}
			after, err := tx.Ent().ShopType.Query().Count(ctx)
			return after - before, err
		},
	}.load(ctx, r)
}

func (r *run) importShops(ctx context.Context) (err error) {
	r.shops, err = table[*ent.ShopCreate]{
		from: "tb_shop", as: "shops", convert: r.convertShop,
		save: func(ctx context.Context, tx *outbox.Tx, rows []*ent.ShopCreate) (int, error) {
			return len(rows), r.Shops.Insert(ctx, tx, rows)
		},
	}.loadKeyed(ctx, r, func() selector {
		return r.DB.Ent().Shop.Query().Where(entshop.SourceKeyHasPrefix(sourcePrefix)).
			Select(entshop.FieldID, entshop.FieldSourceKey)
	})
	return err
}

func (r *run) convertShop(tx *outbox.Tx, rec *record) *ent.ShopCreate {
	detail := func(column string) input.Change[string] {
		return input.Change[string]{Set: true, Value: optional(rec.text(column))}
	}
	latitude, longitude := r.Datum.ToWGS84(rec.degrees("y"), rec.degrees("x"))
	location := input.To(shop.Location{Latitude: latitude, Longitude: longitude})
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
	row := tx.Ent().Shop.Create().SetSourceKey(rec.sourceKey()).SetBaseSoldCount(sold).SetSoldCount(sold)
	change.WriteTo(row.Mutation())
	shop.WriteBaseRating(row.Mutation(), votes, average)
	return row
}
