// Command migration writes, for both databases, the migration that takes the
// existing ones to ent/schema. It writes nothing if they are current.
//
//	go run ./internal/tools/migration NAME
package main

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"log"
	"os"

	atlas "ariga.io/atlas/sql/migrate"
	"ariga.io/atlas/sql/sqltool"
	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/schema"
	"entgo.io/ent/entc"
	"entgo.io/ent/entc/gen"
	"entgo.io/ent/schema/field"
	_ "github.com/lib/pq"
	_ "modernc.org/sqlite"

	"github.com/tandian/tandian/internal/testkit/daemon"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./internal/tools/migration NAME")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(name string) (err error) {
	postgres, err := daemon.StartPostgres(daemon.PostgresOptions{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, postgres.Close()) }()
	return errors.Join(
		diff(name, dialect.Postgres, "postgres", postgres.URL),
		diff(name, dialect.SQLite, "sqlite", "file:diff?mode=memory&cache=shared&_pragma=foreign_keys(1)"),
	)
}

// diff replays the driver's folder on an empty database and compares the result.
func diff(name, sqlDialect, driver, emptyDatabase string) error {
	db, err := sql.Open(driver, emptyDatabase)
	if err != nil {
		return err
	}
	defer db.Close()
	dir, err := sqltool.NewGooseDir("ent/migrate/" + driver)
	if err != nil {
		return err
	}
	// A migration that moves data is finished by hand, so the checksums are renewed first.
	sums, err := dir.Checksum()
	if err != nil {
		return err
	}
	if err := atlas.WriteSumFile(dir, sums); err != nil {
		return err
	}
	differ, err := schema.NewMigrate(entsql.OpenDB(sqlDialect, db),
		schema.WithDir(dir), schema.WithFormatter(forwardOnly{}), schema.WithMigrationMode(schema.ModeReplay),
		schema.WithDialect(sqlDialect), schema.WithDropColumn(true), schema.WithDropIndex(true))
	if err != nil {
		return err
	}
	graph, err := entc.LoadGraph("./ent/schema", &gen.Config{IDType: &field.TypeInfo{Type: field.TypeInt64}})
	if err != nil {
		return err
	}
	tables, err := graph.Tables()
	if err != nil {
		return err
	}
	return differ.NamedDiff(context.Background(), name, tables...)
}

// forwardOnly is goose's format with no way down.
type forwardOnly struct{}

func (forwardOnly) Format(plan *atlas.Plan) ([]atlas.File, error) {
	files, err := sqltool.GooseFormatter.Format(plan)
	for i, file := range files {
		up, _, _ := bytes.Cut(file.Bytes(), []byte("\n-- +goose Down"))
		files[i] = atlas.NewLocalFile(file.Name(), up)
	}
	return files, err
}
