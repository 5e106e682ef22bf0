package importer

import (
	"cmp"
	"fmt"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/importer/shopfile"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/shop"
)

// entry is a usable row, and the record that is stored for it.
type entry struct {
	row    shopfile.Row
	record shop.Record
	// stored is the shop that the row is about, or nil for a new one.
	stored *ent.Shop
}

// newEntry holds a row to the rules for shops. An optional value that breaks one is left out, with a remark.
func (r *run) newEntry(row shopfile.Row) (entry, error) {
	from := row.Shop
	latitude, longitude := r.Datum.ToWGS84(from.Latitude, from.Longitude)
	change := shop.Change{
		Name:     input.To(from.Name),
		Location: input.To(geo.Location{Latitude: latitude, Longitude: longitude}),
		Closed:   from.Closed,
	}
	if err := cmp.Or(change.Check(), input.Text("type", from.Type, shop.MaxName)); err != nil {
		return entry{}, err
	}

	// Each value is checked alone, so that a refusal is about that value.
	try := func(field string, set func(*shop.Change)) {
		var alone shop.Change
		set(&alone)
		if err := alone.Check(); err != nil {
			row.LeaveOut(field, err)
			return
		}
		set(&change)
	}
	if tags := from.Tags.OrZero(); len(tags) > shop.MaxTags {
		from.Tags = input.To(tags[:shop.MaxTags])
		row.Remark(fmt.Sprintf("more than %d tags, of which the first were kept", shop.MaxTags), fmt.Sprintf("%d tags", len(tags)))
	}
	try("address", func(c *shop.Change) { c.Address = from.Address })
	try("area", func(c *shop.Change) { c.Area = from.Area })
	try("hours", func(c *shop.Change) { c.OpenHours = from.Hours })
	try("price", func(c *shop.Change) { c.AveragePrice = from.Price })
	try("phone", func(c *shop.Change) { c.Phone = from.Phone })
	try("website", func(c *shop.Change) { c.Website = from.Website })
	try("tags", func(c *shop.Change) { c.Tags = from.Tags })
	record := shop.Record{
		SourceKey: sourceKey(from, r.Source), TypeName: from.Type, Change: change, Replace: r.Replace,
		Unshifted: geo.Location{Latitude: from.Latitude, Longitude: from.Longitude},
	}
	return entry{row: row, record: record}, nil
}
