package blog

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entcomment "github.com/tandian/tandian/ent/comment"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
)

var (
	commentCursors    = page.NewKind(8)
	ownCommentCursors = page.NewKind(16)
)

// CommentPage is a page of comments.
type CommentPage = page.Page[ent.Comment]

func (s *Service) loadComments(ctx context.Context, ids []int64) (map[int64]*ent.Comment, error) {
	rows, err := s.db.Ent().Comment.Query().Where(store.In(entcomment.FieldID, ids)).All(ctx)
	return lo.KeyBy(rows, func(row *ent.Comment) int64 { return row.ID }), err
}

// ReadComments returns a comment for each ID, or nil if it or its blog is gone
// or hidden from the viewer. A person's own comment is never hidden, so that they can delete it.
func (s *Service) ReadComments(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Comment, error) {
	load := func(ctx context.Context, ids []int64) ([]*ent.Comment, error) {
		return scope.Once(ctx, s.comments, ids, s.comments.Load)
	}
	rows, err := visibility.Filtered(s.visibility, load, func(row *ent.Comment) int64 { return row.AuthorID })(ctx, by, ids)
	if err != nil {
		return nil, err
	}
	// Most often the answer has come through these blogs, and has them already.
	blogs, err := s.Read(ctx, by, slice.Map(lo.Compact(rows), func(row *ent.Comment) int64 { return row.BlogID }))
	if err != nil {
		return nil, err
	}
	visible := lo.KeyBy(lo.Compact(blogs), func(row *ent.Blog) int64 { return row.ID })
	for i, row := range rows {
		if row != nil && visible[row.BlogID] == nil && row.AuthorID != by.UserID {
			rows[i] = nil
		}
	}
	return rows, nil
}

func (s *Service) commentList(kind page.Kind, table *page.Table) page.List[ent.Comment] {
	return page.List[ent.Comment]{Kind: kind, Select: table.Select, Load: s.ReadComments, Filter: s.visibility}
}

// Comments returns a page of each blog's comments, oldest first.
func (s *Service) Comments(ctx context.Context, by actor.Actor, blogIDs []int64, request page.Request) ([]CommentPage, error) {
	return s.commentList(commentCursors, s.commentsByBlog).Pages(ctx, by, blogIDs, request)
}

// OwnComments returns a page of the actor's comments, newest first.
func (s *Service) OwnComments(ctx context.Context, by actor.Actor, request page.Request) (CommentPage, error) {
	return s.commentList(ownCommentCursors, s.commentsByAuthor).Page(ctx, by, by.UserID, request)
}

// CommentCursor is a comment's cursor among its blog's comments.
func CommentCursor(row *ent.Comment) string {
	return commentCursors.Cursor(page.Place{Key: row.CreatedAt, ID: row.ID})
}
