package request

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/staff"
)

// Resolve approves or rejects an open request. An approval takes effect in the same transaction.
func (s *Service) Resolve(ctx context.Context, by actor.Actor, id int64, approve bool, reason *string) (*ent.ShopRequest, error) {
	if err := cmp.Or(by.Require(actor.EditCatalog), acts.CheckReason(reason)); err != nil {
		return nil, err
	}
	// This is read beforehand, since the transaction must not wait for a second connection.
	judged, err := s.changesOf(ctx, by, id)
	if err != nil {
		return nil, err
	}
	status, action := Rejected, acts.RequestRejected
	if approve {
		status, action = Approved, acts.RequestApproved
	}
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.ShopRequest, error) {
		row, err := s.lockOpen(ctx, tx, by, id)
		if err != nil {
			return nil, err
		}
		if approve {
			if row.ShopID, err = s.apply(ctx, tx, by, row); err != nil {
				return nil, err
			}
		}
		actID, err := acts.RecordForTelling(ctx, tx, by, acts.Act{Action: action, Kind: ident.ShopRequest, ID: id, PersonID: row.AuthorID, Reason: reason})
		if err != nil {
			return nil, err
		}
		return s.end(ctx, tx, row, verdict{status: status, reason: reason, judged: judged, actID: actID})
	})
}

// verdict is how a request ends. judged is the JSON of its changes, and actID is 0 if no person decided.
type verdict struct {
	status Status
	reason *string
	judged string
	actID  int64
}

// end stores the verdict on a locked request, lets go of its images and tells its author.
func (s *Service) end(ctx context.Context, tx *outbox.Tx, row *ent.ShopRequest, v verdict) (*ent.ShopRequest, error) {
	if err := s.images.Save(ctx, tx, media.Change{RowID: row.ID, Before: row.ImageUrls}); err != nil {
		return nil, err
	}
	if err := s.Resolved.Record(ctx, tx, Event{RequestID: row.ID, AuthorID: row.AuthorID, ActID: v.actID}); err != nil {
		return nil, err
	}
	return row.Update().SetStatus(string(v.status)).SetShopID(row.ShopID).SetNillableReason(v.reason).SetJudged(v.judged).ClearImageUrls().Save(ctx)
}

// changesOf returns a request's changes as JSON.
func (s *Service) changesOf(ctx context.Context, by actor.Actor, id int64) (string, error) {
	row, err := page.Loader[ent.ShopRequest](s.Read).One(ctx, by, id)
	if row == nil {
		return "", err
	}
	changes, err := s.Changes(ctx, by, []*ent.ShopRequest{row})
	if err != nil {
		return "", err
	}
	return string(lo.Must(json.Marshal(changes[0]))), nil
}

func (s *Service) lockOpen(ctx context.Context, tx *outbox.Tx, by actor.Actor, id int64) (*ent.ShopRequest, error) {
	row, err := lock(ctx, tx, id)
	switch {
	case err != nil:
		return nil, err
	case row == nil:
		return nil, fault.Missing("id", "request")
	case Status(row.Status) != Open:
		return nil, fault.Refuse(fault.WrongStatus, "id", "the request is %s already", row.Status)
	}
	return row, cmp.Or(s.Accounts.RequireImpartial(ctx, tx, by, row.AuthorID), staff.RequireOutsider(ctx, tx, by, row.ShopID))
}

// apply returns the ID of the shop that it has made or changed.
func (s *Service) apply(ctx context.Context, tx *outbox.Tx, by actor.Actor, row *ent.ShopRequest) (int64, error) {
	wanted, err := wantedBy(row)
	if err != nil {
		return 0, err
	}
	changed := &ent.Shop{ID: row.ShopID}
	switch Kind(row.Kind) {
	case NewShop:
		changed, err = s.Shops.CreateIn(ctx, tx, row.AuthorID, wanted)
	case Edit:
		changed, err = s.Shops.UpdateIn(ctx, tx, by, row.AuthorID, row.ShopID, wanted)
	case Claim:
		err = s.Staff.AppointManager(ctx, tx, by, row.ShopID, row.AuthorID)
	}
	return lo.FromPtr(changed).ID, err
}
