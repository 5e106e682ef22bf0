package model

import (
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/shop"
)

// Node is any of the objects with an ID.
type Node any

// Viewer is the signed-in user.
type Viewer struct{ Actor actor.Actor }

func (v Viewer) Phone() string { return v.Actor.Phone }
func (v Viewer) IsAdmin() bool { return v.Actor.Can(actor.All) }

// User is a public profile.
type User struct {
	*ent.User
	Sibling[User]
}

// Users makes a family.
func Users(rows ...*ent.User) []*User {
	return wrap(rows, func(row *ent.User) User { return User{User: row} })
}

// Shop is a place that people review.
type Shop struct {
	*ent.Shop
	Sibling[Shop]
}

// Shops makes a family.
func Shops(rows ...*ent.Shop) []*Shop {
	return wrap(rows, func(row *ent.Shop) Shop { return Shop{Shop: row} })
}

func (s *Shop) Images() []media.Image   { return slice.Map(s.ImageUrls, media.Describe) }
func (s *Shop) Location() geo.Location  { return shop.LocationOf(s.Shop) }
func (s *Shop) AverageRating() *float64 { return shop.AverageRating(s.Shop) }

func (s *Shop) RatingCounts() []int { return shop.RatingCounts(s.Shop) }

// Blog is a post.
type Blog struct {
	*ent.Blog
	Sibling[Blog]
	// Clicked says whether the viewer now likes the blog. Only a like, an unlike or a toggle sets it.
	Clicked *bool
}

// Blogs makes a family.
func Blogs(rows ...*ent.Blog) []*Blog {
	return wrap(rows, func(row *ent.Blog) Blog { return Blog{Blog: row} })
}

func (b *Blog) Images() []media.Image  { return slice.Map(b.ImageUrls, media.Describe) }
func (b *Blog) PublishedAt() time.Time { return time.UnixMicro(b.Blog.PublishedAt) }

// Comment is a comment or a reply.
type Comment struct {
	*ent.Comment
	Sibling[Comment]
}

// Comments makes a family.
func Comments(rows ...*ent.Comment) []*Comment {
	return wrap(rows, func(row *ent.Comment) Comment { return Comment{Comment: row} })
}

func (c *Comment) CreatedAt() time.Time { return time.UnixMicro(c.Comment.CreatedAt) }

// Counter returns the length of each owner's list.
type Counter func(ctx context.Context, owners []int64) ([]int, error)

// BlogConnection remembers its list, to count it only if asked.
type BlogConnection struct {
	Sibling[BlogConnection]
	Edges    []*BlogEdge
	PageInfo *PageInfo
	Count    Counter
	Owner    int64
}

// FollowEdge remembers the opposite follow, to look for it only if asked.
type FollowEdge struct {
	Sibling[FollowEdge]
	Cursor     string
	Node       *User
	FollowedAt time.Time
	Opposite   follow.Pair
}
