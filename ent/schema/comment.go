package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Comment is a remark on a blog, or a reply to another remark.
type Comment struct{ ent.Schema }

func (Comment) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("blog_id"),
		field.Int64("author_id"),
		field.Int64("reply_to_id").Optional(),
		field.Text("content"),
		field.Int64("created_at").Comment("Microseconds."),
		sourceKey(),
	}
}

func (Comment) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("blog", Blog.Type).Field("blog_id").Unique().Required().Annotations(entsql.OnDelete(entsql.Cascade)),
		edge.To("author", User.Type).Field("author_id").Unique().Required(),
		edge.To("replies", Comment.Type).From("reply_to").Field("reply_to_id").Unique(),
	}
}

func (Comment) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("blog_id", "created_at", "id"),
		index.Fields("author_id", "created_at", "id"),
		index.Fields("reply_to_id"),
	}
}
