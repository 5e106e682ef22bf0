package moderation

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
)

// SubjectOf returns what a report is about.
func SubjectOf(report *ent.Report) Subject {
	return Subject{Kind: ident.Kind(report.SubjectKind), ID: report.SubjectID}
}

// impartial is a moderator who has blocked nobody.
var impartial = actor.Actor{Permissions: actor.Moderate}

// Evidence is load for the subjects of reports. A moderator's own blocks must not hide what they have to judge.
func Evidence[T any](load page.Loader[T]) page.Loader[T] {
	return func(ctx context.Context, by actor.Actor, ids []int64) ([]*T, error) {
		if err := by.Require(actor.Moderate); err != nil {
			return nil, err
		}
		return load(ctx, impartial, ids)
	}
}

// quotation is a subject's text as it is now. A shop has no author.
type quotation struct {
	authorID int64
	text     string
}

// quote returns nil if there is no such subject. It looks past blocks, since
// people block first and report afterwards, and abusers block those they abuse.
func (s *Service) quote(ctx context.Context, subject Subject) (*quotation, error) {
	switch subject.Kind {
	case ident.Blog:
		return quoteRow(ctx, s.features.Blogs.Read, subject.ID, func(row *ent.Blog) (int64, []string) {
			return row.AuthorID, []string{row.Title, row.Content}
		})
	case ident.Comment:
		return quoteRow(ctx, s.features.Blogs.ReadComments, subject.ID, func(row *ent.Comment) (int64, []string) {
			return row.AuthorID, []string{row.Content}
		})
	case ident.User:
		return quoteRow(ctx, s.features.Accounts.Profiles, subject.ID, func(row *ent.User) (int64, []string) {
			return row.ID, []string{row.Nickname, lo.FromPtr(row.Bio), lo.FromPtr(row.City)}
		})
	case ident.Shop:
		return quoteRow(ctx, s.features.Shops.Read, subject.ID, func(row *ent.Shop) (int64, []string) {
			return 0, []string{row.Name, lo.FromPtr(row.Address)}
		})
	}
	return nil, nil
}

func quoteRow[T any](ctx context.Context, load page.Loader[T], id int64, describe func(*T) (authorID int64, lines []string),
) (*quotation, error) {
	row, err := load.One(ctx, impartial, id)
	if row == nil {
		return nil, err
	}
	authorID, lines := describe(row)
	return &quotation{authorID, strings.Join(lo.Compact(lines), "\n")}, nil
}

// remove deletes a blog or comment, or resets a profile. It leaves a shop as it is.
func (s *Service) remove(ctx context.Context, tx *outbox.Tx, by actor.Actor, subject Subject) error {
	switch subject.Kind {
	case ident.Blog:
		return s.features.Blogs.DeleteIn(ctx, tx, by, subject.ID)
	case ident.Comment:
		return s.features.Blogs.DeleteCommentIn(ctx, tx, by, subject.ID)
	case ident.User:
		return s.features.Accounts.ResetProfile(ctx, tx, by, subject.ID)
	}
	return nil
}
