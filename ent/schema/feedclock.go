package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
)

// FeedClock is one row, locked last by whoever changes a blog, so that the
// times of changes rise in commit order.
type FeedClock struct{ ent.Schema }

func (FeedClock) Fields() []ent.Field {
	return []ent.Field{field.Int64("latest").StorageKey("score").Comment("Microseconds.")}
}
