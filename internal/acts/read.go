package acts

import (
	"context"
	"math"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entadminact "github.com/tandian/tandian/ent/adminact"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

var cursors = page.NewKind(19)

// Service reads the record.
type Service struct{ db *store.DB }

// New returns the feature.
func New(on feature.Platform) *Service { return &Service{db: on.DB} }

// Hooks erase what the record quotes of a deleted account.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{People: []feature.PersonColumn{
		{Name: "admin_acts.admin_id", Kept: "The record says who acted.", Withheld: "It is the site's work, and about other people."},
		{
			Name: "admin_acts.person_id", Erase: s.eraseExcerpts,
			Export: feature.Export{File: "acts-of-the-team", Fields: `action, "at" AS done_at, until AS ends_at, reason, excerpt`},
		},
	}}
}

func (s *Service) eraseExcerpts(ctx context.Context, userID int64) (more bool, err error) {
	_, err = s.db.Write(ctx, `UPDATE admin_acts SET excerpt = NULL WHERE person_id = $1 AND excerpt IS NOT NULL`, userID)
	return false, err
}

// List returns a page of the record, newest first.
func (s *Service) List(ctx context.Context, by actor.Actor, request page.Request) (page.Page[ent.AdminAct], error) {
	if err := by.Require(actor.ReadRecords); err != nil {
		return page.Page[ent.AdminAct]{}, err
	}
	newest := page.ByID(func(ctx context.Context, past *int64, limit int) ([]int64, error) {
		return s.db.Ent().AdminAct.Query().Where(entadminact.IDLT(lo.FromPtrOr(past, math.MaxInt64))).
			Order(ent.Desc(entadminact.FieldID)).Limit(limit).IDs(ctx)
	})
	return page.List[ent.AdminAct]{Kind: cursors, Select: newest, Load: s.Named}.Page(ctx, by, 0, request)
}

// Named loads the acts that something which the viewer may see names.
func (s *Service) Named(ctx context.Context, _ actor.Actor, ids []int64) ([]*ent.AdminAct, error) {
	rows, err := s.db.Ent().AdminAct.Query().Where(store.In(entadminact.FieldID, ids)).All(ctx)
	return slice.InOrder(ids, rows, func(row *ent.AdminAct) int64 { return row.ID }), err
}
