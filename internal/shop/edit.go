package shop

import (
	"cmp"
	"context"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Limits on a shop's text, in characters.
const (
	MaxName   = 100
	maxDetail = 300
)

// Change is an update of a shop. A new shop needs Name, TypeID and Location.
type Change struct {
	Name                     input.Change[string]
	TypeID                   input.Change[int64]
	Location                 input.Change[Location]
	ImageURLs                input.Change[[]string]
	Area, Address, OpenHours input.Change[string]
	AveragePrice             input.Change[int]
}

// Check refuses a value that no shop may have.
func (c Change) Check() error {
	return cmp.Or(
		input.ChangedText("input.name", c.Name, MaxName),
		c.TypeID.Required("input.typeId"),
		c.Location.Required("input.location"), c.Location.Value.check("input.location"),
		media.CheckURLs("input.imageUrls", c.ImageURLs.OrZero()),
		input.OptionalText("input.area", c.Area.Value, maxDetail),
		input.OptionalText("input.address", c.Address.Value, maxDetail),
		input.OptionalText("input.openHours", c.OpenHours.Value, maxDetail),
		input.NotNegative("input.averagePrice", c.AveragePrice.Value))
}

// WriteTo sets the changed columns, and those derived from them.
func (c Change) WriteTo(row *ent.ShopMutation) {
	if name := c.Name.Value; name != nil {
		folded := Fold(*name)
		row.SetName(*name)
		row.SetFoldedName(folded)
		row.SetNameGrams(append(grams(folded, 1), grams(folded, 2)...))
	}
	if at := c.Location.Value; at != nil {
		row.SetLatitude(at.Latitude)
		row.SetLongitude(at.Longitude)
		row.SetStrip(at.strip())
	}
	if c.TypeID.Value != nil {
		row.SetTypeID(*c.TypeID.Value)
	}
	c.ImageURLs.Apply(row.SetImageUrls, row.ClearImageUrls)
	c.Area.Apply(row.SetArea, row.ClearArea)
	c.Address.Apply(row.SetAddress, row.ClearAddress)
	c.OpenHours.Apply(row.SetOpenHours, row.ClearOpenHours)
	c.AveragePrice.Apply(row.SetAveragePrice, row.ClearAveragePrice)
}

// Create adds a shop.
func (s *Service) Create(ctx context.Context, by actor.Actor, change Change) (row *ent.Shop, err error) {
	if err := s.allow(ctx, by, change); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		create := tx.Ent().Shop.Create()
		change.WriteTo(create.Mutation())
		s.DropMaps(tx, *change.TypeID.Value)
		row, err = create.Save(ctx)
		return err
	})
	return row, err
}

// Update changes a shop.
func (s *Service) Update(ctx context.Context, by actor.Actor, id int64, change Change) (row *ent.Shop, err error) {
	if err := s.allow(ctx, by, change); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		before, err := store.Found(tx.Ent().Shop.Query().Where(entshop.ID(id), store.Locked).Only(ctx))
		if before == nil {
			return cmp.Or[error](err, fault.Missing("id", "shop"))
		}
		row, err = s.update(ctx, tx, before, change)
		return err
	})
	return row, err
}

func (s *Service) update(ctx context.Context, tx *outbox.Tx, before *ent.Shop, change Change) (*ent.Shop, error) {
	update := tx.Ent().Shop.UpdateOneID(before.ID)
	change.WriteTo(update.Mutation())
	after, err := update.Save(ctx)
	if err != nil {
		return nil, err
	}
	tx.Drop(s.Shops.Key(before.ID))
	if after.TypeID != before.TypeID || LocationOf(after) != LocationOf(before) {
		s.DropMaps(tx, before.TypeID, after.TypeID)
	}
	return after, nil
}

func (s *Service) allow(ctx context.Context, by actor.Actor, change Change) error {
	if err := cmp.Or(by.RequireAdmin(), change.Check()); err != nil || !change.TypeID.Set {
		return err
	}
	if found, err := s.Type(ctx, *change.TypeID.Value); found == nil {
		return cmp.Or[error](err, fault.Missing("input.typeId", "shop type"))
	}
	return nil
}

// LocationOf returns where a shop is.
func LocationOf(row *ent.Shop) Location { return Location{row.Latitude, row.Longitude} }
