package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// load fills empty tables and hmdp's keys. It leaves any other data alone, and refuses it.
func (h *hmdp) load(ctx context.Context, d *dataset) error {
	users, err := h.count(ctx, `SELECT count(*) FROM tb_user`)
	if err != nil {
		return err
	}
	loaded, err := h.count(ctx, `SELECT count(*) FROM tb_user WHERE nick_name LIKE 'diner\_%'`)
	if users == 0 {
		err = errors.Join(err, h.loadTables(ctx, d))
	} else if users != d.users || loaded != users {
		return fmt.Errorf("the tables of %s hold other data; empty them", h.name)
	}
	if err != nil {
		return err
	}
	return h.loadKeys(ctx, d)
}

func (h *hmdp) loadTables(ctx context.Context, d *dataset) error {
	followers, followees := pairs(d.follows)
	return errors.Join(
		h.insert(ctx, "tb_user (id, phone, nick_name, icon)", d.users, func(i int) []any {
			return []any{rowOf(i), phone(i), nickname(i), photo("avatar", i)}
		}),
		h.insert(ctx, "tb_shop (id, name, type_id, images, area, address, x, y, avg_price, sold, comments, score, open_hours)", d.shops, func(i int) []any {
			latitude, longitude := place(i)
			return []any{rowOf(i), shopName(i), 1, strings.Join(photos("shop", i), ","), "西湖", address(i), longitude, latitude, 80, 0, 0, 0, "10:00-22:00"}
		}),
		h.insert(ctx, "tb_blog (id, shop_id, user_id, title, images, content, liked, comments)", len(d.authors), func(i int) []any {
			return []any{rowOf(i), rowOf(i % d.shops), rowOf(d.authors[i]), title(i), strings.Join(photos("blog", i), ","), blogText, d.likeCounts[i], 0}
		}),
		h.insert(ctx, "tb_follow (user_id, follow_user_id)", len(followers), func(i int) []any { return []any{followers[i], followees[i]} }))
}

func (h *hmdp) insert(ctx context.Context, into string, count int, row func(i int) []any) error {
	placeholders := ",(" + strings.Repeat(",?", len(row(0)))[1:] + ")"
	for chunk := range slices.Chunk(upTo(count), 1000) {
		var values []any
		for _, i := range chunk {
			values = append(values, row(i)...)
		}
		if _, err := h.db.ExecContext(ctx, "INSERT INTO "+into+" VALUES "+strings.Repeat(placeholders, len(chunk))[1:], values...); err != nil {
			return err
		}
	}
	return nil
}

// loadKeys writes what hmdp keeps only in Redis: sessions, likers and inboxes.
func (h *hmdp) loadKeys(ctx context.Context, d *dataset) error {
	yesterday := time.Now().Add(-24 * time.Hour).UnixMilli()
	for user := range d.users {
		pipe := h.redis.Pipeline()
		pipe.HSet(ctx, "login:token:"+hmdpToken(user), "id", rowOf(user), "nickName", nickname(user), "icon", photo("avatar", user))
		for _, blog := range d.likes[user] {
			pipe.ZAdd(ctx, fmt.Sprint("blog:liked:", rowOf(blog)), redis.Z{Score: float64(yesterday), Member: rowOf(user)})
		}
		var inbox []redis.Z
		for _, blog := range d.feedOf(user) {
			inbox = append(inbox, redis.Z{Score: float64(yesterday + int64(blog)), Member: rowOf(blog)})
		}
		pipe.ZAdd(ctx, fmt.Sprint("feed:", rowOf(user)), inbox...)
		if _, err := pipe.Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}
