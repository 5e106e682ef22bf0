package hmdp

import (
	"context"

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/shop"
)

// importTypes matches types by name.
func (r *run) importTypes(ctx context.Context) error {
	r.types = idMap{}
	wanted, err := r.typesOfNewShops(ctx)
	if err != nil {
		return err
	}
	type shopType struct {
		old int64
		shop.NewType
	}
	return table[shopType]{
		from: "tb_shop_type", as: "types",
		convert: func(_ *outbox.Tx, rec *record) shopType {
			// A type that an admin has deleted comes back only for a shop that needs it.
			rec.mark = typeMark(rec.text("name"))
			wasBrought := r.marks.has(rec.mark) || !r.marks.upgraded.IsZero()
			if wasBrought && !wanted[rec.id] {
				rec.fail(errPresent)
			}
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

// typesOfNewShops returns hmdp's IDs of the types of the shops that the site does not have yet.
func (r *run) typesOfNewShops(ctx context.Context) (map[int64]bool, error) {
	known, err := r.importedShops(ctx)
	if err != nil {
		return nil, err
	}
	types := map[int64]bool{}
	for _, row := range r.tables["tb_shop"] {
		rec := record{Row: row} // A bad number is reported with its own table.
		if known[rec.number("id")] == 0 {
			types[rec.number("type_id")] = true
		}
	}
	return types, nil
}
