package blog

import (
	"cmp"
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	entcomment "github.com/tandian/tandian/ent/comment"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/idempotency"
	"github.com/tandian/tandian/internal/platform/ident"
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

// CommentEvent is a comment that was added or deleted.
type CommentEvent struct {
	CommentID, BlogID, AuthorID int64
	// ModeratorID is who deleted someone else's comment, or 0. ActID is the record of that.
	ModeratorID, ActID int64
}

// AddComment adds a comment or a reply.
func (s *Service) AddComment(ctx context.Context, by actor.Actor, in NewComment, key *string) (row *ent.Comment, err error) {
	if err := cmp.Or(by.RequireActive(), input.Multiline("input.content", in.Content, MaxComment)); err != nil {
		return nil, err
	}
	if err := s.words.Check("input.content", &in.Content); err != nil {
		return nil, err
	}
	hidden, err := s.visibility.Hidden(ctx, by)
	if err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		once := idempotency.Key{UserID: by.UserID, Operation: "addComment", Client: key, Input: idempotency.Input{
			"blog": in.BlogID, "replyTo": in.ReplyToID, "content": in.Content,
		}}
		id, err := once.Once(ctx, tx.Tx, func() (int64, error) { return s.insertComment(ctx, tx, by.UserID, in, hidden) })
		if err != nil {
			return err
		}
		row, err = tx.Ent().Comment.Query().Where(entcomment.ID(id)).WithBlog().Only(ctx)
		if err == nil && hidden(row.Edges.Blog.AuthorID) { // only a repeat gets this far
			return fault.Missing("input.blogId", "blog")
		}
		return err
	})
	if ent.IsNotFound(err) {
		return nil, fault.Refuse(fault.NotFound, "idempotencyKey", "the comment added with this key has been deleted")
	}
	return row, err
}

func (s *Service) insertComment(ctx context.Context, tx *outbox.Tx, authorID int64, in NewComment, hidden func(int64) bool,
) (int64, error) {
	blog, err := s.lock(ctx, tx, in.BlogID, "input.blogId")
	if err != nil {
		return 0, err
	}
	if hidden(blog.AuthorID) {
		return 0, fault.Missing("input.blogId", "blog")
	}
	if in.ReplyToID != nil {
		parent, err := store.Found(tx.Ent().Comment.Get(ctx, *in.ReplyToID))
		if err != nil {
			return 0, err
		}
		if parent == nil || hidden(parent.AuthorID) {
			return 0, fault.Missing("input.replyToId", "comment")
		}
		if parent.BlogID != in.BlogID {
			return 0, input.Refuse("input.replyToId", "is a comment on another blog")
		}
	}
	// Times rise within a blog, whatever the instances' clocks say, so no comment appears behind a cursor.
	createdAt := max(time.Now().UnixMicro(), blog.LastCommentedAt+1)
	row, err := tx.Ent().Comment.Create().SetBlogID(in.BlogID).SetAuthorID(authorID).SetNillableReplyToID(in.ReplyToID).
		SetContent(in.Content).SetCreatedAt(createdAt).Save(ctx)
	if err != nil {
		return 0, err
	}
	if err := tx.Ent().Blog.Update().Where(entblog.ID(blog.ID)).AddCommentCount(1).SetLastCommentedAt(createdAt).Exec(ctx); err != nil {
		return 0, err
	}
	return row.ID, s.Commented.Record(ctx, tx, CommentEvent{CommentID: row.ID, BlogID: in.BlogID, AuthorID: authorID})
}

// DeleteComment removes a comment. Its replies stay, with no replyTo.
func (s *Service) DeleteComment(ctx context.Context, by actor.Actor, id int64, reason *string) error {
	if err := cmp.Or(by.RequireActive(), acts.CheckReason(reason)); err != nil {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return s.DeleteCommentIn(ctx, tx, by, id, reason) })
}

// DeleteCommentIn is DeleteComment within a larger transaction.
func (s *Service) DeleteCommentIn(ctx context.Context, tx *outbox.Tx, by actor.Actor, id int64, reason *string) error {
	comment, err := store.Found(tx.Ent().Comment.Get(ctx, id))
	if err != nil {
		return err
	}
	if comment == nil {
		return fault.Missing("id", "comment")
	}
	blog, err := s.lock(ctx, tx, comment.BlogID, "id")
	if err != nil {
		return err
	}
	deleted := CommentEvent{CommentID: id, BlogID: blog.ID, AuthorID: comment.AuthorID}
	switch {
	case by.UserID == comment.AuthorID, by.UserID == blog.AuthorID && reason == nil:
	case by.Can(actor.Moderate):
		deleted.ModeratorID = by.UserID
		act := acts.Act{Action: acts.CommentDeleted, Kind: ident.Comment, ID: id, PersonID: comment.AuthorID, Reason: reason, Removed: comment.Content}
		if deleted.ActID, err = s.moderate(ctx, tx, by, blog.ShopID, act); err != nil {
			return err
		}
	case by.UserID != blog.AuthorID:
		return fault.New(fault.Forbidden, "only its author, the blog's author or a moderator may delete a comment")
	}
	removed, err := tx.Ent().Comment.Delete().Where(entcomment.ID(id)).Exec(ctx)
	if err != nil {
		return err
	}
	if removed == 0 {
		return fault.Missing("id", "comment")
	}
	if err := countComments(ctx, tx, blog.ID, -1); err != nil {
		return err
	}
	return s.CommentDeleted.Record(ctx, tx, deleted)
}

func countComments(ctx context.Context, tx *outbox.Tx, blogID int64, step int) error {
	return tx.Ent().Blog.Update().Where(entblog.ID(blogID)).AddCommentCount(step).Exec(ctx)
}
