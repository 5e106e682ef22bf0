package hmdp

import (
	"cmp"
	"context"
	"regexp"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// lineBreak is how hmdp ends a line. Some rows have a real newline beside it.
var lineBreak = regexp.MustCompile(`(?i)<br\s*/?>(\r?\n)?`)

func (r *run) importBlogs(ctx context.Context) error {
	scores, err := store.Select[int64](ctx, r.DB, `SELECT score FROM blogs`)
	if err != nil {
		return err
	}
	taken, next := lo.Keyify(scores), map[int64]int64{}
	// Blogs of the same second get its microseconds, in the dump's order.
	scoreFor := func(second int64) int64 {
		for lo.HasKey(taken, second+next[second]) {
			next[second]++
		}
		taken[second+next[second]] = struct{}{}
		return second + next[second]
	}
	return table[*ent.BlogCreate]{
		from: "tb_blog", as: "blogs",
		convert: func(tx *outbox.Tx, rec *record) *ent.BlogCreate {
			likes := rec.amount("liked")
			row := tx.Ent().Blog.Create().SetSourceKey(rec.sourceKey()).SetAuthorID(rec.reference("user_id", r.users)).
				SetTitle(rec.text("title")).SetContent(lineBreak.ReplaceAllString(rec.text("content"), "\n")).SetImageUrls(rec.images("images")).
				SetPublishedAt(scoreFor(rec.created().UnixMicro())).SetBaseLikeCount(likes).SetLikeCount(likes)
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
			_, err := r.Feed.Tick(ctx, tx) // feeds show nothing beyond the clock
			return len(rows), err
		},
	}.loadKeyed(ctx, r, &r.blogs)
}

// hiddenComment is the status of a comment that moderators took down.
const hiddenComment = 2

func (r *run) importComments(ctx context.Context) error {
	var replies []*record
	err := table[*ent.CommentCreate]{
		from: "tb_blog_comments", as: "comments",
		convert: func(tx *outbox.Tx, rec *record) *ent.CommentCreate {
			if rec.number("status") == hiddenComment {
				rec.refuse("it was hidden from readers")
			}
			if repliesTo(rec) != 0 {
				replies = append(replies, rec)
			}
			return tx.Ent().Comment.Create().SetSourceKey(rec.sourceKey()).SetContent(rec.text("content")).
				SetBlogID(rec.reference("blog_id", r.blogs)).SetAuthorID(rec.reference("user_id", r.users)).SetCreatedAt(rec.created().UnixMicro())
		},
		save: func(ctx context.Context, tx *outbox.Tx, rows []*ent.CommentCreate) (int, error) {
			blogs := slice.Map(rows, func(row *ent.CommentCreate) int64 { id, _ := row.Mutation().BlogID(); return id })
			if err := lock(ctx, tx, "blogs", blogs); err != nil {
				return 0, err
			}
			if err := tx.Ent().Comment.CreateBulk(rows...).Exec(ctx); err != nil {
				return 0, err
			}
			_, err := tx.Exec(ctx, `UPDATE blogs SET comment_count = (SELECT count(*) FROM comments WHERE blog_id = blogs.id) WHERE id = ANY($1)`, blogs)
			return len(rows), err
		},
	}.loadKeyed(ctx, r, &r.comments)
	if err != nil {
		return err
	}
	return r.linkReplies(ctx, replies)
}

func repliesTo(rec *record) int64 { return cmp.Or(rec.number("answer_id"), rec.number("parent_id")) }

// linkReplies runs last, since a reply may come before what it answers.
func (r *run) linkReplies(ctx context.Context, replies []*record) error {
	var from, to []int64
	for _, rec := range replies {
		if target := r.comments[repliesTo(rec)]; target == 0 {
			rec.remark("it answers comment %d, which is missing, so it stands alone", repliesTo(rec))
		} else if rec.problem == nil {
			from, to = append(from, r.comments[rec.id]), append(to, target)
		}
	}
	return inBatches(ctx, r, len(from), func(ctx context.Context, tx *outbox.Tx, start, end int) error {
		_, err := tx.Exec(ctx, `UPDATE comments SET reply_to_id = b FROM unnest($1::bigint[], $2::bigint[]) AS r(a, b) WHERE id = a`,
			from[start:end], to[start:end])
		return err
	})
}

func inBatches(ctx context.Context, r *run, count int, write func(ctx context.Context, tx *outbox.Tx, start, end int) error) (err error) {
	for start := 0; start < count && err == nil; start += batchSize {
		err = r.Writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
			return write(ctx, tx, start, min(start+batchSize, count))
		})
	}
	return err
}
