package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// SavedShop says that a user keeps a shop on their private list.
type SavedShop struct{ ent.Schema }

func (SavedShop) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("user_id"),
		field.Int64("shop_id"),
		field.Int64("saved_at").Comment("Microseconds."),
	}
}

func (SavedShop) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("user", User.Type).Field("user_id").Unique().Required(),
		edge.To("shop", Shop.Type).Field("shop_id").Unique().Required(),
	}
}

func (SavedShop) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "shop_id").Unique(),
		index.Fields("user_id", "saved_at", "shop_id"),
		index.Fields("shop_id"),
	}
}
