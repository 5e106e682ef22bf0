package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Voucher is an offer of a shop. With a window it is a flash sale.
type Voucher struct{ ent.Schema }

func (Voucher) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("shop_id"),
		field.String("title"),
		optionalText("subtitle"),
		optionalText("rules"),
		field.Int("price"),
		field.Int("face_value"),
		field.Int("limit_per_user").Optional().Nillable(),
		field.Bool("ordered").Default(false).StructTag(uncached).Comment("It has had an order, so its terms are fixed."),
		field.Time("begins_at").Optional().Nillable(),
		field.Time("ends_at").Optional().Nillable(),
		field.Int("issued").Default(0).Comment("Always the stock plus the live orders."),
		field.Int("stock").Default(0),
		field.Int("returned").Default(0).Comment("How often stock came back; shows whether Redis missed a return."),
		field.Bool("withdrawn").Default(false).Comment("Taken off sale."),
		field.Bool("removed").Default(false).StructTag(uncached).Comment("A moderator took it down for good."),
		field.Time("valid_until").Optional().Nillable(),
		field.Bool("refunds_raised").Default(false).StructTag(uncached).
			Comment("valid_until has passed, and every order that was still PAID has become REFUND_DUE."),
		sourceKey(),
	}
}

func (Voucher) Edges() []ent.Edge {
	return []ent.Edge{edge.To("shop", Shop.Type).Field("shop_id").Unique().Required()}
}

func (Voucher) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("shop_id", "id"),
		index.Fields("valid_until").Annotations(entsql.IndexWhere("valid_until IS NOT NULL AND NOT refunds_raised")),
	}
}

func (Voucher) Annotations() []schema.Annotation {
	return checks(map[string]string{
		"vouchers_stock": "stock >= 0",
		"vouchers_money": "price >= 0 AND face_value >= 0",
	})
}
