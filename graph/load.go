package graph

import (
	"context"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

// loader returns one family: an object, or nil, for each row number.
type loader[T any] func(context.Context, []int64) ([]*T, error)

// load reads rows as the viewer may see them, and makes a family of them.
func load[Row, T any](ctx context.Context, read page.Loader[Row], family func(...*Row) []*T, ids []int64) ([]*T, error) {
	rows, err := read(ctx, actor.From(ctx), ids)
	return family(rows...), err
}

// asTheyAre stands for the family of rows that need none.
func asTheyAre[Row any](rows ...*Row) []*Row { return rows }

// profiles is for users who are asked for by ID.
func (r *Resolver) profiles(ctx context.Context, ids []int64) ([]*model.User, error) {
	return load(ctx, r.app.Accounts.Profiles, model.Users, ids)
}

// namedUsers is for a non-null field of an object that the viewer may see.
func (r *Resolver) namedUsers(ctx context.Context, ids []int64) ([]*model.User, error) {
	return load(ctx, r.app.Accounts.Named, model.Users, ids)
}

func (r *Resolver) shops(ctx context.Context, ids []int64) ([]*model.Shop, error) {
	return load(ctx, r.app.Shops.Read, model.Shops, ids)
}

func (r *Resolver) blogs(ctx context.Context, ids []int64) ([]*model.Blog, error) {
	return load(ctx, r.app.Blogs.Read, model.Blogs, ids)
}

func (r *Resolver) namedBlogs(ctx context.Context, ids []int64) ([]*model.Blog, error) {
	return load(ctx, r.app.Blogs.Named, model.Blogs, ids)
}

func (r *Resolver) comments(ctx context.Context, ids []int64) ([]*model.Comment, error) {
	return load(ctx, r.app.Blogs.ReadComments, model.Comments, ids)
}

func (r *Resolver) vouchers(ctx context.Context, ids []int64) ([]*model.Voucher, error) {
	return load(ctx, r.app.Vouchers.Read, model.Vouchers, ids)
}

func (r *Resolver) notifications(ctx context.Context, ids []int64) ([]*model.Notification, error) {
	return load(ctx, r.app.Notifications.Read, model.Notifications, ids)
}

func (r *Resolver) shopRequests(ctx context.Context, ids []int64) ([]*model.ShopRequest, error) {
	return load(ctx, r.app.Requests.Read, model.ShopRequests, ids)
}

// namedActs is for a notification, whose owner may know the act's reason.
func (r *Resolver) namedActs(ctx context.Context, ids []int64) ([]*ent.AdminAct, error) {
	return load(ctx, r.app.Acts.Named, asTheyAre, ids)
}

func userID(user *model.User) int64 { return user.ID }
func shopID(shop *model.Shop) int64 { return shop.ID }
func blogID(blog *model.Blog) int64 { return blog.ID }

// one loads a single object. Row 0, which a false ID decodes to, costs nothing.
func one[T any](ctx context.Context, load loader[T], id int64) (*T, error) {
	if id == 0 {
		return nil, nil
	}
	objects, err := load(ctx, []int64{id})
	if err != nil {
		return nil, err
	}
	return objects[0], nil
}

// related follows a foreign key, for the object's whole family at once.
func related[T any, M model.Member[T], R any](ctx context.Context, object M, load loader[R], key func(*T) int64) (*R, error) {
	if key(object) == 0 {
		return nil, nil
	}
	return model.Together(ctx, object, func(family []*T) ([]*R, error) { return load(ctx, slice.Map(family, key)) })
}
