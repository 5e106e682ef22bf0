// Command gqlgen runs gqlgen so that a request is resolved on one goroutine.
// Fields are batched by page (see model.Family), so goroutines would only add
// cost: see docs/architecture.md.
package main

import (
	"go/format"
	"io"
	"log"
	"os"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/config"
)

func main() {
	log.SetOutput(io.Discard) // gqlgen notes each field that needs a resolver
	if err := generate(); err != nil {
		log.SetOutput(os.Stderr)
		log.Fatal(err)
	}
}

func generate() error {
	settings, err := config.LoadConfigFromDefaultLocations()
	if err != nil {
		return err
	}
	if err := api.Generate(settings, api.AddPlugin(sequential{})); err != nil {
		return err
	}
	source, err := os.ReadFile(settings.Exec.Filename)
	if err != nil {
		return err
	}
	if source, err = swap(source); err != nil {
		return err
	}
	if source, err = format.Source(source); err != nil {
		return err
	}
	return os.WriteFile(settings.Exec.Filename, source, 0o644)
}

type sequential struct{}

func (sequential) Name() string { return "sequential" }

func (sequential) GenerateCode(data *codegen.Data) error {
	for _, object := range data.Objects {
		object.DisableConcurrency = true
	}
	return nil
}
