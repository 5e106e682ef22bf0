package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// ShopReply is a shop's answer to a blog about it.
type ShopReply struct{ ent.Schema }

func (ShopReply) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("blog_id"),
		field.Int64("shop_id").Comment("It is shown only while the blog is about this shop."),
		field.Int64("author_id").Comment("Who last wrote it. Only moderators are told."),
		field.Text("content"),
		field.Time("created_at"),
		field.Time("edited_at").Optional().Nillable(),
	}
}

func (ShopReply) Edges() []ent.Edge {
	return []ent.Edge{edge.To("blog", Blog.Type).Field("blog_id").Unique().Required().Annotations(entsql.OnDelete(entsql.Cascade))}
}

func (ShopReply) Indexes() []ent.Index {
	return []ent.Index{index.Fields("blog_id").Unique(), index.Fields("author_id", "id"), index.Fields("shop_id")}
}
