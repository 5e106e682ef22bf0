// Package demo fills an empty database with a small town, through the features
// as its people would.
package demo

import (
	"context"
	"strings"
	"time"

	"github.com/tandian/tandian/graph"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/staff"
	"github.com/tandian/tandian/internal/voucher"
)

type builder struct {
	graph.Features

	shops  []int64
	people []actor.Actor
}

// Fill does nothing if there is any user or shop type.
func Fill(ctx context.Context, db *store.DB, features graph.Features) error {
	used, err := store.SelectOne[bool](ctx, db, `SELECT EXISTS (SELECT 1 FROM users) OR EXISTS (SELECT 1 FROM shop_types)`)
	if err != nil || used {
		return err
	}
	b := &builder{Features: features}
	for _, step := range []func(context.Context) error{b.openShops, b.offerVouchers, b.signUp, b.hire, b.follow, b.publish} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) openShops(ctx context.Context) error {
	types := map[string]int64{}
	for _, p := range places {
		if types[p.kind] == 0 {
			row, err := b.Shops.CreateType(ctx, actor.Operator, shop.NewType{Name: p.kind})
			if err != nil {
				return err
			}
			types[p.kind] = row.ID
		}
		row, err := b.Shops.Create(ctx, actor.Operator, shop.Change{
			Name: input.To(p.name), TypeID: input.To(types[p.kind]), Location: input.To(geo.Location{Latitude: p.latitude, Longitude: p.longitude}),
			Area: input.To(p.area), Address: input.To(p.address), OpenHours: input.To(p.hours), AveragePrice: input.To(100 * p.yuan),
			Tags: input.To(strings.Split(p.tags, ",")),
		})
		if err != nil {
			return err
		}
		b.shops = append(b.shops, row.ID)
	}
	return nil
}

// offerVouchers gives every shop a sale, so the playground's tour finds one
// whichever shop is rated best.
func (b *builder) offerVouchers(ctx context.Context) error {
	sale := &voucher.NewSale{Stock: 100, BeginsAt: time.Now().Add(-time.Hour), EndsAt: time.Now().AddDate(10, 0, 0)}
	for _, id := range b.shops {
		for _, offer := range []voucher.NewVoucher{
			{ShopID: id, Title: "50 to spend, for 45", Rules: new("Any day. No change given."), Price: 4500, FaceValue: 5000},
			{ShopID: id, Title: "Flash sale: 100 to spend, for 60", Rules: new("One per person."), Price: 6000, FaceValue: 10000, Sale: sale},
		} {
			if _, err := b.Vouchers.Create(ctx, actor.Operator, offer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *builder) signUp(ctx context.Context) error {
	for _, person := range people {
		_, user, err := b.Accounts.StartSession(ctx, person.Phone)
		if err != nil {
			return err
		}
		b.people = append(b.people, user)
		profile := account.ProfileChange{Nickname: input.To(person.Nickname), Bio: input.To(person.bio)}
		if err := b.Accounts.UpdateProfile(ctx, user, profile); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) hire(ctx context.Context) error {
	for _, id := range b.shops {
		for _, role := range []staff.Role{staff.Manager, staff.Cashier} {
			if err := b.Staff.Set(ctx, actor.Operator, id, people[employees[role]].Phone, &role); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *builder) follow(ctx context.Context) error {
	for follower, followees := range follows {
		ids := slice.Map(followees, func(n int) int64 { return b.people[n].UserID })
		if err := b.Follows.Follow(ctx, b.people[follower], ids); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) publish(ctx context.Context) error {
	for _, p := range posts {
		draft := blog.Change{Title: input.To(p.title), Content: input.To(p.content), Rating: input.To(p.rating)}
		draft.ShopID = input.To(b.shops[p.place])
		row, err := b.Blogs.Publish(ctx, b.people[p.author], draft, nil)
		if err != nil {
			return err
		}
		for _, liker := range p.likers {
			if _, err := b.Likes.Click(ctx, b.people[liker], row.ID, like.Like); err != nil {
				return err
			}
		}
	}
	return nil
}
