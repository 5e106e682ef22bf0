package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// FormerPhone is a number that an account has moved away from. left_at is in microseconds.
type FormerPhone struct{ ent.Schema }

func (FormerPhone) Fields() []ent.Field {
	return []ent.Field{
		field.String("digest").Sensitive().Comment("A keyed hash of the phone."),
		field.Int64("user_id"),
		field.Int64("left_at"),
		field.Int64("heir_id").Default(0).Comment("The newest account on the phone since then, or 0."),
	}
}

func (FormerPhone) Indexes() []ent.Index {
	return []ent.Index{index.Fields("digest", "user_id").Unique(), index.Fields("heir_id"), index.Fields("user_id")}
}
