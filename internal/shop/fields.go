package shop

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/input"
)

// The fields that both people and files set. These names are stored.
const (
	FieldName     = "name"
	FieldType     = "type"
	FieldLocation = "location"
	FieldAddress  = "address"
	FieldArea     = "area"
	FieldPrice    = "price"
	FieldHours    = "hours"
	FieldPhone    = "phone"
	FieldWebsite  = "website"
	FieldTags     = "tags"
	FieldClosed   = "closed"
)

// Fields lists them in the order in which they are reported.
var Fields = []string{
	FieldName, FieldType, FieldLocation, FieldAddress, FieldArea, FieldPrice, FieldHours, FieldPhone, FieldWebsite,
	FieldTags, FieldClosed,
}

// texts spells the fields that the change sets, so that they can be stored and compared.
// A cleared field is empty, and so is closed for a shop that is open.
func (c Change) texts() map[string]string {
	c = c.tidied()
	texts := map[string]string{}
	asItIs := func(text string) string { return text }
	spell(texts, FieldName, c.Name, asItIs)
	spell(texts, FieldType, c.TypeID, func(id int64) string { return strconv.FormatInt(id, 10) })
	spell(texts, FieldLocation, c.Location, locationText)
	spell(texts, FieldAddress, c.Address, asItIs)
	spell(texts, FieldArea, c.Area, asItIs)
	spell(texts, FieldPrice, c.AveragePrice, strconv.Itoa)
	spell(texts, FieldHours, c.OpenHours, asItIs)
	spell(texts, FieldPhone, c.Phone, asItIs)
	spell(texts, FieldWebsite, c.Website, asItIs)
	spell(texts, FieldTags, c.Tags, func(tags []string) string { return strings.Join(tags, "\n") })
	spell(texts, FieldClosed, c.Closed, func(closed bool) string { return lo.Ternary(closed, "closed", "") })
	return texts
}

func spell[T any](texts map[string]string, field string, change input.Change[T], text func(T) string) {
	if change.Value != nil {
		texts[field] = text(*change.Value)
	} else if change.Set {
		texts[field] = ""
	}
}

// locationText has seven decimals, or about a centimetre, so that a spreadsheet's rounding moves no shop.
func locationText(l geo.Location) string {
	return strconv.FormatFloat(l.Latitude, 'f', 7, 64) + "," + strconv.FormatFloat(l.Longitude, 'f', 7, 64)
}

// textsOf is texts for a stored shop.
func textsOf(row *ent.Shop) map[string]string {
	return Change{
		Name: input.To(row.Name), TypeID: input.To(row.TypeID), Location: input.To(LocationOf(row)),
		Address: toOptional(row.Address), Area: toOptional(row.Area), AveragePrice: toOptional(row.AveragePrice),
		OpenHours: toOptional(row.OpenHours), Phone: toOptional(row.Phone), Website: toOptional(row.Website),
		Tags: input.To(row.Tags), Closed: input.To(row.Closed),
	}.texts()
}

func toOptional[T any](value *T) input.Change[T] { return input.Change[T]{Set: true, Value: value} }

// only returns the part of the change that sets these fields.
func (c Change) only(fields []string) Change {
	return Change{
		Name: among(fields, FieldName, c.Name), TypeID: among(fields, FieldType, c.TypeID),
		Location: among(fields, FieldLocation, c.Location), Address: among(fields, FieldAddress, c.Address),
		Area: among(fields, FieldArea, c.Area), AveragePrice: among(fields, FieldPrice, c.AveragePrice),
		OpenHours: among(fields, FieldHours, c.OpenHours), Phone: among(fields, FieldPhone, c.Phone),
		Website: among(fields, FieldWebsite, c.Website), Tags: among(fields, FieldTags, c.Tags),
		Closed: among(fields, FieldClosed, c.Closed),
	}
}

func among[T any](fields []string, field string, change input.Change[T]) input.Change[T] {
	if slices.Contains(fields, field) {
		return change
	}
	return input.Change[T]{}
}

// fieldsUnlike lists the fields to which the change gives another text. A form sends back
// every field, so only these count as set by the person who sent it.
func (c Change) fieldsUnlike(current map[string]string) []string {
	texts := c.texts()
	return lo.Filter(Fields, func(field string, _ int) bool {
		text, isSet := texts[field]
		return isSet && text != current[field]
	})
}

// Unlike returns the part of the change that differs from a shop, which is nil for a new one.
func (c Change) Unlike(row *ent.Shop) Change {
	var current map[string]string
	if row != nil {
		current = textsOf(row)
	}
	differing := c.tidied().only(c.fieldsUnlike(current))
	if c.ImageURLs.Set && !slices.Equal(c.ImageURLs.OrZero(), lo.FromPtr(row).ImageUrls) {
		differing.ImageURLs = c.ImageURLs
	}
	return differing
}
