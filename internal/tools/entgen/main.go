// Command entgen writes the ent client from ent/schema. It runs in ent/.
package main

import (
	"log"

	"entgo.io/ent/entc"
	"entgo.io/ent/entc/gen"
	"entgo.io/ent/schema/field"
	"github.com/samber/lo"
)

func main() {
	// The client is to have no migrator, which would link Atlas into the server.
	storage := *lo.Must(gen.NewStorage("sql"))
	storage.SchemaMode &^= gen.Migrate
	err := entc.Generate("./schema", &gen.Config{
		Storage:  &storage,
		IDType:   &field.TypeInfo{Type: field.TypeInt64},
		Features: []gen.Feature{gen.FeatureUpsert},
	})
	if err != nil {
		log.Fatal(err)
	}
}
