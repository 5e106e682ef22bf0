package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// IdempotencyKey remembers what a user's request made, so that a repeat makes nothing.
type IdempotencyKey struct{ ent.Schema }

func (IdempotencyKey) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("user_id"),
		field.String("operation"),
		field.String("client_key"),
		field.Int64("result_id"),
		field.Bytes("input_hash").Optional().Comment("Of what was asked for. A key stored by release 1 has none."),
	}
}

func (IdempotencyKey) Indexes() []ent.Index {
	return []ent.Index{index.Fields("user_id", "operation", "client_key").Unique()}
}
