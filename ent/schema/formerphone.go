package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// FormerPhone is a number that an account has moved away from. It is kept until the number has an account again.
type FormerPhone struct{ ent.Schema }

func (FormerPhone) Fields() []ent.Field {
	return []ent.Field{field.String("digest").Sensitive().Comment("A keyed hash of the phone."), field.Int64("user_id")}
}

func (FormerPhone) Indexes() []ent.Index { return []ent.Index{index.Fields("digest")} }
