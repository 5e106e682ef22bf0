package hmdp

import (
	"cmp"
	"context"
	"fmt"
	"regexp"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	entcomment "github.com/tandian/tandian/ent/comment"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// lineBreak is how hmdp ends a line. Some rows have a real newline beside it.
var lineBreak = regexp.MustCompile(`(?i)<br\s*/?>(\r?\n)?`)

func (r *run) importBlogs(ctx context.Context) error {
	var times []int64
	err := r.DB.Ent().Blog.Query().Select(entblog.FieldPublishedAt).Scan(ctx, &times)
	if err != nil {
		return fmt.Errorf("reading the blogs' times: %w", err)
	}
	taken, offsets := lo.Keyify(times), map[int64]int64{}
	// No two blogs may have the same time, so those of one second get its microseconds, in the dump's order.
	uniqueTime := func(second int64) int64 {
		for lo.HasKey(taken, second+offsets[second]) {
			offsets[second]++
		}
		taken[second+offsets[second]] = struct{}{}
		return second + offsets[second]
	}
	r.blogs, err = table[*ent.BlogCreate]{
		from: "tb_blog", as: "blogs",
		convert: func(tx *outbox.Tx, rec *record) *ent.BlogCreate {
			likes, author, images := rec.amount("liked"), rec.reference("user_id", r.users), rec.images("images")
			rec.refuseIfUnmarked(author)
			row := tx.Ent().Blog.Create().SetSourceKey(rec.sourceKey()).SetAuthorID(author).
				SetTitle(rec.text("title")).SetContent(lineBreak.ReplaceAllString(rec.text("content"), "\n")).
				SetImageUrls(images).SetHasImages(len(images) > 0).
				SetPublishedAt(uniqueTime(rec.created().UnixMicro())).SetBaseLikeCount(likes).SetLikeCount(likes)
			if shop := rec.number("shop_id"); r.shops[shop] != 0 {
				row.SetShopID(r.shops[shop])
			} else if shop != 0 {
				rec.remark("shop_id %d points nowhere, so the blog has no shop", shop)
			}
			return row
		},
		save: func(ctx context.Context, tx *outbox.Tx, rows []*ent.BlogCreate) (int, error) {
			if err := tx.Ent().Blog.CreateBulk(rows...).Exec(ctx); err != nil {
				return 0, err
			}
			_, err := r.Feed.Tick(ctx, tx) // A feed shows no blog that is newer than the feed's clock.
			return len(rows), err
		},
	}.loadKeyed(ctx, r, func() selector {
		return r.DB.Ent().Blog.Query().Where(entblog.SourceKeyHasPrefix(sourcePrefix)).
			Select(entblog.FieldID, entblog.FieldSourceKey)
	})
	return err
}

// hiddenComment is the status of a comment that moderators took down.
const hiddenComment = 2

func (r *run) importComments(ctx context.Context) (err error) {
	var replies []*record
	r.comments, err = table[*ent.CommentCreate]{
		from: "tb_blog_comments", as: "comments",
		convert: func(tx *outbox.Tx, rec *record) *ent.CommentCreate {
			if rec.number("status") == hiddenComment {
				rec.refuse("it was hidden from readers")
			}
			blog, author := rec.reference("blog_id", r.blogs), rec.reference("user_id", r.users)
			rec.refuseIfUnmarked(author)
			if repliesTo(rec) != 0 {
				replies = append(replies, rec)
			}
			return tx.Ent().Comment.Create().SetSourceKey(rec.sourceKey()).SetContent(rec.text("content")).
				SetBlogID(blog).SetAuthorID(author).SetCreatedAt(rec.created().UnixMicro())
		},
		save: func(ctx context.Context, tx *outbox.Tx, rows []*ent.CommentCreate) (int, error) {
			blogs := slice.Map(rows, func(row *ent.CommentCreate) int64 { id, _ := row.Mutation().BlogID(); return id })
			// The lock keeps a running server from changing the counts while they are taken again.
			if _, err := tx.Ent().Blog.Query().Where(store.In(entblog.FieldID, blogs), store.Locked).IDs(ctx); err != nil {
				return 0, err
			}
			if err := tx.Ent().Comment.CreateBulk(rows...).Exec(ctx); err != nil {
				return 0, err
			}
			_, err := tx.Exec(ctx, `
				UPDATE blogs SET comment_count = (SELECT count(*) FROM comments WHERE blog_id = blogs.id)
				WHERE id = ANY($1)`, blogs)
			return len(rows), err
		},
	}.loadKeyed(ctx, r, func() selector {
		return r.DB.Ent().Comment.Query().Where(entcomment.SourceKeyHasPrefix(sourcePrefix)).
			Select(entcomment.FieldID, entcomment.FieldSourceKey)
	})
	if err != nil {
		return err
	}
	return r.linkReplies(ctx, replies)
}

func repliesTo(rec *record) int64 { return cmp.Or(rec.number("answer_id"), rec.number("parent_id")) }

// linkReplies runs last, since a reply may come before what it answers.
func (r *run) linkReplies(ctx context.Context, replies []*record) error {
	type link struct{ reply, target int64 }
	var links []link
	for _, rec := range replies {
		if target := r.comments[repliesTo(rec)]; target == 0 {
			rec.remark("it answers comment %d, which is missing, so it stands alone", repliesTo(rec))
		} else if rec.problem == nil {
			links = append(links, link{r.comments[rec.id], target})
		}
	}
	return inBatches(ctx, r, links, func(ctx context.Context, tx *outbox.Tx, links []link) error {
		for _, link := range links {
			if err := tx.Ent().Comment.Update().Where(entcomment.ID(link.reply)).SetReplyToID(link.target).Exec(ctx); err != nil {
				return fmt.Errorf("linking a reply: %w", err)
			}
		}
		return nil
	})
}
