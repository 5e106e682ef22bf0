// Command gqlgen runs gqlgen with two plugins. Ours generates the writers that
// package execute calls, and gqlgen's stubgen the resolvers that graph/oracle
// tests them with. It leaves gqlgen's own output as it is.
package main

import (
	"io"
	"log"
	"os"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen/config"
	"github.com/99designs/gqlgen/plugin/stubgen"
)

func main() {
	failures := log.New(log.Writer(), "", 0)
	log.SetOutput(io.Discard) // gqlgen notes each field that needs a resolver.
	if err := generate(); err != nil {
		failures.Fatal(err)
	}
}

func generate() error {
	settings, err := config.LoadConfigFromDefaultLocations()
	if err != nil {
		return err
	}
	// The old writers may name types that are gone, so gqlgen must not load them.
	if err := os.RemoveAll(writersFile(settings)); err != nil {
		return err
	}
	stubs := stubgen.New("graph/oracle/stubs_test.go", "Stubs")
	return api.Generate(settings, api.AddPlugin(writers{}), api.AddPlugin(stubs))
}
