package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Block says that one user blocks another.
type Block struct{ ent.Schema }

func (Block) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("blocker_id"),
		field.Int64("blocked_id"),
		field.Int64("blocked_at").Comment("Microseconds."),
	}
}

func (Block) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("blocker", User.Type).Field("blocker_id").Unique().Required(),
		edge.To("blocked", User.Type).Field("blocked_id").Unique().Required(),
	}
}

func (Block) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("blocked_id", "blocker_id").Unique(),
		index.Fields("blocker_id", "blocked_at", "blocked_id"),
	}
}

func (Block) Annotations() []schema.Annotation {
	return checks(map[string]string{"blocks_not_self": "blocker_id <> blocked_id"})
}
