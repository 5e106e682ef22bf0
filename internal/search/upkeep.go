package search

import (
	"context"
	"math"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/search/index"
)

// These count the shops that one statement reads.
const (
	loadBatch    = 5000
	catchUpBatch = 1000
)

// position is a place in the list of shops by revision and then ID.
type position struct{ revision, id int64 }

func endOf(revision int64) position { return position{revision, math.MaxInt64} }

// build makes the index. What changes meanwhile has a later revision, so the first search catches up with it.
func (s *Service) build(ctx context.Context) error {
	revision, err := s.shops.Revision(ctx)
	if err != nil {
		return err
	}
	var shops index.Builder
	for lastID := int64(0); ; {
		rows, err := readShops(ctx, s.db.Ent().Shop.Query().Where(entshop.IDGT(lastID)).Order(entshop.ByID()).Limit(loadBatch))
		if err != nil {
			return err
		}
		for _, row := range rows {
			shops.Add(indexedShop(row))
			lastID = row.ID
		}
		if len(rows) < loadBatch {
			break
		}
	}
	s.index, s.indexed = index.New(&shops), endOf(revision)
	return s.indexTypes(ctx)
}

// Hooks build the index, keep it current while nobody searches, and keep it compact.
func (s *Service) Hooks() feature.Hooks {
	compact := func(context.Context) error {
		s.index.Compact()
		return nil
	}
	return feature.Hooks{Start: s.build, Jobs: []job.Job{
		{Name: "search catch-up", Every: 10 * time.Second, Pass: s.catchUp},
		{Name: "search compaction", Every: time.Second, Pass: compact},
	}}
}

// Size is how many shops can be found.
func (s *Service) Size() int { return s.index.Size() }

// catchUp indexes all that was committed before it was called. If nothing has changed, it reads one row.
func (s *Service) catchUp(ctx context.Context) error {
	latest, err := s.shops.Revision(ctx)
	if err != nil {
		return err
	}
	s.updating.Lock()
	defer s.updating.Unlock()
	if s.indexed.revision > latest || s.indexed == endOf(latest) {
		return nil
	}
	for {
		rows, err := readShops(ctx, s.db.Ent().Shop.Query().
			Where(s.indexed.laterShops).Order(entshop.ByRevision(), entshop.ByID()).Limit(catchUpBatch))
		if err != nil {
			return err
		}
		s.index.Update(slice.Map(rows, indexedShop))
		// A later revision than latest is left to the next call, which also reads the types as they are then.
		if len(rows) < catchUpBatch || rows[len(rows)-1].Revision > latest {
			break
		}
		s.indexed = position{rows[len(rows)-1].Revision, rows[len(rows)-1].ID}
	}
	if err := s.indexTypes(ctx); err != nil {
		return err
	}
	s.indexed = endOf(latest)
	return nil
}

// laterShops is an ent predicate for the shops that come after p.
func (p position) laterShops(shops *entsql.Selector) {
	shops.Where(entsql.CompositeGT(shops.Columns(entshop.FieldRevision, entshop.FieldID), p.revision, p.id))
}
