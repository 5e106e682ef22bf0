package moderation

import (
	"context"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entadminact "github.com/tandian/tandian/ent/adminact"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Action is the API's AdminAction.
type Action string

// What an admin can do as a moderator.
const (
	BlogDeleted      Action = "BLOG_DELETED"
	CommentDeleted   Action = "COMMENT_DELETED"
	ProfileReset     Action = "PROFILE_RESET"
	ReportUpheld     Action = "REPORT_UPHELD"
	ReportDismissed  Action = "REPORT_DISMISSED"
	UserSuspended    Action = "USER_SUSPENDED"
	SuspensionLifted Action = "SUSPENSION_LIFTED"
)

var actCursors = page.NewKind(19)

func newAct(tx *outbox.Tx, adminID int64, action Action, subject Subject) *ent.AdminActCreate {
	return tx.Ent().AdminAct.Create().SetAdminID(adminID).SetAction(string(action)).
		SetSubjectKind(string(subject.Kind)).SetSubjectID(subject.ID).SetAt(time.Now().Truncate(time.Microsecond))
}

// recordRemovals has every removal by an admin recorded, with a report or without.
func (s *Service) recordRemovals() {
	recordActs(s.features.Blogs.Deleted, BlogDeleted, func(e blog.Event) (int64, Subject) {
		return e.ModeratorID, Subject{ident.Blog, e.BlogID}
	})
	recordActs(s.features.Blogs.CommentDeleted, CommentDeleted, func(e blog.CommentEvent) (int64, Subject) {
		return e.ModeratorID, Subject{ident.Comment, e.CommentID}
	})
	recordActs(s.features.Accounts.ProfileReset, ProfileReset, func(e account.Event) (int64, Subject) {
		return e.ModeratorID, Subject{ident.User, e.UserID}
	})
}

func recordActs[T any](kind *event.Kind[T], action Action, describe func(T) (adminID int64, subject Subject)) {
	kind.Inline(func(ctx context.Context, tx *outbox.Tx, items []T) error {
		for _, item := range items {
			if adminID, subject := describe(item); adminID != 0 {
				if err := newAct(tx, adminID, action, subject).Exec(ctx); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// Acts returns a page of what admins have done, newest first.
func (s *Service) Acts(ctx context.Context, by actor.Actor, request page.Request) (page.Page[ent.AdminAct], error) {
	if err := by.Require(actor.ReadRecords); err != nil {
		return page.Page[ent.AdminAct]{}, err
	}
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		before := lo.FromPtrOr(after, page.Place{ID: math.MaxInt64}).ID
		ids, err := s.db.Ent().AdminAct.Query().Where(entadminact.IDLT(before)).
			Order(ent.Desc(entadminact.FieldID)).Limit(limit).IDs(ctx)
		return slice.Map(ids, func(id int64) page.Place { return page.Place{ID: id} }), err
	}
	load := func(ctx context.Context, _ actor.Actor, ids []int64) ([]*ent.AdminAct, error) {
		rows, err := s.db.Ent().AdminAct.Query().Where(store.In(entadminact.FieldID, ids)).All(ctx)
		return slice.InOrder(ids, rows, func(row *ent.AdminAct) int64 { return row.ID }), err
	}
	return page.List[ent.AdminAct]{Kind: actCursors, Select: page.Whole(next), Load: load}.Page(ctx, by, 0, request)
}
