package moderation

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entcomplaint "github.com/tandian/tandian/ent/complaint"
	entreport "github.com/tandian/tandian/ent/report"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

var reportCursors = page.NewKind(18)

// Read returns a report for each ID: nil if there is none, or the viewer is no moderator. Only an admin sees those about themselves.
func (s *Service) Read(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Report, error) {
	if !by.Can(actor.Moderate) {
		return make([]*ent.Report, len(ids)), nil
	}
	rows, err := s.db.Ent().Report.Query().Where(store.In(entreport.FieldID, ids)).All(ctx)
	rows = slices.DeleteFunc(rows, func(row *ent.Report) bool { return row.AuthorID == by.UserID && !by.Can(actor.LeadTeam) })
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

// Resolve closes an open report. Upholding it removes its subject, if that is still there. Without a reason, the
// subject's author is told what the complaints gave.
func (s *Service) Resolve(ctx context.Context, by actor.Actor, id int64, uphold bool, reason *string) (*ent.Report, error) {
	if err := cmp.Or(by.Require(actor.Moderate), acts.CheckReason(reason)); err != nil {
		return nil, err
	}
	if err := s.requireNoStake(ctx, by, id); err != nil {
		return nil, err
	}
	status, action := Dismissed, acts.ReportDismissed
	if uphold {
		status, action = Upheld, acts.ReportUpheld
	}
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.Report, error) {
		open, err := tx.Ent().Report.Query().Where(entreport.ID(id), store.Locked).Only(ctx)
		if err != nil {
			return nil, err
		}
		if Status(open.Status) != Open {
			return nil, fault.Refuse(fault.WrongStatus, "id", "the report is %s already", open.Status)
		}
		if err := acts.Record(ctx, tx, by, acts.Act{Action: action, Kind: ident.Report, ID: id, Reason: reason}); err != nil {
			return nil, err
		}
		if uphold {
			told := cmp.Or(reason, new(strings.Join(open.Reasons, ", ")))
			if err := fault.IgnoreMissing(s.remove(ctx, tx, by, SubjectOf(open), told)); err != nil {
				return nil, err
			}
		}
		if err := s.releaseImages(ctx, tx, open); err != nil {
			return nil, err
		}
		update := open.Update().SetStatus(string(status)).SetResolvedByID(by.UserID)
		authorLeft, err := tx.Ent().User.Query().Where(entuser.ID(open.AuthorID), entuser.DeletedAtNotNil()).Exist(ctx)
		if err != nil {
			return nil, err
		}
		if authorLeft {
			update.SetExcerpt("") // It was kept only as evidence.
		}
		return update.Save(ctx)
	})
}

// requireNoStake keeps a moderator from judging what the team wrote, or what is about a shop where they work.
func (s *Service) requireNoStake(ctx context.Context, by actor.Actor, id int64) error {
	report, err := store.Found(s.db.Ent().Report.Get(ctx, id))
	if report == nil {
		return cmp.Or[error](err, fault.Missing("id", "report"))
	}
	subject, err := s.quote(ctx, SubjectOf(report))
	if err != nil {
		return err
	}
	return cmp.Or(s.features.Accounts.RequireImpartial(ctx, s.db, by, report.AuthorID), staff.RequireOutsider(ctx, s.db, by, lo.FromPtr(subject).shopID))
}

// Suspend hides a user and stops their writes until a time or, with nil, lifts that.
func (s *Service) Suspend(ctx context.Context, by actor.Actor, userID int64, until *time.Time, reason *string) (*ent.User, error) {
	if err := cmp.Or(by.Require(actor.Moderate), acts.CheckReason(reason)); err != nil {
		return nil, err
	}
	action := acts.SuspensionLifted
	if until != nil {
		if until.Before(time.Now()) {
			return nil, input.Refuse("until", "must be in the future; null lifts a suspension")
		}
		action, until = acts.UserSuspended, new(until.Truncate(time.Microsecond))
	}
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.User, error) {
		user, err := s.features.Accounts.Suspend(ctx, tx, by, userID, until)
		if err != nil {
			return nil, err
		}
		if err := requireNoSharedShop(ctx, tx, by, user.ID); err != nil {
			return nil, err
		}
		actID, err := acts.RecordForTelling(ctx, tx, by, acts.Act{Action: action, Kind: ident.User, ID: userID, PersonID: user.ID, Reason: reason, Until: until})
		if err != nil || until == nil {
			return user, err
		}
		return user, s.Suspended.Record(ctx, tx, account.Event{UserID: user.ID, ModeratorID: by.UserID, ActID: actID})
	})
}

// requireNoSharedShop keeps a moderator from moving the stars of a shop where they work, as a suspension of its reviewer would.
func requireNoSharedShop(ctx context.Context, tx *outbox.Tx, by actor.Actor, userID int64) error {
	shops, err := store.Select[int64](ctx, tx, `
		SELECT v.shop_id FROM staff_members m JOIN votes v ON v.shop_id = m.shop_id
		WHERE m.user_id = $1 AND v.user_id = $2 AND v.blog_id <> 0 LIMIT 1`, by.UserID, userID)
	if err != nil || len(shops) == 0 {
		return err
	}
	return staff.RequireOutsider(ctx, tx, by, shops[0])
}
