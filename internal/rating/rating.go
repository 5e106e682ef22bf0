// Package rating decides whose stars count in a shop's rating. A person has one vote at a shop. It counts while guests
// can see its blog, and never if the person works or has worked there.
package rating

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	entvote "github.com/tandian/tandian/ent/vote"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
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
	accounts.Returned.Inline(s.inheritJobs)
	employment.Appointed.Inline(s.markStaff)
	return s
}

// Hooks audit the ratings, and tell a merged shop's heir who has worked there.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Audit: s.audit,
		People: []feature.PersonColumn{{
			Name: "votes.user_id", Kept: "A vote goes with its blog. That someone worked at a shop stays, for their phone's next account.",
			Export: feature.Export{File: "votes", Fields: "shop_id AS shop, stars, has_worked AS is_by_staff", Order: "shop_id, shop_id"},
		}},
		Shops: []feature.ShopColumn{{Name: "votes.shop_id", Move: s.moveStaffMarks}},
	}
}

// Ballot is a person's latest rated blog about a shop. With none, all but the first two fields are zero.
type Ballot struct {
	ShopID     int64 `sql:"shop_id"`
	UserID     int64 `sql:"user_id"`
	Stars      int64 `sql:"stars"`
	BlogID     int64 `sql:"blog_id"`
	ReviewedAt int64 `sql:"reviewed_at"`
	HasImages  bool  `sql:"has_images"`
}

// Cast sets the votes of locked users.
func (s *Service) Cast(ctx context.Context, tx *outbox.Tx, ballots []Ballot) error {
	column := func(pick func(Ballot) int64) []int64 { return slice.Map(ballots, pick) }
	ids, err := store.Select[int64](ctx, tx, `
		INSERT INTO votes (shop_id, user_id, stars, blog_id, reviewed_at, has_images)
		SELECT s, u, n, b, t, i = 1
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[]) AS ballots(s, u, n, b, t, i) WHERE true
		ON CONFLICT (user_id, shop_id) DO UPDATE
		SET stars = excluded.stars, blog_id = excluded.blog_id, reviewed_at = excluded.reviewed_at, has_images = excluded.has_images
		RETURNING id`,
		column(func(b Ballot) int64 { return b.ShopID }), column(func(b Ballot) int64 { return b.UserID }),
		column(func(b Ballot) int64 { return b.Stars }), column(func(b Ballot) int64 { return b.BlogID }),
		column(func(b Ballot) int64 { return b.ReviewedAt }), column(func(b Ballot) int64 { return lo.Ternary[int64](b.HasImages, 1, 0) }))
	if err != nil {
		return fmt.Errorf("storing votes: %w", err)
	}
	return s.weigh(ctx, tx, ids)
}

// Voter is a person at a shop.
type Voter struct{ ShopID, UserID int64 }

// Votes returns each voter's row, or nil.
func (s *Service) Votes(ctx context.Context, voters []Voter) ([]*ent.Vote, error) {
	rows, err := store.Select[*ent.Vote](ctx, s.db, `
		SELECT shop_id, user_id, blog_id, has_worked FROM unnest($1::bigint[], $2::bigint[]) AS asked(s, u)
		CROSS JOIN votes WHERE shop_id = s AND user_id = u`,
		slice.Map(voters, func(v Voter) int64 { return v.ShopID }), slice.Map(voters, func(v Voter) int64 { return v.UserID }))
	byVoter := lo.KeyBy(rows, func(row *ent.Vote) Voter { return Voter{row.ShopID, row.UserID} })
	return slice.Map(voters, func(v Voter) *ent.Vote { return byVoter[v] }), err
}

func (s *Service) markStaff(ctx context.Context, tx *outbox.Tx, appointed []staff.Event) error {
	ids, err := setWorked(ctx, tx, appointed)
	if err != nil {
		return err
	}
	return s.weigh(ctx, tx, ids)
}

// setWorked returns the IDs of the votes that it has marked.
func setWorked(ctx context.Context, tx *outbox.Tx, jobs []staff.Event) ([]int64, error) {
	ids, err := store.Select[int64](ctx, tx, `
		INSERT INTO votes (shop_id, user_id, has_worked) SELECT s, u, true FROM unnest($1::bigint[], $2::bigint[]) AS jobs(s, u) WHERE true
		ON CONFLICT (user_id, shop_id) DO UPDATE SET has_worked = true RETURNING id`,
		slice.Map(jobs, func(e staff.Event) int64 { return e.ShopID }), slice.Map(jobs, func(e staff.Event) int64 { return e.UserID }))
	if err != nil {
		return nil, fmt.Errorf("remembering a job: %w", err)
	}
	return ids, nil
}

