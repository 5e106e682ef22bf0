//go:build tools

package main

// The generators' versions are pinned in go.mod through these imports.
import (
	_ "entgo.io/ent/entc"
	_ "github.com/99designs/gqlgen/api"
)
