// Package duplicate finds shops that may be one. It follows the shops' revisions, and only while someone asks.
package duplicate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshoppair "github.com/tandian/tandian/ent/shoppair"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

// scanWait is how long a request looks at the shops that have changed. A job does the rest.
const scanWait = 3 * time.Second

var (
	cursors = page.NewKind(45)

	errScanning = fault.New(fault.Unavailable, "many shops have changed, and are still being compared; try again in a minute")
)

// Service is the feature.
type Service struct {
	db     *store.DB
	writer *outbox.Writer
	shops  *shop.Service
	behind job.Signal
}

// New returns the feature.
func New(on feature.Platform, shops *shop.Service) *Service {
	return &Service{db: on.DB, writer: on.Writer, shops: shops, behind: job.NewSignal()}
}

// Hooks finish a long scan, and have what was said of a merged shop hold for its heir.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Jobs: []job.Job{{Name: "compare shops", Wake: s.behind, Pass: func(ctx context.Context) error {
			_, err := s.catchUp(ctx)
			return err
		}}},
		Shops: []feature.ShopColumn{{Name: "shop_pairs.shop_id", Move: movePairs}, {Name: "shop_pairs.other_id", MovedBy: "The other column's hook."}},
	}
}

// Pair is two open shops with like names, close together.
type Pair struct {
	Shop, Other *ent.Shop
	Meters      float64
}

// List returns a page of the pairs, by the age of their older shops.
func (s *Service) List(ctx context.Context, by actor.Actor, request page.Request) (found page.Page[Pair], err error) {
	if err := by.Require(actor.EditCatalog); err != nil {
		return found, err
	}
	window, err := request.Window(cursors)
	if err != nil {
		return found, err
	}
	if current, err := s.catchUp(ctx); err != nil || !current {
		return found, cmp.Or[error](err, errScanning)
	}
	after := lo.FromPtr(window.After)
	places, err := store.Select[page.Place](ctx, s.db, `
		SELECT shop_id AS key, other_id AS id FROM shop_pairs WHERE NOT apart AND (shop_id, other_id) > ($1, $2)
		ORDER BY shop_id, other_id LIMIT $3`, after.Key, after.ID, window.Size+1)
	if err != nil {
		return found, fmt.Errorf("listing pairs of shops: %w", err)
	}
	found = page.Page[Pair]{Kind: cursors, Places: lo.Slice(places, 0, window.Size), HasNext: len(places) > window.Size, HasPrevious: window.After != nil}
	shops, err := s.shops.Read(ctx, by, lo.FlatMap(found.Places, func(p page.Place, _ int) []int64 { return []int64{p.Key, p.ID} }))
	for two := range slices.Chunk(shops, 2) {
		found.Rows = append(found.Rows, &Pair{two[0], two[1], shop.LocationOf(two[0]).MetersTo(shop.LocationOf(two[1]))})
	}
	return found, err
}

// KeepApart takes a pair off the list for good. It is safe to repeat.
func (s *Service) KeepApart(ctx context.Context, by actor.Actor, id, otherID int64) error {
	if err := by.Require(actor.EditCatalog); err != nil {
		return err
	}
	one, missing := s.shops.Current(ctx, id, "id")
	other, otherMissing := s.shops.Current(ctx, otherID, "other")
	if err := cmp.Or(missing, otherMissing); err != nil {
		return err
	}
	if one.ID == other.ID {
		return input.Refuse("other", "must be another shop")
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if err := setApart(ctx, tx, one.ID, other.ID); err != nil {
			return err
		}
		return acts.Record(ctx, tx, by,
			acts.Act{Action: acts.ShopsKeptApart, Kind: ident.Shop, ID: one.ID}, acts.Act{Action: acts.ShopsKeptApart, Kind: ident.Shop, ID: other.ID})
	})
}

func setApart(ctx context.Context, tx *outbox.Tx, one, other int64) error {
	return tx.Ent().ShopPair.Create().SetShopID(min(one, other)).SetOtherID(max(one, other)).SetApart(true).
		OnConflictColumns(entshoppair.FieldShopID, entshoppair.FieldOtherID).UpdateApart().Exec(ctx)
}

func movePairs(ctx context.Context, tx *outbox.Tx, from, to int64) (more bool, err error) {
	pairs, err := store.Select[*ent.ShopPair](ctx, tx, `DELETE FROM shop_pairs WHERE shop_id = $1 OR other_id = $1 RETURNING shop_id, other_id, apart`, from)
	for _, pair := range pairs {
		if other := lo.Ternary(pair.ShopID == from, pair.OtherID, pair.ShopID); pair.Apart && other != to {
			err = errors.Join(err, setApart(ctx, tx, to, other))
		}
	}
	return false, err
}
