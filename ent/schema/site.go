package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
)

// Site is one row: what is fixed at the first start.
type Site struct{ ent.Schema }

func (Site) Fields() []ent.Field {
	return []ent.Field{
		field.Bytes("secret").Sensitive().Immutable().Comment("Keys the public IDs."),
		field.String("currency").Immutable(),
	}
}
