// Package ent is the database client, generated from the schema folder.
package ent

//go:generate go run ../internal/tools/entgen
