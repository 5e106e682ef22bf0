package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// DataExport is an archive of all that the site holds of one person.
type DataExport struct{ ent.Schema }

func (DataExport) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("user_id"),
		field.String("file").Unique().Sensitive().Comment("Its random name in the image store, and in its URL."),
		field.Time("requested_at"),
		field.Time("expires_at").Optional().Nillable().Comment("Null until it is built."),
	}
}

func (DataExport) Indexes() []ent.Index { return []ent.Index{index.Fields("user_id", "id")} }
