package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Payment is one attempt to pay for an order at a provider. Its times are microseconds.
type Payment struct{ ent.Schema }

func (Payment) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("order_id"),
		field.String("provider"),
		field.Text("state"),
		field.Int64("created_at"),
		field.String("checkout").Optional().Unique().Comment("The provider's ID of its page. It is null until that exists."),
		field.Text("page").Default("").Comment("Where the buyer pays."),
		field.String("reference").Optional().Unique().Comment("The provider's ID of the money, once that has come."),
		field.Int64("charged").Default(0).Comment("What came, in the provider's units."),
		field.Int64("amount").Default(0).Comment("The same in the site's, or 0 if it was in another currency."),
		field.Bool("returned").Default(false),
		field.Bool("refund_pending").Default(false),
		field.Int("failed_refunds").Default(0),
		field.Int("refused_refunds").Default(0).Comment("Requests for a refund that the provider answered with an error."),
		field.Int64("changed_at").Comment("When any of that last changed."),
		field.Int64("check_at").Optional().Comment("When to ask the provider next."),
		field.Int64("claimed_until").Default(0).Comment("While an instance is asking."),
	}
}

func (Payment) Edges() []ent.Edge {
	return []ent.Edge{edge.To("order", Order.Type).Field("order_id").Unique().Required()}
}

func (Payment) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("order_id"),
		index.Fields("order_id").Unique().StorageKey("payment_one_open").Annotations(entsql.IndexWhere("state = 'OPEN'")),
		index.Fields("check_at").Annotations(entsql.IndexWhere("check_at IS NOT NULL")),
		index.Fields("changed_at").StorageKey("payment_failures").Annotations(entsql.IndexWhere("failed_refunds > 0 OR refused_refunds > 0")),
	}
}
