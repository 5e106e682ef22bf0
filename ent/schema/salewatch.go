package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// SaleWatch says that a user wants to be told when a flash sale can be bought.
type SaleWatch struct{ ent.Schema }

func (SaleWatch) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("voucher_id"),
		field.Int64("user_id"),
		field.Int64("watched_at").Comment("Microseconds."),
	}
}

func (SaleWatch) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("voucher", Voucher.Type).Field("voucher_id").Unique().Required(),
		edge.To("user", User.Type).Field("user_id").Unique().Required(),
	}
}

func (SaleWatch) Indexes() []ent.Index {
	return []ent.Index{index.Fields("voucher_id", "user_id").Unique(), index.Fields("user_id")}
}

// AwaitedSale is a flash sale whose opening is queued for its watchers, or has passed.
type AwaitedSale struct{ ent.Schema }

func (AwaitedSale) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("voucher_id").Unique(),
		field.Int64("restocked_at").Default(0).Comment("Microseconds: when its stock last came back."),
	}
}
