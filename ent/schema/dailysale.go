package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// DailySale is the money that moved at one shop on one day: sums over its orders, in the minor unit.
type DailySale struct{ ent.Schema }

func (DailySale) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("shop_id"),
		field.String("day").Comment("YYYY-MM-DD, in the site's time zone."),
		field.Int64("paid"),
		field.Int64("refunded"),
		field.Int64("redeemed"),
	}
}

func (DailySale) Edges() []ent.Edge {
	return []ent.Edge{edge.To("shop", Shop.Type).Field("shop_id").Unique().Required()}
}

func (DailySale) Indexes() []ent.Index {
	return []ent.Index{index.Fields("shop_id", "day").Unique(), index.Fields("day")}
}
