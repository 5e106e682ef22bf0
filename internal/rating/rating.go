// Package rating decides whose stars count in a shop's rating. A person has one vote at a shop. It counts while guests
// can see its blog, and never if the person works or has worked there.
package rating

import (
	"context"
	"fmt"

	"entgo.io/ent/dialect/sql"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/ent/predicate"
	entvote "github.com/tandian/tandian/ent/vote"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/staff"
)

// shopsAtOnce bounds the shops that one transaction recounts for a person.
const shopsAtOnce = 100

// Service is the feature. Whoever changes a person's votes has locked that person's row.
type Service struct {
	db     *store.DB
	writer *outbox.Writer
	shops  *shop.Service

	unfinished *event.Kind[recount]
}

// recount asks for a person's votes to be weighed again, at the shops after one.
type recount struct{ UserID, AfterShopID int64 }

// New returns the feature.
func New(on feature.Platform, accounts *account.Service, employment *staff.Service, shops *shop.Service) *Service {
	s := &Service{db: on.DB, writer: on.Writer, shops: shops, unfinished: event.NewKind[recount](on.Events)}
	s.unfinished.OneByOne(event.Options{Name: "recount votes"}, func(ctx context.Context, e event.Occurrence[recount]) error {
		return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return s.recount(ctx, tx, e.Item) })
	})
	accounts.StandingChanged.Inline(s.recountPeople)
	accounts.Deleted.Inline(s.recountPeople)
	accounts.Returned.Inline(moveJobs)
	employment.Appointed.Inline(s.markStaff)
	return s
}

// Hooks audit the ratings.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{Audit: s.audit, People: []feature.PersonColumn{
		{Name: "votes.user_id", Kept: "A vote goes with its blog. That someone worked at a shop stays, for their phone's next account."},
	}}
}

// Vote sets the stars that a locked user gives a shop, or takes them back with 0.
func (s *Service) Vote(ctx context.Context, tx *outbox.Tx, shopID, userID int64, stars int) error {
	err := tx.Ent().Vote.Create().SetShopID(shopID).SetUserID(userID).SetStars(stars).
		OnConflictColumns(entvote.FieldUserID, entvote.FieldShopID).UpdateStars().Exec(ctx)
	if err != nil {
		return fmt.Errorf("storing a vote: %w", err)
	}
	if _, err := s.weigh(ctx, tx, userID, entvote.ShopID(shopID)); err != nil || stars != 0 {
		return err
	}
	_, err = tx.Ent().Vote.Delete().Where(entvote.UserID(userID), entvote.ShopID(shopID), entvote.HasWorked(false)).Exec(ctx)
	return err
}

func (s *Service) markStaff(ctx context.Context, tx *outbox.Tx, appointed []staff.Event) error {
	for _, e := range appointed {
		err := tx.Ent().Vote.Create().SetShopID(e.ShopID).SetUserID(e.UserID).SetHasWorked(true).
			OnConflictColumns(entvote.FieldUserID, entvote.FieldShopID).UpdateHasWorked().Exec(ctx)
		if err != nil {
			return fmt.Errorf("remembering a job: %w", err)
		}
		if _, err := s.weigh(ctx, tx, e.UserID, entvote.ShopID(e.ShopID)); err != nil {
			return err
		}
	}
	return nil
}

// moveJobs keeps former staff from winning their vote back by signing up again.
func moveJobs(ctx context.Context, tx *outbox.Tx, returns []account.Return) error {
	for _, r := range returns {
		_, err := tx.Exec(ctx, `
			INSERT INTO votes (shop_id, user_id, has_worked) SELECT shop_id, $1, true FROM votes WHERE user_id = $2 AND has_worked
			ON CONFLICT DO NOTHING`, r.UserID, r.FormerID)
		if err != nil {
			return fmt.Errorf("remembering an earlier account's jobs: %w", err)
		}
	}
	return nil
}

func (s *Service) recountPeople(ctx context.Context, tx *outbox.Tx, changed []account.Event) error {
	for _, e := range changed {
		if err := s.recount(ctx, tx, recount{UserID: e.UserID}); err != nil {
			return err
		}
	}
	return nil
}

// recount weighs some of a person's votes, and queues the rest.
func (s *Service) recount(ctx context.Context, tx *outbox.Tx, r recount) error {
	votes, err := s.weigh(ctx, tx, r.UserID, predicate.Vote(sql.FieldGT(entvote.FieldShopID, r.AfterShopID)))
	if err != nil || len(votes) < shopsAtOnce {
		return err
	}
	return s.unfinished.Record(ctx, tx, recount{UserID: r.UserID, AfterShopID: votes[shopsAtOnce-1].ShopID})
}

// weigh brings the shops' ratings in line with the first of a person's matching votes, and returns those.
func (s *Service) weigh(ctx context.Context, tx *outbox.Tx, userID int64, which predicate.Vote) ([]*ent.Vote, error) {
	users, err := account.Lock(ctx, tx, userID)
	if err != nil {
		return nil, err
	}
	isSeen := users[userID] != nil && account.SuspendedUntil(users[userID]) == nil
	votes, err := tx.Ent().Vote.Query().Where(entvote.UserID(userID), which).Order(entvote.ByShopID()).Limit(shopsAtOnce).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading a person's votes: %w", err)
	}
	changes := map[int64]shop.Revote{}
	for _, vote := range votes {
		counted := 0
		if isSeen && !vote.HasWorked {
			counted = vote.Stars
		}
		if counted == vote.Counted {
			continue
		}
		changes[vote.ShopID] = shop.Revote{From: vote.Counted, To: counted}
		if err := tx.Ent().Vote.Update().Where(entvote.ID(vote.ID)).SetCounted(counted).Exec(ctx); err != nil {
			return nil, fmt.Errorf("weighing a vote: %w", err)
		}
	}
	return votes, s.shops.Rerate(ctx, tx, changes)
}
