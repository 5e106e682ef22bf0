package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// FeedEvent is a recent change to feeds. Its ID is its time on the FeedClock.
type FeedEvent struct{ ent.Schema }

func (FeedEvent) Fields() []ent.Field {
	return []ent.Field{
		field.Enum("kind").Values("PUBLISHED", "EDITED", "DELETED", "AUTHOR_CHANGED", "READER_CHANGED").
			Comment("The last two name no blog. The author was hidden or shown again, or follows other people now."),
		field.Int64("blog_id"),
		field.Int64("author_id"),
		field.Bool("large_author").Comment("Readers merge this publication in; it is never pushed."),
		field.Bool("pushed").Comment("True once the blog has been pushed to every inbox that needs it."),
	}
}

func (FeedEvent) Indexes() []ent.Index {
	return []ent.Index{index.Fields("id").Annotations(entsql.IndexWhere("NOT pushed"))}
}
