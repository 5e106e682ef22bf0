// Package importer stores the shops of a file.
package importer

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/importer/shopfile"
	"github.com/tandian/tandian/internal/shop"
)

// batchSize keeps a transaction short, and its statement within SQLite's parameters.
const batchSize = 500

// Options say how to read a file, and how to store it.
type Options struct {
	shopfile.Options

	// Datum is the one that the file's coordinates are in.
	Datum geo.Datum
	// Source keeps the file's IDs apart from those of files with another Source.
	Source string
	// Overwrite lets a row replace the shop that has its ID, however unlike the two are.
	Overwrite bool
	DryRun    bool
}

// Tally counts a file's rows by what became of them.
type Tally struct {
	shop.Tally

	Skipped int
}

type run struct {
	Options

	shops *shop.Service
	// seen holds the first row for each source key.
	seen    map[string]firstRow
	seed    maphash.Seed
	pending []entry
	summary summary
	tally   Tally
}

type firstRow struct {
	place    shopfile.Place
	nameHash uint64
}

// Shops imports a file in batches, and tells options.Note of all that it skips or leaves out.
// The rows before an error are stored, and counted.
func Shops(ctx context.Context, shops *shop.Service, file io.Reader, options Options) (Tally, error) {
	r := &run{Options: options, shops: shops, seen: map[string]firstRow{}, seed: maphash.MakeSeed()}
	err := shopfile.Read(file, options.Options, func(row shopfile.Row) error {
		r.take(row)
		if len(r.pending) < batchSize {
			return ctx.Err()
		}
		return r.flush(ctx)
	})
	err = errors.Join(err, r.flush(ctx))
	for _, line := range r.summary.lines() {
		r.Note(line)
	}
	return r.tally, err
}

// take queues a row for the next batch, or skips it.
func (r *run) take(row shopfile.Row) {
	var next entry
	if row.Problem == nil {
		next, row.Problem = r.newEntry(row)
	}
	if errors.Is(row.Problem, shopfile.ErrPointOrder) {
		r.skipAsOneOf("a point in no clear order", row.Place, row.Problem.Error())
		return
	}
	if row.Problem != nil {
		r.tally.Skipped++
		r.Note(fmt.Sprintf("skipped %s: %s", row.Place, row.Problem))
		return
	}
	nameHash := maphash.String(r.seed, row.Shop.Name)
	switch first, repeats := r.seen[next.record.SourceKey]; {
	case !repeats:
		r.seen[next.record.SourceKey] = firstRow{row.Place, nameHash}
		r.pending = append(r.pending, next)
	case first.nameHash == nameHash:
		r.skipAsOneOf("a shop that is in the file already", row.Place, "the same shop as "+first.place.String())
	default:
		r.skipAsOneOf("the id of an earlier row but another name; if that column is no ID, switch it off with --column id=",
			row.Place, fmt.Sprintf("%.60q has the id of %s", row.Shop.Name, first.place))
	}
}

// skipAsOneOf skips a row for a cause that tends to strike many, and so gets one line for all.
func (r *run) skipAsOneOf(kind string, place shopfile.Place, detail string) {
	r.tally.Skipped++
	r.summary.add("skipped ", place, shopfile.Remark{Kind: kind, Detail: detail})
}

func (r *run) flush(ctx context.Context) error {
	if len(r.pending) == 0 {
		return nil
	}
	entries := r.pending
	r.pending = nil
	entries, err := r.matchStored(ctx, entries)
	if err != nil || len(entries) == 0 {
		return err
	}
	records := make([]shop.Record, len(entries))
	for i, e := range entries {
		records[i] = e.record
		for _, remark := range e.row.Remarks {
			r.summary.add("warning: ", e.row.Place, remark)
		}
	}
	done, err := r.shops.Import(ctx, records, r.DryRun)
	if err != nil {
		return err
	}
	r.tally.Added += done.Added
	r.tally.Updated += done.Updated
	r.tally.Unchanged += done.Unchanged
	return nil
}
