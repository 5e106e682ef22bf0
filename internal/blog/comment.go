package blog

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entcomment "github.com/tandian/tandian/ent/comment"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/idempotency"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// MaxComment is the longest comment, in characters.
const MaxComment = 1000

// NewComment is a comment to add.
type NewComment struct {
	BlogID    int64
	ReplyToID *int64
	Content   string
}

func (s *Service) loadComments(ctx context.Context, ids []int64) (map[int64]*ent.Comment, error) {
	rows, err := s.db.Ent().Comment.Query().Where(store.In(entcomment.FieldID, ids)).All(ctx)
	return lo.KeyBy(rows, func(row *ent.Comment) int64 { return row.ID }), err
}

// AddComment adds a comment or a reply.
func (s *Service) AddComment(ctx context.Context, by actor.Actor, in NewComment, key *string) (row *ent.Comment, err error) {
	if err := cmp.Or(by.RequireUser(), input.Text("input.content", in.Content, MaxComment)); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		once := idempotency.Key{UserID: by.UserID, Operation: "addComment", Client: key}
		id, err := once.Once(ctx, tx.Tx, func() (int64, error) { return s.insertComment(ctx, tx, by.UserID, in) })
		if err == nil {
			row, err = tx.Ent().Comment.Get(ctx, id)
		}
		return err
	})
	if ent.IsNotFound(err) {
		return nil, fault.Refuse(fault.NotFound, "idempotencyKey", "the comment added with this key has been deleted")
	}
	return row, err
}

func (s *Service) insertComment(ctx context.Context, tx *outbox.Tx, authorID int64, in NewComment) (int64, error) {
	if _, err := s.lock(ctx, tx, in.BlogID, "input.blogId"); err != nil {
		return 0, err
	}
	if in.ReplyToID != nil {
		parent, err := store.Found(tx.Ent().Comment.Get(ctx, *in.ReplyToID))
		if parent == nil {
			return 0, cmp.Or[error](err, fault.Missing("input.replyToId", "comment"))
		}
		if parent.BlogID != in.BlogID {
			return 0, input.Refuse("input.replyToId", "is a comment on another blog")
		}
	}
	row, err := tx.Ent().Comment.Create().SetBlogID(in.BlogID).SetAuthorID(authorID).SetNillableReplyToID(in.ReplyToID).
		SetContent(in.Content).SetCreatedAt(time.Now().UnixMicro()).Save(ctx)
	if err != nil {
		return 0, err
	}
	return row.ID, countComments(ctx, tx, in.BlogID, +1)
}

// DeleteComment removes a comment. Its replies stay, with no replyTo.
func (s *Service) DeleteComment(ctx context.Context, by actor.Actor, id int64) error {
	if err := by.RequireUser(); err != nil {
		return err
	}
	err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		comment, err := tx.Ent().Comment.Get(ctx, id)
		if err != nil {
			return err
		}
		blog, err := s.lock(ctx, tx, comment.BlogID, "id")
		if err != nil {
			return err
		}
		if by.UserID != comment.AuthorID && by.UserID != blog.AuthorID && !by.Admin {
			return fault.New(fault.Forbidden, "only its author, the blog's author or an admin may delete a comment")
		}
		if err := tx.Ent().Comment.DeleteOneID(id).Exec(ctx); err != nil {
			return err
		}
		return countComments(ctx, tx, blog.ID, -1)
	})
	if ent.IsNotFound(err) {
		return fault.Missing("id", "comment")
	}
	return err
}

func countComments(ctx context.Context, tx *outbox.Tx, blogID int64, step int) error {
	return tx.Ent().Blog.UpdateOneID(blogID).AddCommentCount(step).Exec(ctx)
}
