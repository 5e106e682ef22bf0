// Command entgen writes the ent client from ent/schema. It runs in ent/.
package main

import (
	"log"

	"entgo.io/ent/entc"
	"entgo.io/ent/entc/gen"
	"entgo.io/ent/schema/field"
)

func main() {
	err := entc.Generate("./schema", &gen.Config{
		IDType:   &field.TypeInfo{Type: field.TypeInt64},
		Features: []gen.Feature{gen.FeatureUpsert, gen.FeatureVersionedMigration},
	})
	if err != nil {
		log.Fatal(err)
	}
}
