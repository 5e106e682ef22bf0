package graph

import (
	"context"
	"errors"
	"iter"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/slice"
)

// refused moves a refusal from the error to the payload's userErrors.
func refused(err error) ([]*fault.Refusal, error) {
	if refusal, ok := errors.AsType[*fault.Refusal](err); ok {
		return []*fault.Refusal{refusal}, nil
	}
	return nil, err
}

// unless drops the result of a refused mutation, since it may be a row that was rolled back.
func unless[T any](refusals []*fault.Refusal, result *T) *T {
	if refusals != nil {
		return nil
	}
	return result
}

func viewer(ctx context.Context) *model.Viewer {
	if by := actor.From(ctx); !by.IsGuest() {
		return &model.Viewer{Actor: by}
	}
	return nil
}

func ordered(row *ent.Order, err error) (*model.Order, []*fault.Refusal, error) {
	refusals, err := refused(err)
	return model.Orders(row)[0], refusals, err
}

func (r *Resolver) click(ctx context.Context, id string, action like.Action) (*model.Blog, []*fault.Refusal, error) {
	outcome, err := r.app.Likes.Click(ctx, actor.From(ctx), r.app.IDs.Decode(ident.Blog, id), action)
	if refusals, err := refused(err); refusals != nil || err != nil {
		return nil, refusals, err
	}
	blog := model.Blogs(outcome.Blog)[0]
	blog.Clicked = &outcome.Liked
	return blog, nil, nil
}

func (r *Resolver) changeFollows(ctx context.Context, ids []string, apply func(context.Context, actor.Actor, []int64) error,
) (*model.FollowUsersPayload, error) {
	userIDs := slice.Map(ids, func(id string) int64 { return r.app.IDs.Decode(ident.User, id) })
	if refusals, err := refused(apply(ctx, actor.From(ctx), userIDs)); refusals != nil || err != nil {
		return &model.FollowUsersPayload{UserErrors: refusals}, err
	}
	users, err := r.profiles(ctx, lo.Uniq(userIDs))
	return &model.FollowUsersPayload{Users: users, Viewer: viewer(ctx)}, err
}

// stream turns a feature's events into the channel that gqlgen wants.
func stream[E, T any](ctx context.Context, events iter.Seq[E], shape func(E) *T) <-chan *T {
	shaped := make(chan *T)
	go func() {
		defer close(shaped)
		for event := range events {
			select {
			case shaped <- shape(event):
			case <-ctx.Done():
				return
			}
		}
	}()
	return shaped
}
