package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Blog is a review or a note.
type Blog struct{ ent.Schema }

func (Blog) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("author_id"),
		field.Int64("shop_id").Optional(),
		field.String("title"),
		field.Text("content"),
		field.Strings("image_urls").Optional(),
		field.Bool("has_images").Default(false).StructTag(uncached),
		field.Int("rating").Optional().Nillable(),
		field.Int64("published_at").StorageKey("score").StructTag(`json:"score"`).Unique().
			Comment("Microseconds, rising in commit order."),
		field.Time("edited_at").Optional().Nillable(),
		field.Int("like_count").Default(0),
		field.Int("base_like_count").Default(0).Comment("Imported likes that have no rows."),
		field.Int64("last_liked_at").Default(0).StructTag(uncached).Comment("Keeps likes in order when clocks differ."),
		field.Int("comment_count").Default(0),
		field.Int64("last_commented_at").Default(0).StructTag(uncached).Comment("Keeps comments in order when clocks differ."),
		sourceKey(),
	}
}

func (Blog) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("author", User.Type).Field("author_id").Unique().Required(),
		edge.To("shop", Shop.Type).Field("shop_id").Unique(),
		edge.From("likers", User.Type).Ref("liked_blogs").Through("likes", Like.Type),
	}
}

func (Blog) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("author_id", "published_at", "id"),
		index.Fields("shop_id", "published_at", "id"),
		index.Fields("like_count", "id"),
		// The last lets the trending blogs of some shops be ranked from the index alone.
		index.Fields("shop_id", "like_count", "id", "published_at"),
		index.Fields("shop_id", "published_at", "id").StorageKey("blog_newest_photos").Annotations(entsql.IndexWhere("has_images")),
		index.Fields("shop_id", "like_count", "id").StorageKey("blog_most_liked_photos").Annotations(entsql.IndexWhere("has_images")),
		index.Fields("shop_id", "author_id", "published_at").Annotations(entsql.IndexWhere("rating IS NOT NULL")),
	}
}

func (Blog) Annotations() []schema.Annotation {
	return checks(map[string]string{
		"blogs_counts": "like_count >= 0 AND comment_count >= 0",
		"blogs_rating": "rating >= 1 AND rating <= 5",
	})
}
