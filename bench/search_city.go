package main

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// cityShopName names the shops that are added for searching. Each has a word that few others have, since a small
// vocabulary would make typos too cheap.
func cityShopName(shop int) string { return shopName(shop) + " " + proprietor(shop) }

// proprietor is one of 614,125 words of six letters.
func proprietor(shop int) string {
	const consonants, vowels = "bcdfghjklmnprstvz", "aeiou"
	random, word := rand.New(rand.NewPCG(uint64(shop), 4)), make([]byte, 0, 6)
	for range 3 {
		word = append(word, consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))])
	}
	return string(word)
}

// cityHours gives several hundred schedules, so that at any time some shops are open and some are not.
func cityHours(shop int) string {
	opens, length := shop%23, 4+shop%11
	closedOn := []string{"Mo", "Tu", "Su"}[shop%3]
	return fmt.Sprintf("%02d:30-%02d:00; %s off", opens, (opens+length)%24, closedOn)
}

// growCity adds shops with ratings, prices, tags and hours. It writes SQL behind the server's back, which is several
// times quicker than an import, so the server must be restarted afterwards.
func (t *tandian) growCity(ctx context.Context, from, to int) error {
	const batch = 20_000
	for ; from < to; from += batch {
		shops := slice.Map(upTo(min(batch, to-from)), func(i int) int { return from + i })
		points := slice.Map(shops, func(shop int) string {
			latitude, longitude := place(shop)
			return fmt.Sprintf("(%v,%v)", latitude, longitude)
		})
		err := t.stores.DB.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
			_, err := tx.Exec(ctx, `
				INSERT INTO shops (name, type_id, latitude, longitude, strip, open_hours, image_urls,
					address, area, tags, average_price, rating_count, rating_tenths, rating_rank)
				SELECT s.name, t.id, at[0], at[1], floor(at[0] * 100), hours, images::jsonb,
					n || ' Lake Road', 'Ward ' || n % 199, jsonb_build_array('style ' || n % 997), 100 * (20 + n % 181),
					1 + n % 97, (1 + n % 97) * (10 + n % 41), 100000 * (10 + n % 41)
				FROM unnest($1::bigint[], $2::text[], $3::text[], $4::point[], $5::text[], $6::text[])
					AS s(n, name, dish, at, hours, images)
				JOIN shop_types t ON t.name = s.dish`,
				slice.Map(shops, rowOf), slice.Map(shops, cityShopName), slice.Map(shops, dish), points,
				slice.Map(shops, cityHours), slice.Map(shops, photosAsJSON))
			return err
		})
		if err != nil {
			return fmt.Errorf("adding shops: %w", err)
		}
	}
	return t.tidy(ctx)
}
