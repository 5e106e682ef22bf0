package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
)

// ShopClock is one row, which whoever changes a shop or a type locks until the
// commit, so that revisions rise in commit order.
type ShopClock struct{ ent.Schema }

func (ShopClock) Fields() []ent.Field {
	return []ent.Field{field.Int64("revision")}
}
