package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
)

// VisitDay is the estimated number of visitors on one day.
type VisitDay struct{ ent.Schema }

func (VisitDay) Fields() []ent.Field {
	return []ent.Field{field.String("day").Unique().Comment("YYYY-MM-DD."), field.Int("visitors")}
}
