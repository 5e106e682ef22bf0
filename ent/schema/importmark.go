package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
)

// ImportMark says that hmdp-import has brought something. It outlives that thing, so that
// a later run can tell what was deleted from what is new.
type ImportMark struct{ ent.Schema }

func (ImportMark) Fields() []ent.Field {
	return []ent.Field{field.String("key").Unique()}
}
