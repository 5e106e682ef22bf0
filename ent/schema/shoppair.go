package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// ShopPair is two shops that may be one. The lower ID comes first.
type ShopPair struct{ ent.Schema }

func (ShopPair) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("shop_id"),
		field.Int64("other_id"),
		field.Bool("apart").Default(false).Comment("A person has said that they are two."),
	}
}

func (ShopPair) Indexes() []ent.Index {
	return []ent.Index{index.Fields("shop_id", "other_id").Unique(), index.Fields("other_id")}
}

// PairScan is one row: the last change to shops that the pairs follow.
type PairScan struct{ ent.Schema }

func (PairScan) Fields() []ent.Field {
	return []ent.Field{field.Int64("revision"), field.Int64("row_id").Comment("The last shop of that revision.")}
}
