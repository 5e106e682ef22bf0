package moderation

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/tandian/tandian/ent"
	entcomplaint "github.com/tandian/tandian/ent/complaint"
	entreport "github.com/tandian/tandian/ent/report"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

var reportCursors = page.NewKind(18)

// Read returns a report for each ID: nil if there is none, or the viewer is no admin.
func (s *Service) Read(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Report, error) {
	if !by.Can(actor.Moderate) {
		return make([]*ent.Report, len(ids)), nil
	}
	rows, err := s.db.Ent().Report.Query().Where(store.In(entreport.FieldID, ids)).All(ctx)
	return slice.InOrder(ids, rows, func(row *ent.Report) int64 { return row.ID }), err
}

// Reports returns a page of the reports in a status, oldest first.
func (s *Service) Reports(ctx context.Context, by actor.Actor, status Status, request page.Request) (page.Page[ent.Report], error) {
	if err := by.Require(actor.Moderate); err != nil {
		return page.Page[ent.Report]{}, err
	}
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		query := s.db.Ent().Report.Query().Where(entreport.Status(string(status))).
			Order(entreport.ByCreatedAt(), entreport.ByID()).Limit(limit)
		if after != nil {
			query.Where(func(reports *entsql.Selector) {
				reports.Where(entsql.CompositeGT(reports.Columns(entreport.FieldCreatedAt, entreport.FieldID), after.Key, after.ID))
			})
		}
		rows, err := query.Select(entreport.FieldCreatedAt).All(ctx)
		return slice.Map(rows, func(row *ent.Report) page.Place { return page.Place{Key: row.CreatedAt, ID: row.ID} }), err
	}
	return page.List[ent.Report]{Kind: reportCursors, Select: page.Whole(next), Load: s.Read}.Page(ctx, by, 0, request)
}

// Notes returns the first notes on each of some reports that Read gave, with no word of who wrote them.
func (s *Service) Notes(ctx context.Context, by actor.Actor, reportIDs []int64) ([][]string, error) {
	load := func(ctx context.Context, _ actor.Actor, ids []int64) ([]*ent.Complaint, error) {
		rows, err := s.db.Ent().Complaint.Query().Where(store.In(entcomplaint.FieldID, ids), entcomplaint.NoteNotNil()).All(ctx)
		return slice.InOrder(ids, rows, func(row *ent.Complaint) int64 { return row.ID }), err
	}
	list := page.List[ent.Complaint]{Select: s.notes.Select, Load: load}
	pages, err := list.Pages(ctx, by, reportIDs, page.Request{First: new(page.MaxSize)})
	return slice.Map(pages, func(found page.Page[ent.Complaint]) []string {
		return slice.Map(found.Rows, func(row *ent.Complaint) string { return *row.Note })
	}), err
}

// Resolve closes an open report. Upholding it removes its subject, if that is still there.
func (s *Service) Resolve(ctx context.Context, by actor.Actor, id int64, uphold bool) (report *ent.Report, err error) {
	if err := by.Require(actor.Moderate); err != nil {
		return nil, err
	}
	status, action := Dismissed, ReportDismissed
	if uphold {
		status, action = Upheld, ReportUpheld
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		open, err := store.Found(tx.Ent().Report.Query().Where(entreport.ID(id), store.Locked).Only(ctx))
		if err != nil {
			return err
		}
		if open == nil {
			return fault.Missing("id", "report")
		}
		if Status(open.Status) != Open {
			return fault.Refuse(fault.WrongStatus, "id", "the report is %s already", open.Status)
		}
		update := tx.Ent().Report.UpdateOneID(id).SetStatus(string(status)).SetResolvedByID(by.UserID)
		authorLeft, err := tx.Ent().User.Query().Where(entuser.ID(open.AuthorID), entuser.DeletedAtNotNil()).Exist(ctx)
		if err != nil {
			return err
		}
		if authorLeft {
			update.SetExcerpt("") // It was kept only as evidence.
		}
		if report, err = update.Save(ctx); err != nil {
			return err
		}
		if err := newAct(tx, by.UserID, action, Subject{ReportID, id}).Exec(ctx); err != nil || !uphold {
			return err
		}
		return fault.IgnoreMissing(s.remove(ctx, tx, by, SubjectOf(open)))
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}

// Suspend hides a user and stops their writes until a time or, with nil, lifts that.
func (s *Service) Suspend(ctx context.Context, by actor.Actor, userID int64, until *time.Time) (user *ent.User, err error) {
	if err := by.Require(actor.Moderate); err != nil {
		return nil, err
	}
	action := SuspensionLifted
	if until != nil {
		if until.Before(time.Now()) {
			return nil, input.Refuse("until", "must be in the future; null lifts a suspension")
		}
		action, until = UserSuspended, new(until.Truncate(time.Microsecond))
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if user, err = s.features.Accounts.Suspend(ctx, tx, userID, until); err != nil {
			return err
		}
		return newAct(tx, by.UserID, action, Subject{ident.User, userID}).SetNillableUntil(until).Exec(ctx)
	})
	return user, err
}
