package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// ShopSource leads from a row of an imported file to its shop. A shop that several files list has several.
type ShopSource struct{ ent.Schema }

func (ShopSource) Fields() []ent.Field {
	return []ent.Field{
		field.String("key").Unique().Comment("A hash of what identifies the row."),
		field.Int64("shop_id"),
		field.JSON("said", map[string]string{}).Optional().Comment("What the row last gave for each field."),
	}
}

func (ShopSource) Edges() []ent.Edge {
	return []ent.Edge{edge.To("shop", Shop.Type).Field("shop_id").Unique().Required()}
}

func (ShopSource) Indexes() []ent.Index {
	return []ent.Index{index.Fields("shop_id")}
}
