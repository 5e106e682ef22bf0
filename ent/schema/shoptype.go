package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
)

// ShopType is a category of shops.
type ShopType struct{ ent.Schema }

func (ShopType) Fields() []ent.Field {
	return []ent.Field{
		field.String("name"),
		field.String("folded_name").Unique().StructTag(uncached).Comment("Makes Café and CAFE one type."),
		optionalText("icon_url"),
		field.Int("sort").Default(0),
	}
}
