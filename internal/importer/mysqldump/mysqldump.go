// Package mysqldump reads rows from a MySQL dump, whichever tool wrote it.
// Only cmd/hmdp-import links it: the parser adds 15 MB to a binary.
package mysqldump

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"vitess.io/vitess/go/vt/sqlparser"
)

// Table is what a dump holds under one name.
type Table struct {
	Name string
	// Rows hold the wanted columns only, and are nil if the table is not wanted.
	Rows []Row
	// RowCount also counts the rows of an unwanted table.
	RowCount int
	// OtherColumns are those that were not asked for. Their values are dropped.
	OtherColumns []string

	// columns and datetimes come from CREATE TABLE.
	columns   []string
	datetimes map[string]bool
}

type reader struct {
	parser *sqlparser.Parser
	wanted map[string][]string
	tables []*Table
	// local is the old server's zone, and session the one that the dump has set.
	local, session *time.Location
}

// Read returns the dump's tables in order. wanted lists the columns to keep,
// by table, in lower case. local is the zone of times that the dump gives none.
func Read(dump string, wanted map[string][]string, local *time.Location) ([]*Table, error) {
	parser, err := sqlparser.New(sqlparser.Options{})
	if err != nil {
		return nil, err
	}
	// The parser ends a comment only at a line feed, so with old Mac line endings the first would swallow the dump.
	if !strings.Contains(dump, "\n") {
		dump = strings.ReplaceAll(dump, "\r", "\n")
	}
	r := &reader{parser: parser, wanted: wanted, local: local, session: local}
	for statements := (splitter{parser: parser, rest: dump, line: 1}); statements.rest != ""; {
		next, err := statements.next()
		if err != nil {
			return nil, err
		}
		if err := r.apply(next); err != nil {
			return nil, fmt.Errorf("line %d: %w", next.line, err)
		}
	}
	return r.tables, nil
}

func (r *reader) apply(s statement) error {
	holdsRows := s.verb == sqlparser.INSERT || s.verb == sqlparser.REPLACE
	if !holdsRows && s.verb != sqlparser.SET && (s.verb != sqlparser.CREATE || s.object != sqlparser.TABLE) {
		return nil
	}
	parsed, err := r.parser.ParseStrictDDL(s.text)
	if err != nil && holdsRows {
		return errNotSQL
	}
	// A SET or a definition in another dialect may concern nothing that is
	// wanted. If it does, the table's first INSERT says so.
	switch parsed := parsed.(type) {
	case *sqlparser.CreateTable:
		return r.define(parsed)
	case *sqlparser.Insert:
		return r.insert(parsed, s.line)
	case *sqlparser.Set:
		return r.set(parsed)
	}
	return nil
}

func (r *reader) table(name sqlparser.TableName) *Table {
	lower := strings.ToLower(name.Name.String())
	for _, table := range slices.Backward(r.tables) {
		if table.Name == lower {
			return table
		}
	}
	table := &Table{Name: lower, datetimes: map[string]bool{}}
	r.tables = append(r.tables, table)
	return table
}

func (r *reader) define(create *sqlparser.CreateTable) error {
	table := r.table(create.Table)
	if r.wanted[table.Name] == nil || create.TableSpec == nil {
		return nil
	}
	if table.RowCount > 0 {
		return fmt.Errorf("%s is created a second time; dump one database only", table.Name)
	}
	table.columns = nil
	for _, column := range create.TableSpec.Columns {
		table.columns = append(table.columns, column.Name.Lowered())
		table.datetimes[column.Name.Lowered()] = strings.EqualFold(column.Type.Type, "datetime")
	}
	return nil
}

func (r *reader) insert(insert *sqlparser.Insert, line int) error {
	name, err := insert.Table.TableName()
	if err != nil {
		return errNotSQL
	}
	table := r.table(name)
	tuples, isValues := insert.Rows.(sqlparser.Values)
	table.RowCount += len(tuples)
	if r.wanted[table.Name] == nil {
		return nil
	}
	if !isValues {
		return fmt.Errorf("%s is filled by a query, not by values", table.Name)
	}
	columns := table.columns
	if len(insert.Columns) > 0 {
		columns = nil
		for _, column := range insert.Columns {
			columns = append(columns, column.Lowered())
		}
	}
	if len(columns) == 0 {
		return fmt.Errorf("the columns of %s are not named; dump with CREATE TABLE, or with --complete-insert", table.Name)
	}

	shared := &layout{datetimes: table.datetimes, local: r.local, session: r.session}
	var kept []int
	for i, column := range columns {
		if slices.Contains(r.wanted[table.Name], column) {
			shared.columns, kept = append(shared.columns, column), append(kept, i)
		} else if !slices.Contains(table.OtherColumns, column) {
			table.OtherColumns = append(table.OtherColumns, column)
		}
	}
	for _, tuple := range tuples {
		if len(tuple) != len(columns) {
			return fmt.Errorf("a row of %s has %d values for %d columns", table.Name, len(tuple), len(columns))
		}
		row := Row{Line: line, layout: shared, values: make([]string, len(kept))}
		for i, position := range kept {
			if row.values[i], err = literal(tuple[position]); err != nil {
				return fmt.Errorf("%s.%s: %w", table.Name, columns[position], err)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return nil
}

func (r *reader) set(set *sqlparser.Set) error {
	for _, assignment := range set.Exprs {
		if assignment.Var.Scope == sqlparser.VariableScope || !assignment.Var.Name.EqualString("time_zone") {
			continue
		}
		// Anything but a literal is the closing SET TIME_ZONE=@OLD_TIME_ZONE.
		name, err := literal(assignment.Expr)
		if err != nil || strings.EqualFold(name, "system") {
			r.session = r.local
		} else if r.session, err = parseZone(name); err != nil {
			return err
		}
	}
	return nil
}
