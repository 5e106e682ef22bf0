// Package review is what a shop's page shows of the blogs about it: one review for each person, their photos, and the
// shop's replies.
package review

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/rating"
	"github.com/tandian/tandian/internal/staff"
	"github.com/tandian/tandian/internal/visibility"
)

var cursors = page.NewKind(41)

// Service is the feature.
type Service struct {
	// Replied is recorded for a shop's new reply, and not for an edit.
	Replied *event.Kind[ReplyEvent]
	// ReplyRemoved is recorded when a moderator deletes one.
	ReplyRemoved *event.Kind[ReplyEvent]

	db         *store.DB
	writer     *outbox.Writer
	blogs      *blog.Service
	ratings    *rating.Service
	staff      *staff.Service
	visibility *visibility.Service
	words      *blockedwords.List

	reviews                       map[Filter]*page.Table
	newestPhotos, mostLikedPhotos *page.Table
}

// Filter narrows a shop's reviews.
type Filter struct {
	// Rating is 0 for any.
	Rating     int
	WithImages bool
}

// New returns the feature.
func New(on feature.Platform, blogs *blog.Service, ratings *rating.Service, staff *staff.Service, visibility *visibility.Service,
	words *blockedwords.List,
) *Service {
	s := &Service{
		Replied: event.NewKind[ReplyEvent](on.Events), ReplyRemoved: event.NewKind[ReplyEvent](on.Events),
		db: on.DB, writer: on.Writer, blogs: blogs, ratings: ratings, staff: staff, visibility: visibility, words: words,
		reviews: map[Filter]*page.Table{},
	}
	for stars := range 6 {
		spec := page.Spec{Table: "votes", Owner: "shop_id", Key: "reviewed_at", ID: "blog_id", Person: "t.user_id"}
		spec.Where = lo.Ternary(stars == 0, "counted > 0", fmt.Sprint("counted = ", stars))
		s.reviews[Filter{Rating: stars}] = page.NewTable(on.DB, spec)
		spec.Where += " AND has_images = true"
		s.reviews[Filter{Rating: stars, WithImages: true}] = page.NewTable(on.DB, spec)
	}
	photos := page.Spec{Table: "blogs", Owner: "shop_id", Key: "score", ID: "id", Person: "t.author_id", Where: "has_images"}
	s.newestPhotos = page.NewTable(on.DB, photos)
	photos.Key = "like_count"
	s.mostLikedPhotos = page.NewTable(on.DB, photos)
	return s
}

// Hooks export the replies that a person wrote for a shop, and move a merged shop's.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		People: []feature.PersonColumn{{
			Name: "shop_replies.author_id", Kept: "A reply is the shop's.",
			Export: feature.Export{File: "shop-replies", Fields: "blog_id AS blog, content, created_at, edited_at"},
		}},
		Shops: []feature.ShopColumn{feature.Moved("shop_replies.shop_id")},
	}
}

func (s *Service) list(table *page.Table) page.List[ent.Blog] {
	return page.List[ent.Blog]{Kind: cursors, Select: table.Select, Load: s.blogs.Read, Filter: s.visibility}
}

// Reviews returns a page of each shop's blogs whose ratings count, newest first. A shop's managers see what a guest does,
// so that nobody can keep a review from being answered by blocking them.
func (s *Service) Reviews(ctx context.Context, by actor.Actor, shopIDs []int64, filter Filter, request page.Request) ([]blog.Page, error) {
	manages, err := s.staff.Works(ctx, by, staff.Manager)
	if err != nil {
		return nil, err
	}
	pages := map[int64]blog.Page{}
	for managed, ids := range lo.GroupBy(shopIDs, manages) {
		found, err := s.list(s.reviews[filter]).Pages(ctx, lo.Ternary(managed, actor.Actor{}, by), ids, request)
		if err != nil {
			return nil, err
		}
		for i, id := range ids {
			pages[id] = found[i]
		}
	}
	return slice.Map(shopIDs, func(id int64) blog.Page { return pages[id] }), nil
}

// NewFilter checks the number of stars, which may be absent.
func NewFilter(stars *int, withImages bool) (Filter, error) {
	if stars != nil && (*stars < 1 || *stars > 5) {
		return Filter{}, input.Refuse("filter.rating", "must be from 1 to 5")
	}
	return Filter{Rating: lo.FromPtr(stars), WithImages: withImages}, nil
}

// Counter returns how to count the reviews of shops.
func (s *Service) Counter(filter Filter) func(context.Context, []int64) ([]int, error) {
	return s.reviews[filter].Counts
}

// Own returns the actor's latest rated blog about each shop, or nil.
func (s *Service) Own(ctx context.Context, by actor.Actor, shopIDs []int64) ([]*ent.Blog, error) {
	if by.IsGuest() {
		return make([]*ent.Blog, len(shopIDs)), nil
	}
	votes, err := s.ratings.Votes(ctx, slice.Map(shopIDs, func(id int64) rating.Voter { return rating.Voter{ShopID: id, UserID: by.UserID} }))
	if err != nil {
		return nil, err
	}
	return s.blogs.Read(ctx, by, slice.Map(votes, func(vote *ent.Vote) int64 { return lo.FromPtr(vote).BlogID }))
}

// AreByStaff reports which of the blogs' authors work or have worked at their shops.
func (s *Service) AreByStaff(ctx context.Context, blogs []*ent.Blog) ([]bool, error) {
	votes, err := s.ratings.Votes(ctx, slice.Map(blogs, func(b *ent.Blog) rating.Voter { return rating.Voter{ShopID: b.ShopID, UserID: b.AuthorID} }))
	return slice.Map(votes, func(vote *ent.Vote) bool { return vote != nil && vote.HasWorked }), err
}
