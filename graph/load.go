package graph

import (
	"context"
	"slices"

	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/slice"
)

// loader returns one family: an object, or nil, for each row number.
type loader[T any] func(context.Context, []int64) ([]*T, error)

func (r *Resolver) users(ctx context.Context, ids []int64) ([]*model.User, error) {
	rows, err := r.app.Accounts.Users.GetMany(ctx, ids)
	return model.Users(rows...), err
}

func (r *Resolver) shops(ctx context.Context, ids []int64) ([]*model.Shop, error) {
	rows, err := r.app.Shops.Read(ctx, actor.From(ctx), ids)
	return model.Shops(rows...), err
}

func (r *Resolver) blogs(ctx context.Context, ids []int64) ([]*model.Blog, error) {
	rows, err := r.app.Blogs.Blogs.GetMany(ctx, ids)
	return model.Blogs(rows...), err
}

func (r *Resolver) comments(ctx context.Context, ids []int64) ([]*model.Comment, error) {
	rows, err := r.app.Blogs.Comments.Load(ctx, ids)
	return model.Comments(rows...), err
}

func (r *Resolver) vouchers(ctx context.Context, ids []int64) ([]*model.Voucher, error) {
	rows, err := r.app.Vouchers.Vouchers.GetMany(ctx, ids)
	return model.Vouchers(rows...), err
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

// loadLists loads several lists as one family.
func loadLists[T any](ctx context.Context, lists [][]int64, load loader[T]) ([][]*T, error) {
	objects, err := load(ctx, slices.Concat(lists...))
	if err != nil {
		return nil, err
	}
	return slice.Map(lists, func(ids []int64) (list []*T) {
		list, objects = objects[:len(ids)], objects[len(ids):]
		return list
	}), nil
}
