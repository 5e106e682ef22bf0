package store

import (
	"context"
	"database/sql"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
)

// Querier is a DB or a Tx.
type Querier interface {
	Ent() *ent.Client
	conn() *Conn
}

// Conn runs statements: through ent or, for the set-based ones that ent cannot
// build, as SQL written for PostgreSQL and translated for SQLite.
type Conn struct {
	link     link
	postgres bool
	client   *ent.Client
	shares   *shares
}

func (c *Conn) conn() *Conn { return c }

// IsPostgres is for the few statements that have no common form.
func (c *Conn) IsPostgres() bool { return c.postgres }

// Ent returns the ent client on this connection.
func (c *Conn) Ent() *ent.Client {
	if c.client == nil {
		name := dialect.SQLite
		if c.postgres {
			name = dialect.Postgres
		}
		plain := entsql.NewDriver(name, entsql.Conn{ExecQuerier: c.link})
		c.client = ent.NewClient(ent.Driver(entDriver{Driver: plain, shares: c.shares}))
	}
	return c.client
}

// Exec runs a statement and returns how many rows it changed.
func (c *Conn) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	query, err := c.translate(query)
	if err != nil {
		return 0, err
	}
	result, err := c.link.ExecContext(ctx, query, c.encode(args)...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// OnPostgres runs a statement that SQLite, with its one writer, has no need of.
func (c *Conn) OnPostgres(ctx context.Context, statement string) (err error) {
	if c.postgres {
		_, err = c.Exec(ctx, statement)
	}
	return err
}

// Select returns a query's rows as values, or as structs whose fields match
// the columns by `sql` tag or by name.
func Select[T any](ctx context.Context, from Querier, query string, args ...any) (all []T, err error) {
	err = from.conn().query(ctx, query, args, func(rows *sql.Rows) error { return entsql.ScanSlice(rows, &all) })
	return all, err
}

// SelectMaps returns a query's rows by the columns' names, with values as the driver gives them.
func SelectMaps(ctx context.Context, from Querier, query string, args ...any) (all []map[string]any, err error) {
	err = from.conn().query(ctx, query, args, func(rows *sql.Rows) error {
		names, err := rows.Columns()
		for err == nil && rows.Next() {
			values := make([]any, len(names))
			err = rows.Scan(lo.ToAnySlice(lo.ToSlicePtr(values))...)
			all = append(all, lo.SliceToMap(lo.Zip2(names, values), lo.Tuple2[string, any].Unpack))
		}
		return err
	})
	return all, err
}

func (c *Conn) query(ctx context.Context, query string, args []any, read func(*sql.Rows) error) error {
	query, err := c.translate(query)
	if err != nil {
		return err
	}
	release, err := c.shares.acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	rows, err := c.link.QueryContext(ctx, query, c.encode(args)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	if err := read(rows); err != nil {
		return classify(err)
	}
	return classify(rows.Err())
}

// SelectOne returns a query's first row, or the zero value.
func SelectOne[T any](ctx context.Context, from Querier, query string, args ...any) (first T, err error) {
	rows, err := Select[T](ctx, from, query, args...)
	if len(rows) > 0 {
		first = rows[0]
	}
	return first, err
}

// entDriver keeps ent on its connection: transactions are begun by DB.Tx alone.
type entDriver struct {
	*entsql.Driver
	shares *shares
}

func (d entDriver) Tx(context.Context) (dialect.Tx, error) { return dialect.NopTx(d), nil }

// Query holds the caller's share until ent has closed the rows.
func (d entDriver) Query(ctx context.Context, query string, args, result any) error {
	release, err := d.shares.acquire(ctx)
	if err != nil {
		return err
	}
	if err := d.Driver.Query(ctx, query, args, result); err != nil {
		release()
		return err
	}
	rows := result.(*entsql.Rows)
	rows.ColumnScanner = releasingRows{ColumnScanner: rows.ColumnScanner, release: release}
	return nil
}

type releasingRows struct {
	entsql.ColumnScanner
	release func()
}

func (r releasingRows) Err() error { return classify(r.ColumnScanner.Err()) }

func (r releasingRows) Close() error {
	defer r.release()
	return r.ColumnScanner.Close()
}

// link is the one place that every statement passes.
type link struct {
	to      entsql.ExecQuerier
	observe Observer
}

func (l link) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	result, err := l.to.ExecContext(ctx, query, args...)
	l.observe(ctx, query, args)
	return result, classify(err)
}

func (l link) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	rows, err := l.to.QueryContext(ctx, query, args...)
	l.observe(ctx, query, args)
	return rows, classify(err)
}
