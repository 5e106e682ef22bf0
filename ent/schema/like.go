package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Like is one user's like of one blog.
type Like struct{ ent.Schema }

func (Like) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("user_id"),
		field.Int64("blog_id"),
		field.Int64("liked_at").Comment("Microseconds, rising within a blog."),
	}
}

func (Like) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("user", User.Type).Field("user_id").Unique().Required(),
		edge.To("blog", Blog.Type).Field("blog_id").Unique().Required().Annotations(entsql.OnDelete(entsql.Cascade)),
	}
}

func (Like) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("blog_id", "liked_at", "user_id"),
		index.Fields("user_id", "liked_at", "blog_id"),
	}
}

func (Like) Annotations() []schema.Annotation {
	return []schema.Annotation{field.ID("user_id", "blog_id")}
}
