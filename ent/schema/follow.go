package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Follow says that one user follows another.
type Follow struct{ ent.Schema }

func (Follow) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("follower_id"),
		field.Int64("followee_id"),
		field.Int64("followed_at").Comment("Microseconds."),
	}
}

func (Follow) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("follower", User.Type).Field("follower_id").Unique().Required(),
		edge.To("followee", User.Type).Field("followee_id").Unique().Required(),
	}
}

func (Follow) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("follower_id", "followee_id").Unique(),
		index.Fields("follower_id", "followed_at", "followee_id"),
		index.Fields("followee_id", "followed_at", "follower_id"),
	}
}

func (Follow) Annotations() []schema.Annotation {
	return checks(map[string]string{"follows_not_self": "follower_id <> followee_id"})
}
