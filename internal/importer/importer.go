// Package importer stores the shops of a file.
package importer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/tandian/tandian/internal/importer/shopfile"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/shop"
)

// batchSize keeps a transaction short, and its statement within SQLite's parameters.
const batchSize = 500

// Tally counts a file's rows by what became of them.
type Tally struct {
	shop.Tally

	Skipped int
}

type run struct {
	shops   *shop.Service
	dryRun  bool
	note    func(string)
	seen    map[string]shopfile.Place
	pending []shop.Record
	tally   Tally
}

// Shops imports a file in batches, and tells options.Note of each skipped row.
// The rows before an error are stored, and counted.
func Shops(ctx context.Context, shops *shop.Service, file io.Reader, options shopfile.Options, dryRun bool) (Tally, error) {
	r := &run{shops: shops, dryRun: dryRun, note: options.Note, seen: map[string]shopfile.Place{}}
	err := shopfile.Read(file, options, func(row shopfile.Row) error {
		if problem := r.take(row); problem != nil {
			r.tally.Skipped++
			r.note(fmt.Sprintf("skipped %s: %s", row.Place, problem))
		}
		if len(r.pending) < batchSize {
			return ctx.Err()
		}
		return r.flush(ctx)
	})
	err = errors.Join(err, r.flush(ctx))
	return r.tally, err
}

func (r *run) take(row shopfile.Row) error {
	if row.Problem != nil {
		return row.Problem
	}
	record := recordOf(row.Shop)
	if err := cmp.Or(record.Check(), input.Text("type", record.TypeName, shop.MaxName)); err != nil {
		return err
	}
	if first, repeats := r.seen[record.SourceKey]; repeats {
		return fmt.Errorf("the same shop as %s", first)
	}
	r.seen[record.SourceKey] = row.Place
	r.pending = append(r.pending, record)
	return nil
}

func (r *run) flush(ctx context.Context) error {
	if len(r.pending) == 0 {
		return nil
	}
	done, err := r.shops.Import(ctx, r.pending, r.dryRun)
	if r.pending = r.pending[:0]; err != nil {
		return err
	}
	r.tally.Added += done.Added
	r.tally.Updated += done.Updated
	r.tally.Unchanged += done.Unchanged
	return nil
}

func recordOf(row shopfile.Shop) shop.Record {
	return shop.Record{SourceKey: keyOf(row), TypeName: row.Type, Change: shop.Change{
		Name: input.To(row.Name), Location: input.To(shop.Location{Latitude: row.Latitude, Longitude: row.Longitude}),
		Address: changeOf(row.Address), Area: changeOf(row.Area), OpenHours: changeOf(row.Hours), AveragePrice: changeOf(row.Price),
	}}
}

// keyOf is stored with the shop, so its recipe cannot change. Six decimals of a
// degree are about 10 cm.
func keyOf(row shopfile.Shop) string {
	identity := fmt.Sprintf("id %q", row.ID)
	if row.ID == "" {
		identity = fmt.Sprintf("place %q %q %.6f %.6f", row.Name, row.Address.Value, row.Latitude, row.Longitude)
	}
	return fmt.Sprintf("file:%.16x", sha256.Sum256([]byte(identity)))
}

func changeOf[T comparable](cell shopfile.Cell[T]) input.Change[T] {
	if !cell.InFile || cell.IsEmpty {
		return input.Change[T]{Set: cell.InFile}
	}
	return input.To(cell.Value)
}
