package hmdp

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/importer/mysqldump"
)

// record reads one row, and keeps the first problem that it meets.
type record struct {
	mysqldump.Row
	run     *run
	table   string
	id      int64
	problem error
	// mark is stored with the row, if the row is.
	mark string
}

func (r *record) String() string { return fmt.Sprintf("%s %d (line %d)", r.table, r.id, r.Line) }

func (r *record) sourceKey() string { return sourcePrefix + strconv.FormatInt(r.id, 10) }

func (r *record) fail(err error) { r.problem = cmp.Or(r.problem, err) }

func (r *record) refuse(format string, args ...any) { r.fail(fmt.Errorf(format, args...)) }

// remark tells of a change to a row that is imported all the same.
func (r *record) remark(format string, args ...any) {
	if r.problem == nil {
		r.run.note("%s: %s", r, fmt.Sprintf(format, args...))
	}
}

// text leaves out NUL, which PostgreSQL cannot store.
func (r *record) text(column string) string { return strings.ReplaceAll(r.Text(column), "\x00", "") }

func (r *record) require(column string) string {
	text := r.text(column)
	if strings.TrimSpace(text) == "" {
		r.refuse("%s is empty", column)
	}
	return text
}

func optional(text string) *string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return &text
}

func (r *record) number(column string) int64 {
	number, err := r.Int(column)
	r.fail(err)
	return number
}

// amount is a count or a price. hmdp's races can drive a count below zero.
func (r *record) amount(column string) int {
	number := r.number(column)
	if number < 0 {
		r.remark("%s is %d, and is taken as 0", column, number)
	} else if number != int64(int32(number)) {
		r.refuse("%s %d is too large", column, number)
	}
	return int(max(number, 0))
}

func (r *record) degrees(column string) float64 {
	degrees, err := strconv.ParseFloat(r.require(column), 64)
	if err != nil {
		r.refuse("%s %.40q is not a number", column, r.Text(column))
	}
	return degrees
}

// instant is nil for NULL.
func (r *record) instant(column string) *time.Time {
	at, err := r.Time(column)
	r.fail(err)
	if at.IsZero() {
		return nil
	}
	return &at
}

// created is now for a row with no time, or one in the future, which would stay at the top of every list.
func (r *record) created() time.Time {
	now := time.Now().Truncate(time.Second)
	if at := r.instant("create_time"); at != nil && at.Before(now) {
		return *at
	}
	return now
}

// reference returns our ID of the row that a column points to.
func (r *record) reference(column string, known idMap) int64 {
	old := r.number(column)
	if known[old] == 0 {
		r.refuse("%s %d points nowhere", column, old)
	}
	return known[old]
}

// byParent indexes a table that adds columns to a parent table, and reports its rows that have no parent.
func (r *run) byParent(table, column, parent string) map[int64]mysqldump.Row {
	parents := map[int64]bool{}
	for _, row := range r.tables[parent] {
		id, _ := row.Int("id") // a bad one is reported with its own table
		parents[id] = true
	}
	rows := map[int64]mysqldump.Row{}
	for _, row := range r.tables[table] {
		if id, err := row.Int(column); err == nil && parents[id] {
			rows[id] = row
		} else {
			r.note("skipped %s (line %d): %s %.40s points nowhere", table, row.Line, column, row.Text(column))
		}
	}
	return rows
}
