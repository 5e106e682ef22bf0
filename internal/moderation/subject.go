package moderation

import (
	"cmp"
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/voucher"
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

// quotation is a subject as it is now. A shop and a voucher have no author.
type quotation struct {
	authorID int64
	// shopID is the shop that it is about, or 0.
	shopID int64
	text   string
	images []string
}

// quote returns nil if there is no such subject. It looks past blocks, since
// people block first and report afterwards, and abusers block those they abuse.
func (s *Service) quote(ctx context.Context, subject Subject) (*quotation, error) {
	switch subject.Kind {
	case ident.Blog:
		return quoteRow(ctx, s.features.Blogs.Read, subject.ID, func(row *ent.Blog) quotation {
			return quotation{authorID: row.AuthorID, shopID: row.ShopID, text: blog.Text(row), images: row.ImageUrls}
		})
	case ident.Comment:
		return quoteRow(ctx, s.features.Blogs.ReadComments, subject.ID, func(row *ent.Comment) quotation {
			return quotation{authorID: row.AuthorID, text: row.Content}
		})
	case ident.ShopReply:
		return s.quoteReply(ctx, subject.ID)
	case ident.User:
		return quoteRow(ctx, s.features.Accounts.Profiles, subject.ID, func(row *ent.User) quotation {
			return quotation{authorID: row.ID, text: account.ProfileText(row), images: media.List(row.AvatarURL)}
		})
	case ident.Shop:
		return quoteRow(ctx, s.features.Shops.Read, subject.ID, func(row *ent.Shop) quotation {
			text := strings.Join(lo.Compact([]string{row.Name, lo.FromPtr(row.Address)}), "\n")
			return quotation{shopID: cmp.Or(row.MergedIntoID, row.ID), text: text, images: row.ImageUrls}
		})
	case ident.Voucher:
		return quoteRow(ctx, s.features.Vouchers.Read, subject.ID, func(row *ent.Voucher) quotation {
			return quotation{shopID: row.ShopID, text: voucher.Text(row)}
		})
	}
	return nil, nil
}

func (s *Service) quoteReply(ctx context.Context, id int64) (*quotation, error) {
	reply, err := page.Loader[ent.ShopReply](s.features.Reviews.ReadReplies).One(ctx, impartial, id)
	if reply == nil {
		return nil, err
	}
	return quoteRow(ctx, s.features.Blogs.Read, reply.BlogID, func(row *ent.Blog) quotation {
		return quotation{authorID: reply.AuthorID, shopID: row.ShopID, text: reply.Content}
	})
}

func quoteRow[T any](ctx context.Context, load page.Loader[T], id int64, describe func(*T) quotation) (*quotation, error) {
	row, err := load.One(ctx, impartial, id)
	if row == nil {
		return nil, err
	}
	return new(describe(row)), nil
}

// remove deletes a blog, comment or reply, resets a profile, or takes a voucher down. It leaves a shop as it is.
func (s *Service) remove(ctx context.Context, tx *outbox.Tx, by actor.Actor, subject Subject, reason *string) error {
	switch subject.Kind {
	case ident.Blog:
		return s.features.Blogs.DeleteIn(ctx, tx, by, subject.ID, reason)
	case ident.Comment:
		return s.features.Blogs.DeleteCommentIn(ctx, tx, by, subject.ID, reason)
	case ident.ShopReply:
		return s.features.Reviews.RemoveReply(ctx, tx, by, subject.ID, reason)
	case ident.User:
		return s.features.Accounts.ResetProfile(ctx, tx, by, subject.ID, reason)
	case ident.Voucher:
		return s.features.Vouchers.Remove(ctx, tx, by, subject.ID, reason)
	}
	return nil
}
