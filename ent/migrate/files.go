// Package migrate holds the migrations that are SQL.
package migrate

import (
	"embed"
	"io/fs"
	"regexp"
)

// Files holds the versioned migrations, in a folder for each database.
//
//go:embed postgres/*.sql sqlite/*.sql
var Files embed.FS

var createTable = regexp.MustCompile(`CREATE TABLE "(\w+)"`)

// Tables names every table that a migration creates.
func Tables() (names []string) {
	paths, _ := fs.Glob(Files, "postgres/*.sql") // Embedded files can always be read.
	for _, path := range paths {
		text, _ := Files.ReadFile(path)
		for _, match := range createTable.FindAllStringSubmatch(string(text), -1) {
			names = append(names, match[1])
		}
	}
	// A migration in Go makes these, since each database has its own kind of text index.
	return append(names, "blog_terms", "user_terms")
}
