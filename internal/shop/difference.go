package shop

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
)

// Difference is one field of a change, as text for a person to judge. A nil text is an empty field.
type Difference struct {
	Field string  `json:"field"`
	From  *string `json:"from"`
	To    *string `json:"to"`
}

// apiNames are those of the fields that the API's Shop calls by another name.
var apiNames = map[string]string{FieldPrice: "averagePrice", FieldHours: "openHours"}

// Differences spells what a change sets, beside what a shop has. The shop is nil for a new one.
func (s *Service) Differences(ctx context.Context, change Change, row *ent.Shop) ([]*Difference, error) {
	types, err := s.types.Get(ctx)
	if err != nil {
		return nil, err
	}
	from, to := map[string]string{}, change.texts()
	if row != nil {
		from = textsOf(row)
		from[FieldType], from[FieldClosed] = lo.FromPtr(types.ByID[row.TypeID]).Name, strconv.FormatBool(row.Closed)
	}
	if id := change.TypeID.Value; id != nil {
		to[FieldType] = lo.FromPtrOr(types.ByID[*id], ent.ShopType{Name: "(a type that was deleted)"}).Name
	}
	if closed := change.Closed.Value; closed != nil {
		to[FieldClosed] = strconv.FormatBool(*closed)
	}
	const images = "images"
	if change.ImageURLs.Set {
		from[images], to[images] = strings.Join(lo.FromPtr(row).ImageUrls, "\n"), strings.Join(change.ImageURLs.OrZero(), "\n")
	}
	return lo.FilterMap(append(slices.Clone(Fields), images), func(field string, _ int) (*Difference, bool) {
		name := cmp.Or(apiNames[field], field)
		return &Difference{Field: name, From: lo.EmptyableToPtr(from[field]), To: lo.EmptyableToPtr(to[field])}, lo.HasKey(to, field)
	}), nil
}
