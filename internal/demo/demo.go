// Package demo fills an empty database with a small town, through the features as its people would.
package demo

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/graph"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/moderation"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

type builder struct {
	graph.Features
	writer *outbox.Writer
	// random has a fixed seed, so that every town is the same.
	random *rand.Rand

	places []place
	people []actor.Actor
	blogs  []*ent.Blog
	// offers are the vouchers that have no stock.
	offers []*ent.Voucher
}

// Fill does nothing if there is any user or shop type.
func Fill(ctx context.Context, on feature.Platform, features graph.Features) error {
	used, err := store.SelectOne[bool](ctx, on.DB, `SELECT EXISTS (SELECT 1 FROM users) OR EXISTS (SELECT 1 FROM shop_types)`)
	if err != nil || used {
		return err
	}
	b := &builder{Features: features, writer: on.Writer, random: rand.New(rand.NewPCG(1, 1))}
	// The blogs come before anything else that moves the feed's clock, since they are dated earlier.
	for _, step := range []func(context.Context) error{
		b.signUp, b.openShops, b.publish, b.hire, b.follow, b.react, b.offerVouchers, b.trade, b.makeWork,
	} {
		if err := step(ctx); err != nil {
			return err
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

func (b *builder) openShops(ctx context.Context) error {
	for i := range trades {
		t := &trades[i]
		kind, err := b.Shops.CreateType(ctx, actor.Operator, shop.NewType{Name: t.kind})
		if err != nil {
			return err
		}
		for _, entry := range t.shops {
			details := t.describe(entry, len(b.places), b.random)
			details.TypeID = input.To(kind.ID)
			row, err := b.Shops.Create(ctx, actor.Operator, details)
			if err != nil {
				return err
			}
			b.places = append(b.places, place{t, row.ID})
		}
	}
	return nil
}

func (b *builder) hire(ctx context.Context) error {
	for role, n := range employees {
		if err := b.Staff.Set(ctx, actor.Operator, b.places[0].id, people[n].Phone, &role); err != nil {
			return err
		}
	}
	for role, n := range team {
		if _, err := b.Accounts.SetRoles(ctx, actor.Operator, b.people[n].UserID, []account.Role{role}); err != nil {
			return err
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

// makeWork leaves something in each of the team's queues.
func (b *builder) makeWork(ctx context.Context) error {
	advert, err := b.Blogs.AddComment(ctx, b.people[spammer], blog.NewComment{BlogID: b.blogs[0].ID, Content: "Cheap watches! Message me for a price list."}, nil)
	if err != nil {
		return err
	}
	reported := b.Moderation.Report(ctx, b.people[2], moderation.Subject{Kind: ident.Comment, ID: advert.ID}, "SPAM", new("An advert under a review."))
	original, err := page.Loader[ent.Shop](b.Shops.Read).One(ctx, actor.Operator, b.places[1].id)
	if err := cmp.Or(reported, err); err != nil {
		return err
	}
	nextDoor := input.To(geo.Location{Latitude: original.Latitude + 0.0002, Longitude: original.Longitude})
	_, doubled := b.Shops.Create(ctx, actor.Operator, shop.Change{Name: input.To("One Long Strand"), TypeID: input.To(original.TypeID), Location: nextDoor})
	_, corrected := b.Requests.SuggestEdit(ctx, b.people[3], b.places[2].id,
		shop.Change{OpenHours: input.To("Mo-Su 06:30-23:30")}, new("The sign on the door has changed."))
	_, suggested := b.Requests.Suggest(ctx, b.people[14], shop.Change{
		Name: input.To("桥洞馄饨 Archway Wontons"), TypeID: input.To(original.TypeID), Location: input.To(geo.Location{Latitude: 30.3211, Longitude: 120.1402}),
	}, new("上个月新开的。"))
	_, claimed := b.Requests.Claim(ctx, b.people[13], b.places[3].id, "My family runs it. Ring the shop and ask for me.")
	return cmp.Or(doubled, corrected, suggested, claimed)
}
