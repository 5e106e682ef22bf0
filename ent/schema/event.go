package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Event is work that one consumer has yet to do, because of what a transaction did.
type Event struct{ ent.Schema }

func (Event) Fields() []ent.Field {
	return []ent.Field{
		field.String("consumer"),
		field.Text("items").StorageKey("payload").Comment("A JSON array of what happened."),
		field.Int64("occurred_at").Comment("Microseconds."),
		field.Int64("due_at").Optional().Nillable().
			Comment("Microseconds: when the row may next be claimed. Null once it is given up."),
		field.Int("attempts").Default(0),
	}
}

func (Event) Indexes() []ent.Index {
	return []ent.Index{index.Fields("consumer", "due_at")}
}
