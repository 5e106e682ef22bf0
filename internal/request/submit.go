package request

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshoprequest "github.com/tandian/tandian/ent/shoprequest"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/staff"
)

const maxNote = 1000

var submissions = ratelimit.Declare(ratelimit.Rule{Name: "shop-requests", What: "requests about shops", Count: 20, Per: 24 * time.Hour})

// Suggest asks for a new shop.
func (s *Service) Suggest(ctx context.Context, by actor.Actor, wanted shop.Change, note *string) (*ent.ShopRequest, error) {
	if err := cmp.Or(by.RequireActive(), wanted.Check()); err != nil {
		return nil, err
	}
	return s.submit(ctx, by, NewShop, &ent.Shop{}, wanted.Unlike(nil), note)
}

// SuggestEdit asks for a correction. Only what differs from the shop is kept, since a form sends every field back.
func (s *Service) SuggestEdit(ctx context.Context, by actor.Actor, shopID int64, wanted shop.Change, note *string) (*ent.ShopRequest, error) {
	if err := cmp.Or(by.RequireActive(), wanted.Check()); err != nil {
		return nil, err
	}
	current, err := s.Shops.Current(ctx, shopID, "id")
	if err != nil {
		return nil, err
	}
	if wanted = wanted.Unlike(current); wanted == (shop.Change{}) {
		return nil, input.Refuse("input", "changes nothing")
	}
	return s.submit(ctx, by, Edit, current, wanted, note)
}

// Claim asks to become a shop's manager.
func (s *Service) Claim(ctx context.Context, by actor.Actor, shopID int64, note string) (*ent.ShopRequest, error) {
	if err := cmp.Or(by.RequireActive(), input.Multiline("note", note, maxNote)); err != nil {
		return nil, err
	}
	current, err := s.Shops.Current(ctx, shopID, "id")
	if err != nil {
		return nil, err
	}
	role, err := staff.RoleAt(ctx, s.db, current.ID, by.UserID)
	switch {
	case err != nil:
		return nil, err
	case role == staff.Manager:
		return nil, input.Refuse("id", "names a shop that you manage already")
	case current.Closed:
		return nil, input.Refuse("id", "names a shop that has closed")
	}
	return s.submit(ctx, by, Claim, current, shop.Change{}, &note)
}

// submit stores a request. One that is refused costs no allowance.
func (s *Service) submit(ctx context.Context, by actor.Actor, kind Kind, about *ent.Shop, wanted shop.Change, note *string,
) (*ent.ShopRequest, error) {
	err := cmp.Or(input.OptionalMultiline("note", note, maxNote), s.Words.Check("note", note), wanted.CheckWords(s.Words), s.checkType(ctx, wanted))
	if err != nil {
		return nil, err
	}
	giveBack, err := s.limiter.Reserve(ctx, submissions.For(strconv.FormatInt(by.UserID, 10), 1))
	if err != nil {
		return nil, err
	}
	images := wanted.ImageURLs.OrZero()
	wanted.ImageURLs.Value = nil
	text := string(lo.Must(json.Marshal(wanted)))
	row, err := outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.ShopRequest, error) {
		if _, err := account.Lock(ctx, tx, by.UserID); err != nil {
			return nil, err
		}
		// A repeat, as after a lost answer, gets the request that is waiting.
		waiting, err := tx.Ent().ShopRequest.Query().Where(entshoprequest.AuthorID(by.UserID), entshoprequest.Status(string(Open)),
			entshoprequest.Kind(string(kind)), entshoprequest.ShopID(about.ID), entshoprequest.Wanted(text)).All(ctx)
		if same, found := lo.Find(waiting, func(row *ent.ShopRequest) bool { return slices.Equal(row.ImageUrls, images) }); found || err != nil {
			return same, err
		}
		row, err := tx.Ent().ShopRequest.Create().SetKind(string(kind)).SetStatus(string(Open)).SetAuthorID(by.UserID).SetShopID(about.ID).
			SetWanted(text).SetImageUrls(images).SetNillableNote(note).SetCreatedAt(time.Now().Truncate(time.Microsecond)).Save(ctx)
		if err != nil {
			return nil, fmt.Errorf("storing a request: %w", err)
		}
		return row, s.images.Save(ctx, tx, media.Change{RowID: row.ID, After: lo.Without(images, about.ImageUrls...), UserID: by.UserID})
	})
	if err != nil {
		giveBack()
	}
	return row, err
}

func (s *Service) checkType(ctx context.Context, wanted shop.Change) error {
	if wanted.TypeID.Value == nil {
		return nil
	}
	found, err := s.Shops.Type(ctx, *wanted.TypeID.Value)
	if err == nil && found == nil {
		return fault.Missing("input.typeId", "shop type")
	}
	return err
}
