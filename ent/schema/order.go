package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Order is a purchase of a voucher. Its ID is random, and is chosen before the row exists.
type Order struct{ ent.Schema }

func (Order) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("buyer_id"),
		field.Int64("voucher_id"),
		field.Bool("flash").Comment("It is of a flash sale, and so holds stock while live."),
		field.Text("status"), // as varchar, the indexes' conditions would differ in every new migration
		field.Int("price"),
		field.Int64("created_at").Comment("Microseconds."),
		field.Int64("pay_by").Comment("Microseconds."),
		optionalText("payment_reference"),
		optionalText("redeem_code"),
	}
}

func (Order) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("buyer", User.Type).Field("buyer_id").Unique().Required(),
		edge.To("voucher", Voucher.Type).Field("voucher_id").Unique().Required(),
		edge.To("steps", OrderStep.Type),
	}
}

func (Order) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("voucher_id", "buyer_id").Unique().StorageKey("order_one_live_per_buyer").
			Annotations(entsql.IndexWhere("flash AND status IN ('UNPAID', 'PAID', 'REDEEMED')")),
		index.Fields("payment_reference").Unique().Annotations(entsql.IndexWhere("payment_reference IS NOT NULL")),
		index.Fields("redeem_code").Unique().Annotations(entsql.IndexWhere("redeem_code IS NOT NULL")),
		// Every other filter of the order desk is a merge of short runs from one of these two.
		index.Fields("status", "created_at", "id"),
		index.Fields("voucher_id", "status", "created_at", "id"),
		index.Fields("buyer_id", "created_at", "id"),
		index.Fields("pay_by").Annotations(entsql.IndexWhere("status = 'UNPAID'")),
	}
}

// OrderStep is one status that an order has had since it was placed, and the money that moved with it. Rows are only
// added, and their IDs give their order. Those that have a kind are the ledger.
type OrderStep struct{ ent.Schema }

func (OrderStep) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("order_id"),
		field.String("status").Comment("Empty for a payment that the order did not take, and for its return."),
		field.Int64("at").Comment("Microseconds, or 0 if that is unknown."),
		field.Int64("user_id").Comment("Who took the step, or 0 for the server or if that is unknown."),
		optionalText("reason"),
		field.Text("kind").Default(""),
		field.Int64("amount").Default(0),
		field.Int64("booked_at").Default(0).Comment("The ledger's time, which stands in for an unknown one."),
		field.Int64("voucher_id").Default(0).Comment("The order's, so that a shop's ledger is a few ranges of an index."),
		optionalText("stray_reference"),
	}
}

func (OrderStep) Edges() []ent.Edge {
	return []ent.Edge{edge.From("order", Order.Type).Ref("steps").Field("order_id").Unique().Required()}
}

func (OrderStep) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("order_id", "id"),
		index.Fields("booked_at", "id").Annotations(entsql.IndexWhere("booked_at <> 0")),
		index.Fields("voucher_id", "booked_at", "id").Annotations(entsql.IndexWhere("booked_at <> 0")),
		index.Fields("user_id", "at", "id").Annotations(entsql.IndexWhere("user_id <> 0")),
	}
}
