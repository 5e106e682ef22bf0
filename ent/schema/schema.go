// Package schema defines the tables, with the constraints that keep them right.
//
// Columns that order a list hold microseconds as integers, so that a cursor
// compares exactly on both databases.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/field"
)

// uncached keeps a column out of the copy that the cache holds.
const uncached = `json:"-"`

// sourceKey names an imported row's origin, so that a second import finds it.
func sourceKey() ent.Field {
	return field.String("source_key").Optional().Nillable().Unique().StructTag(uncached)
}

func optionalText(name string) ent.Field {
	return field.String(name).Optional().Nillable()
}

func checks(byName map[string]string) []schema.Annotation {
	return []schema.Annotation{entsql.Checks(byName)}
}