// moveStaffMarks leaves the stars, which are cast again as their blogs move.
func (s *Service) moveStaffMarks(ctx context.Context, tx *outbox.Tx, from, to int64) (more bool, err error) {
	people, err := store.Select[int64](ctx, tx, `SELECT user_id FROM votes WHERE shop_id = $1 AND has_worked`, from)
	if err != nil || len(people) == 0 {
		return false, err
	}
	if _, err := account.Lock(ctx, tx, people...); err != nil {
		return false, err
	}
	marked, err := setWorked(ctx, tx, slice.Map(people, func(id int64) staff.Event { return staff.Event{ShopID: to, UserID: id} }))
	if err != nil {
		return false, err
	}
	unmarked, err := store.Select[int64](ctx, tx, `UPDATE votes SET has_worked = false WHERE shop_id = $1 AND user_id = ANY($2) RETURNING id`, from, people)
	if err != nil {
		return false, err
	}
	return false, s.weigh(ctx, tx, append(marked, unmarked...))
}

// inheritJobs keeps former staff from winning their vote back with a new account.
func (s *Service) inheritJobs(ctx context.Context, tx *outbox.Tx, returns []account.Return) error {
	for _, r := range returns {
		shops, err := store.Select[int64](ctx, tx, `SELECT shop_id FROM votes WHERE user_id = $1 AND has_worked`, r.FormerID)
		if err != nil {
			return fmt.Errorf("finding an earlier account's jobs: %w", err)
		}
		if err := s.markStaff(ctx, tx, slice.Map(shops, func(id int64) staff.Event { return staff.Event{ShopID: id, UserID: r.UserID} })); err != nil {
			return err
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
	if _, err := account.Lock(ctx, tx, r.UserID); err != nil {
		return err
	}
	votes, err := store.Select[*ent.Vote](ctx, tx, `SELECT id, shop_id FROM votes WHERE user_id = $1 AND shop_id > $2 ORDER BY shop_id LIMIT $3`,
		r.UserID, r.AfterShopID, shopsAtOnce)
	if err != nil {
		return fmt.Errorf("finding a person's votes: %w", err)
	}
	if err := s.weigh(ctx, tx, slice.Map(votes, func(vote *ent.Vote) int64 { return vote.ID })); err != nil || len(votes) < shopsAtOnce {
		return err
	}
	return s.unfinished.Record(ctx, tx, recount{UserID: r.UserID, AfterShopID: votes[shopsAtOnce-1].ShopID})
}

// weigh brings the shops' ratings in line with some votes of locked users, and deletes those that say nothing.
func (s *Service) weigh(ctx context.Context, tx *outbox.Tx, ids []int64) error {
	votes, err := tx.Ent().Vote.Query().Where(store.In(entvote.FieldID, ids)).WithUser(func(users *ent.UserQuery) {
		users.Select(entuser.FieldDeletedAt, entuser.FieldSuspendedUntil)
	}).All(ctx)
	if err != nil {
		return fmt.Errorf("loading votes: %w", err)
	}
	var changes []shop.Revote
	var empty []int64
	recounted := map[int][]int64{}
	for _, vote := range votes {
		counted := 0
		if user := vote.Edges.User; user.DeletedAt == nil && account.SuspendedUntil(user) == nil && !vote.HasWorked {
			counted = vote.Stars
		}
		if counted != vote.Counted {
			changes = append(changes, shop.Revote{ShopID: vote.ShopID, From: vote.Counted, To: counted})
		}
		if vote.Stars == 0 && !vote.HasWorked {
			empty = append(empty, vote.ID)
		} else if counted != vote.Counted {
			recounted[counted] = append(recounted[counted], vote.ID)
		}
	}
	for counted, ids := range recounted {
		if err := tx.Ent().Vote.Update().Where(store.In(entvote.FieldID, ids)).SetCounted(counted).Exec(ctx); err != nil {
			return fmt.Errorf("weighing votes: %w", err)
		}
	}
	if len(empty) > 0 {
		if _, err := tx.Ent().Vote.Delete().Where(store.In(entvote.FieldID, empty)).Exec(ctx); err != nil {
			return fmt.Errorf("deleting votes: %w", err)
		}
	}
	return s.shops.Rerate(ctx, tx, changes)
}
