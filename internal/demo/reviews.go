package demo

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/staff"
)

const (
	day = 24 * time.Hour
	// reviewedOver is how long ago the first review was written.
	reviewedOver = 150 * day
)

// visit is a review to write: the n-th of its shop.
type visit struct{ place, n int }

// plan gives most shops a review or two, and the first of each trade several.
func (b *builder) plan() (visits []visit) {
	for i, p := range b.places {
		count := []int{2, 1, 2, 1, 2, 1, 0}[i%7]
		if i == 0 || b.places[i-1].trade != p.trade {
			count = len(p.remarks) - min(i, 1)
		}
		visits = append(visits, lo.Times(count, func(n int) visit { return visit{i, n} })...)
	}
	b.random.Shuffle(len(visits), func(i, j int) { visits[i], visits[j] = visits[j], visits[i] })
	return visits
}

func (b *builder) publish(ctx context.Context) error {
	visits := b.plan()
	for i, v := range visits {
		p, author := b.places[v.place], b.people[writers[(v.place*3+v.n)%len(writers)]]
		which := (v.place + v.n) % len(p.remarks)
		title, content, _ := strings.Cut(p.remarks[which], "|")
		stars := lo.Ternary(which < len(p.remarks)-2, 4, 2) + min(b.random.IntN(4), 1)
		draft := blog.Change{Title: input.To(title), Content: input.To(content), Rating: input.To(stars), ShopID: input.To(p.id)}
		if v.n == 0 || v.place == 0 && v.n < 4 || i >= len(visits)-8 {
			photo, err := b.Media.Upload(ctx, author, picture(p.draw, uint64(i)))
			if err != nil {
				return err
			}
			draft.ImageURLs = input.To([]string{photo.URL})
		}
		// The town has been getting busier.
		left := float64(len(visits)-i) / float64(len(visits))
		row, err := b.Blogs.Backdate(ctx, author.UserID, draft, time.Now().Add(-time.Hour-time.Duration(left*left*float64(reviewedOver))))
		if err != nil {
			return err
		}
		b.blogs = append(b.blogs, row)
	}
	return nil
}

var comments = []string{"Going this weekend.", "收藏了，下周就去！", "Is it busy on weekdays?", "同意，我也是常客。"}

// react adds likes and comments to the newest blogs, and the first shop's reply to its reviews that find fault.
func (b *builder) react(ctx context.Context) error {
	const recent = 24
	for i, row := range b.blogs[len(b.blogs)-recent:] {
		readers := lo.Filter(writers, func(n, _ int) bool { return b.people[n].UserID != row.AuthorID })
		b.random.Shuffle(len(readers), func(i, j int) { readers[i], readers[j] = readers[j], readers[i] })
		likers := readers[:1+b.random.IntN(lo.Ternary(len(row.ImageUrls) > 0, len(readers), 2))]
		err := errors.Join(parallel.Map(likers, func(n, _ int) error {
			_, err := b.Likes.Click(ctx, b.people[n], row.ID, like.Like)
			return err
		})...)
		if err == nil && i%2 == 1 {
			_, err = b.Blogs.AddComment(ctx, b.people[readers[0]], blog.NewComment{BlogID: row.ID, Content: comments[i/2%len(comments)]}, nil)
		}
		if err != nil {
			return err
		}
	}
	complaint, _ := lo.Find(b.blogs, func(row *ent.Blog) bool {
		return row.ShopID == b.places[0].id && row.Title == "Good soup, soft noodles"
	})
	_, err := b.Reviews.Reply(ctx, b.people[employees[staff.Manager]], complaint.ID, new("Sorry about that. We now cook each bowl when you reach the counter."))
	return err
}
