package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
)

// OutboxEntry lists the Redis keys that one transaction made stale.
type OutboxEntry struct{ ent.Schema }

func (OutboxEntry) Fields() []ent.Field {
	return []ent.Field{
		field.Text("stale_keys").StorageKey("redis_keys").Comment("Separated by spaces."),
		field.Int64("created_at").Comment("Microseconds."),
	}
}
