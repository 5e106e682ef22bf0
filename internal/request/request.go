// Package request is how people keep the catalogue right: they suggest a shop or a correction, or claim a shop, and
// the site's team judges that.
package request

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshoprequest "github.com/tandian/tandian/ent/shoprequest"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/staff"
)

// Kind is the API's ShopRequestKind.
type Kind string

// These are stored.
const (
	NewShop Kind = "NEW_SHOP"
	Edit    Kind = "EDIT"
	Claim   Kind = "CLAIM"
)

// Status is the API's ShopRequestStatus.
type Status string

// These are stored.
const (
	Open     Status = "OPEN"
	Approved Status = "APPROVED"
	Rejected Status = "REJECTED"
)

// Service is the feature.
type Service struct {
	// Resolved is recorded when a request is approved or rejected.
	Resolved *event.Kind[Event]

	Features
	db      *store.DB
	writer  *outbox.Writer
	limiter *ratelimit.Limiter
	images  *media.Column
}

// Features are what requests are built on.
type Features struct {
	Accounts *account.Service
	Shops    *shop.Service
	Staff    *staff.Service
	Words    *blockedwords.List
}

// Event names a resolved request, and the record of its resolving.
type Event struct{ RequestID, AuthorID, ActID int64 }

// New returns the feature.
func New(on feature.Platform, features Features, uploads *media.Service) *Service {
	s := &Service{Resolved: event.NewKind[Event](on.Events), Features: features, db: on.DB, writer: on.Writer, limiter: on.Limiter}
	s.images = uploads.Declare(media.Column{Name: "shop_requests.image_urls", Argument: "input.imageUrls", Remove: removeImage})
	return s
}

// Hooks erase a deleted account's requests, and move a merged shop's.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		People: []feature.PersonColumn{{Name: "shop_requests.author_id", Erase: s.erase, Export: feature.Export{
			File:   "shop-requests",
			Fields: "kind, status, shop_id AS shop, wanted AS wanted_json, image_urls AS photos, note, reason, created_at",
		}}},
		Shops: []feature.ShopColumn{{Name: shopColumn, Move: s.move}},
	}
}

// wantedBy returns the change that a request asks for.
func wantedBy(row *ent.ShopRequest) (change shop.Change, err error) {
	if err := json.Unmarshal([]byte(row.Wanted), &change); err != nil {
		return change, fmt.Errorf("reading request %d: %w", row.ID, err)
	}
	if len(row.ImageUrls) > 0 {
		change.ImageURLs.Value = &row.ImageUrls
	}
	return change, nil
}

func lock(ctx context.Context, tx *outbox.Tx, id int64) (*ent.ShopRequest, error) {
	return store.Found(tx.Ent().ShopRequest.Query().Where(entshoprequest.ID(id), store.Locked).Only(ctx))
}

// removeImage leaves the shop's images alone if the request is left with none.
func removeImage(ctx context.Context, tx *outbox.Tx, id int64, upload string) error {
	row, err := lock(ctx, tx, id)
	if row == nil {
		return err
	}
	change, err := wantedBy(row)
	if err != nil {
		return err
	}
	left := media.Without(row.ImageUrls, upload)
	change.ImageURLs = input.Change[[]string]{Set: len(left) > 0}
	return row.Update().SetImageUrls(left).SetWanted(string(lo.Must(json.Marshal(change)))).Exec(ctx)
}

func (s *Service) erase(ctx context.Context, userID int64) (more bool, err error) {
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (bool, error) {
		row, err := store.Found(tx.Ent().ShopRequest.Query().Where(entshoprequest.AuthorID(userID), store.Locked).First(ctx))
		if row == nil {
			return false, err
		}
		if err := tx.Ent().ShopRequest.DeleteOne(row).Exec(ctx); err != nil {
			return false, err
		}
		return true, s.images.Save(ctx, tx, media.Change{RowID: row.ID, Before: row.ImageUrls})
	})
}
