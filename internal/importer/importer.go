// Package importer stores the shops of a file.
package importer

import (
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strings"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/importer/shopfile"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

const (
	// batchSize keeps a transaction short, and its statement within SQLite's parameters.
	batchSize = 500
	// shownShops is how many shops are printed as they were read, so that a wrong encoding or column is seen.
	shownShops = 3
)

// Options say how to read a file, and how to store it.
type Options struct {
	shopfile.Options

	// Datum is the one that the file's coordinates are in.
	Datum geo.Datum
	// Source keeps the file's IDs apart from those of files with another Source.
	Source string
	// Overwrite lets a row replace the shop that has its ID, however unlike the two are.
	Overwrite bool
	// Replace names the fields in which the file wins, whoever set them.
	Replace []string
	DryRun  bool
}

// Tally counts a file's rows by what became of them.
type Tally struct {
	shop.Tally

	Skipped int
}

// Usable counts the rows that gave a shop.
func (t Tally) Usable() int { return t.Added + t.Updated + t.Unchanged }

type run struct {
	Options

	db    *store.DB
	shops *shop.Service
	// newestID is that of the last shop that was there before this run.
	newestID int64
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

// Shops imports a file in batches, and tells options.Note of all that it skips, leaves out or keeps.
// The batches before an error are stored, and counted.
func Shops(ctx context.Context, db *store.DB, shops *shop.Service, file io.Reader, options Options) (Tally, error) {
	for _, field := range options.Replace {
		if !slices.Contains(shop.Fields, field) {
			return Tally{}, fmt.Errorf("--replace %s: no such field; the fields are %s", field, strings.Join(shop.Fields, ", "))
		}
	}
	newestID, err := shops.NewestID(ctx)
	if err != nil {
		return Tally{}, err
	}
	r := &run{Options: options, db: db, shops: shops, newestID: newestID, seen: map[string]firstRow{}, seed: maphash.MakeSeed()}
	err = shopfile.Read(file, options.Options, func(row shopfile.Row) error {
		r.take(row)
		if len(r.pending) < batchSize {
			return ctx.Err()
		}
		return r.flush(ctx)
	})
	if err == nil {
		err = r.flush(ctx)
	}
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
	if row.Problem != nil {
		r.tally.Skipped++
		r.summary.addProblem(row.Place, row.Problem)
		return
	}
	if r.isRepeat(next) {
		return
	}
	if len(r.seen) <= shownShops {
		r.Note(fmt.Sprintf("read %s as: %s", row.Place, row.Shop))
	}
	r.pending = append(r.pending, next)
}

// isRepeat reports whether an earlier row had the same key, and then counts this one as skipped.
func (r *run) isRepeat(e entry) bool {
	nameHash := maphash.String(r.seed, e.row.Shop.Name)
	first, repeats := r.seen[e.record.SourceKey]
	switch {
	case !repeats:
		r.seen[e.record.SourceKey] = firstRow{e.row.Place, nameHash}
	case first.nameHash == nameHash:
		r.skipAsOneOf("a shop that is in the file already", e.row.Place, "the same shop as "+first.place.String())
	default:
		r.skipAsOneOf("the id of an earlier row but another name; if that column is no ID, switch it off with --column id=",
			e.row.Place, fmt.Sprintf("%.60q has the id of %s", e.row.Shop.Name, first.place))
	}
	return repeats
}

func (r *run) skipAsOneOf(kind string, place shopfile.Place, detail string) {
	r.tally.Skipped++
	r.summary.addRemark("skipped ", place, shopfile.Remark{Kind: kind, Detail: detail})
}

func (r *run) flush(ctx context.Context) error {
	if len(r.pending) == 0 {
		return nil
	}
	entries, err := r.match(ctx, r.pending)
	if err != nil {
		return err
	}
	r.pending = nil
	var records []shop.Record
	for _, e := range entries {
		for _, remark := range e.row.Remarks {
			r.summary.addRemark("warning: ", e.row.Place, remark)
		}
		if !e.closesOrReopens() {
			records = append(records, e.record)
			continue
		}
		if e.record.KeepOpen, err = r.isInUse(ctx, e.stored.ID); err != nil {
			return err
		}
		// A closing reaches the shop's vouchers and orders, so like an admin's it has a transaction to itself.
		if err := r.save(ctx, e.record); err != nil {
			return err
		}
	}
	return r.save(ctx, records...)
}

func (r *run) save(ctx context.Context, records ...shop.Record) error {
	done, err := r.shops.Import(ctx, records, r.DryRun)
	if err != nil {
		return err
	}
	r.tally.Added += done.Added
	r.tally.Updated += done.Updated
	r.tally.Unchanged += done.Unchanged
	r.tally.Closed += done.Closed
	for _, kept := range done.Kept {
		if kept.Reason == shop.InUse {
			r.Note(fmt.Sprintf("left %.60q open, since it has staff or paid orders; if it has closed, an admin can close it", kept.ShopName))
		} else {
			r.summary.addKept(kept)
		}
	}
	return nil
}
