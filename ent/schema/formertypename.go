package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
)

// FormerTypeName leads from the old name of a renamed or merged shop type to
// the present type, so that importing a file again does not undo the change.
type FormerTypeName struct{ ent.Schema }

func (FormerTypeName) Fields() []ent.Field {
	return []ent.Field{
		field.String("folded_name").Unique(),
		field.Int64("type_id"),
	}
}

func (FormerTypeName) Edges() []ent.Edge {
	return []ent.Edge{edge.To("type", ShopType.Type).Field("type_id").Unique().Required()}
}
