package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
)

// target is a server's way of asking for the same things.
type target interface {
	server() server
	dialect() dialect

	shop(user, shop int) []byte
	viewer(user int) []byte
	hot(user int) []byte
	feed(user int) []byte
	toggleLike(user, blog int) []byte
	// openSale returns the request to buy in a new sale, and a query for its stored orders.
	openSale(ctx context.Context, stock int) (buy func(user int) []byte, stored func() (int, error), err error)
	storedLikes(ctx context.Context, blog int) (int, error)
}

// dialect is the text that marks each outcome in an answer.
type dialect struct{ accepted, liked, soldOut []byte }

// work is a row of the table.
type work struct {
	name string
	// warm touches every user or shop once, untimed.
	warm, pass func(ctx context.Context, t target, d *dataset) (pass, error)
}

const (
	crowd        = 10_000
	shopsAsGuest = "Shop by ID"
)

var works = []work{
	{shopsAsGuest, readShops(false), readShops(false)},
	{"Shop by ID, signed in", readShops(true), readShops(true)},
	{"Hot page", readHot, readHot},
	{"Feed page", readFeeds, readFeeds},
	{"Likes on one blog", showUp, toggleLikes},
	{"Flash sale", showUp, sell(10)},
	{"Orders committed", showUp, sell(1)},
}

func (w work) run(ctx context.Context, o options, results *table, t target, d *dataset) error {
	warm, err := w.warm(ctx, t, d)
	if err != nil {
		return err
	}
	ours, isOurs := t.(*tandian)
	if !isOurs && !strings.HasPrefix(w.name, shopsAsGuest) { // hmdp caches nothing for a user
		warm.count = min(warm.count, 1000)
	}
	if _, err := drive(ctx, t.server(), warm, time.Hour); err != nil {
		return err
	}
	if isOurs {
		defer ours.profile(ctx, o, w.name)()
	}
	return results.measure(ctx, w.name, t.server(), o.duration, func() (pass, error) { return w.pass(ctx, t, d) })
}

// scattered visits each of count rows once in every count steps, in no useful order.
func scattered(i, count int) int { return i * 7_919 % count }

func expect(answer []byte, text string) error {
	if !bytes.Contains(answer, []byte(text)) {
		return fmt.Errorf("no %s", text)
	}
	return nil
}

func readShops(signedIn bool) func(context.Context, target, *dataset) (pass, error) {
	return func(_ context.Context, t target, d *dataset) (pass, error) {
		return pass{count: d.shops, step: func(i int, send sender) error {
			user, shop := guest, scattered(i, d.shops)
			if signedIn {
				user = i % d.users
			}
			return expect(send(t.shop(user, shop)), `"`+address(shop)+`"`)
		}}, nil
	}
}

func showUp(_ context.Context, t target, d *dataset) (pass, error) {
	return pass{count: d.users, step: func(user int, send sender) error { return expect(send(t.viewer(user)), `"`+nickname(user)+`"`) }}, nil
}

func readHot(_ context.Context, t target, d *dataset) (pass, error) {
	return readPages(t, d, t.hot, func(int) []int { return d.hot }), nil
}

func readFeeds(_ context.Context, t target, d *dataset) (pass, error) {
	return readPages(t, d, t.feed, func(user int) []int { return d.feeds[user] }), nil
}

// readPages checks each blog's place, author and like. In every answer those follow its title.
func readPages(t target, d *dataset, request func(user int) []byte, pageOf func(user int) []int) pass {
	liked := t.dialect().liked
	return pass{count: d.users, step: func(i int, send sender) error {
		user := scattered(i, d.users)
		parts := bytes.Split(send(request(user)), []byte(`"title":"`))[1:]
		if len(parts) != pageSize {
			return fmt.Errorf("%d blogs", len(parts))
		}
		for place, blog := range pageOf(user) {
			switch part := parts[place]; {
			case !bytes.HasPrefix(part, []byte(title(blog)+`"`)):
				return fmt.Errorf("blog %d is not in place %d", blog, place)
			case expect(part, nickname(d.authors[blog])+`"`) != nil || bytes.Contains(part, liked) != d.isLiked(user, blog):
				return fmt.Errorf("the wrong author or like in place %d", place)
			}
		}
		return nil
	}}
}

// turn moves the crowd on, so that a larger data set has more people taking part.
var turn int

func nextCrowd(d *dataset) (size int, member func(i int) int) {
	size, first := min(crowd, d.users), turn
	turn += size
	return size, func(i int) int { return scattered(first+i, d.users) }
}

// toggleLikes has a crowd like the viral blog, and in the next pass take it back.
func toggleLikes(ctx context.Context, t target, d *dataset) (pass, error) {
	size, member := nextCrowd(d)
	accepted := string(t.dialect().accepted)
	toggles := func(want int, then *pass) *pass {
		return &pass{
			count: size, then: then,
			step: func(i int, send sender) error { return expect(send(t.toggleLike(member(i), d.viral)), accepted) },
			verify: func() error {
				stored, err := t.storedLikes(ctx, d.viral)
				return errors.Join(err, same("likes", stored, want))
			},
		}
	}
	return *toggles(size, toggles(0, nil)), nil
}

// sell has a crowd race for one voucher in every buyersEach. With ample stock
// the clock runs until every order is stored; otherwise until the last answer.
func sell(buyersEach int) func(context.Context, target, *dataset) (pass, error) {
	return func(ctx context.Context, t target, d *dataset) (pass, error) {
		size, member := nextCrowd(d)
		stock, words := size/buyersEach, t.dialect()
		buy, stored, err := t.openSale(ctx, stock)
		var winners atomic.Int64
		awaitOrders := func() error {
			for giveUp := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
				if orders, err := stored(); err != nil || orders >= stock || time.Now().After(giveUp) {
					return errors.Join(err, same("orders", orders, stock), same("winners", int(winners.Load()), stock))
				}
			}
		}
		p := pass{count: size, verify: awaitOrders, verifyIsTimed: buyersEach == 1}
		p.step = func(i int, send sender) error {
			answer := send(buy(member(i)))
			if bytes.Contains(answer, words.accepted) {
				winners.Add(1)
				return nil
			}
			return expect(answer, string(words.soldOut))
		}
		return p, err
	}
}

func same(what string, got, want int) error {
	if got != want {
		return fmt.Errorf("%d %s, not %d", got, what, want)
	}
	return nil
}
