package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Vote is what one person says of one shop, and whether that counts. A row with no stars only remembers a job.
type Vote struct{ ent.Schema }

func (Vote) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("shop_id"),
		field.Int64("user_id"),
		field.Int("stars").Default(0).Comment("Those of the person's latest rated blog about the shop, or 0."),
		field.Int64("blog_id").Default(0).Comment("That blog, or 0. The next two columns are its."),
		field.Int64("reviewed_at").Default(0),
		field.Bool("has_images").Default(false),
		field.Bool("has_worked").Default(false).Comment("The person works or has worked at the shop."),
		field.Int("counted").Default(0).Comment("The stars that are in the shop's rating: all of them, or 0."),
	}
}

func (Vote) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("shop", Shop.Type).Field("shop_id").Unique().Required(),
		edge.To("user", User.Type).Field("user_id").Unique().Required(),
	}
}

func (Vote) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "shop_id").Unique(),
		index.Fields("shop_id", "reviewed_at", "blog_id"),
		index.Fields("shop_id", "counted", "reviewed_at", "blog_id"),
		index.Fields("shop_id", "has_images", "reviewed_at", "blog_id"),
	}
}
