package main

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

const sessionSecret = "bench"

// load writes the data set into an empty database, whose rows then count from 1.
func (t *tandian) load(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	d, yesterday := t.data, time.Now().Add(-24*time.Hour).UnixMicro()
	users, blogs := upTo(d.users), upTo(len(d.authors))
	if err := t.addShops(ctx, 0, d.shops); err != nil {
		return err
	}
	spacing, words := int64(1), func(int) string { return "" }
	if d.varied {
		spacing, words = (365*24*time.Hour).Microseconds()/int64(len(blogs)), wordsOf
	}
	followers, followees := pairs(d.follows)
	likers, liked := pairs(d.likes)
	blockers, blocked := pairs(d.blocks)

	err := t.stores.Writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) (err error) {
		exec := func(statement string, args ...any) {
			if err == nil {
				_, err = tx.Exec(ctx, statement, args...)
			}
		}
		exec(`INSERT INTO users (phone, nickname, avatar_url, created_at, follower_count, following_count)
			SELECT '+86' || p, n, a, now(), ers, ing FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::bigint[]) AS u(p, n, a, ers, ing)`,
			slice.Map(users, phone), slice.Map(users, nickname), slice.Map(users, func(user int) string { return photo("avatar", user) }),
			occurrences(followees, d.users), occurrences(followers, d.users))
		exec(`INSERT INTO sessions (user_id, token_hash, expires_at) SELECT id, sha256($1), now() + interval '184 hours' FROM users ORDER BY id`,
			sessionSecret)
		exec(`INSERT INTO follows (follower_id, followee_id, followed_at) SELECT a, b, $3 FROM unnest($1::bigint[], $2::bigint[]) AS u(a, b)`,
			followers, followees, yesterday)
		exec(`INSERT INTO blogs (author_id, title, image_urls, like_count, content, shop_id, score)
			SELECT a, t, i::jsonb, l, $5 || w, (n - 1) % $6 + 1, $7 + (n - $8) * $9
			FROM unnest($1::bigint[], $2::text[], $3::text[], $4::bigint[], $10::text[]) WITH ORDINALITY AS u(a, t, i, l, w, n)`,
			slice.Map(d.authors, rowOf), slice.Map(blogs, title), slice.Map(blogs, photosAsJSON), occurrences(liked, len(blogs)),
			blogText, d.shops, yesterday, len(blogs), spacing, slice.Map(blogs, words))
		exec(`INSERT INTO likes (user_id, blog_id, liked_at) SELECT a, b, $3 + a FROM unnest($1::bigint[], $2::bigint[]) AS u(a, b)`, likers, liked, yesterday)
		exec(`INSERT INTO blocks (blocker_id, blocked_id, blocked_at) SELECT a, b, $3 FROM unnest($1::bigint[], $2::bigint[]) AS u(a, b)`,
			blockers, blocked, yesterday)
		if err == nil {
			_, err = t.stores.Feed.Tick(ctx, tx)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := t.stores.Discover.Fill(ctx); err != nil {
		return err
	}
	return t.tidy(ctx)
}

// tidy does now what PostgreSQL would otherwise do during a run.
func (t *tandian) tidy(ctx context.Context) error {
	for _, statement := range []string{"VACUUM ANALYZE", "CHECKPOINT"} {
		if _, err := store.Select[int](ctx, t.stores.DB, statement); err != nil {
			return err
		}
	}
	return nil
}

func (t *tandian) addShops(ctx context.Context, from, to int) error {
	for ; from < to; from += 500 {
		records := slice.Map(upTo(min(500, to-from)), func(i int) shop.Record {
			i += from
			latitude, longitude := place(i)
			record := shop.Record{SourceKey: address(i), TypeName: dish(i), Change: shop.Change{
				Name: input.To(shopName(i)), Location: input.To(geo.Location{Latitude: latitude, Longitude: longitude}),
				ImageURLs: input.To(photos("shop", i)), Area: input.To("西湖"), Address: input.To(address(i)),
				OpenHours: input.To("10:00-22:00"), AveragePrice: input.To(8000),
			}}
			if t.data.varied {
				record.Area, record.Tags = input.To(fmt.Sprint("Ward ", i%199)), input.To([]string{styleOf(i), fmt.Sprint("mood ", i%7)})
				record.OpenHours, record.AveragePrice = input.To(cityHours(i)), input.To(100*(20+i%181))
			}
			return record
		})
		if _, err := t.stores.Shops.Import(ctx, records, false); err != nil {
			return err
		}
	}
	return nil
}

func rowOf(index int) int64 { return int64(index + 1) }

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// pairs flattens each owner's list into two columns of rows.
func pairs(lists [][]int) (owners, items []int64) {
	for owner, list := range lists {
		for _, item := range list {
			owners, items = append(owners, rowOf(owner)), append(items, rowOf(item))
		}
	}
	return owners, items
}

func occurrences(rows []int64, count int) []int64 {
	counts := make([]int64, count)
	for _, row := range rows {
		counts[row-1]++
	}
	return counts
}

func photosAsJSON(blog int) string {
	text, _ := json.Marshal(photos("blog", blog)) // strings always marshal
	return string(text)
}
