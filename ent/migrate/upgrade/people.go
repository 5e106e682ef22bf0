package upgrade

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/base32"
	"fmt"
	"time"
)

// linkSuccessors leads from each deleted account to the newest one of its phone.
func linkSuccessors(ctx context.Context, tx *sql.Tx) error {
	type user struct {
		id                 int64
		phone, formerPhone string
		secret             []byte
	}
	users, err := collect(ctx, tx, func(u *user) []any { return []any{&u.id, &u.phone, &u.formerPhone, &u.secret} }, `
		SELECT users.id, phone, COALESCE(former_phone, ''), secret FROM users, sites
		WHERE users.id >= (SELECT min(id) FROM users WHERE former_phone IS NOT NULL) ORDER BY users.id`)
	if err != nil {
		return err
	}
	deleted := map[string]bool{}
	for _, u := range users {
		digest := u.formerPhone
		if digest == "" {
			mac := hmac.New(sha256.New, u.secret)
			mac.Write([]byte("phone:" + u.phone))
			digest = base32.StdEncoding.EncodeToString(mac.Sum(nil))[:32]
		}
		if deleted[digest] {
			if err := exec(ctx, tx, `UPDATE users SET successor_id = $1 WHERE former_phone = $2 AND id < $1`, u.id, digest); err != nil {
				return err
			}
		}
		if u.formerPhone != "" {
			deleted[digest] = true
		}
	}
	return nil
}

// awaitSuspensionEnds queues the end of each running suspension, at which its user's votes count again.
func awaitSuspensionEnds(ctx context.Context, tx *sql.Tx) error {
	type suspension struct {
		userID int64
		until  time.Time
	}
	running, err := collect(ctx, tx, func(s *suspension) []any { return []any{&s.userID, &s.until} },
		`SELECT id, suspended_until FROM users WHERE suspended_until > $1`, time.Now())
	if err != nil {
		return err
	}
	for _, s := range running {
		err := exec(ctx, tx, `INSERT INTO events (consumer, items, occurred_at, due_at) VALUES ('end suspensions', $1, $2, $2)`,
			fmt.Sprintf(`[{"UserID":%d}]`, s.userID), s.until.UnixMicro())
		if err != nil {
			return err
		}
	}
	return nil
}

// countVotes stores each person's vote, and rates the shops again without staff and those who are suspended or deleted.
func countVotes(ctx context.Context, tx *sql.Tx) error {
	for _, statement := range []string{
		`INSERT INTO votes (shop_id, user_id, stars)
		SELECT shop_id, author_id, rating FROM blogs b WHERE rating IS NOT NULL AND score = (
			SELECT max(score) FROM blogs WHERE shop_id = b.shop_id AND author_id = b.author_id AND rating IS NOT NULL)`,
		`INSERT INTO votes (shop_id, user_id, has_worked) SELECT shop_id, user_id, true FROM staff_members WHERE true
		ON CONFLICT (user_id, shop_id) DO UPDATE SET has_worked = true`,
	} {
		if err := exec(ctx, tx, statement); err != nil {
			return err
		}
	}
	err := exec(ctx, tx, `UPDATE votes SET counted = stars WHERE NOT has_worked
		AND user_id NOT IN (SELECT id FROM users WHERE deleted_at IS NOT NULL OR suspended_until > $1)`, time.Now())
	if err != nil {
		return err
	}
	return exec(ctx, tx, `
		UPDATE shops SET rating_count = base_rating_count + people, rating_tenths = base_rating_tenths + tenths,
			rating_rank = COALESCE((base_rating_tenths + tenths) * 100000 / NULLIF(base_rating_count + people, 0), 0),
			votes_of_1 = ones, votes_of_2 = twos, votes_of_3 = threes, votes_of_4 = fours, votes_of_5 = fives
		FROM (
			SELECT shop_id, count(*) FILTER (WHERE counted > 0) AS people, CAST(10 * sum(counted) AS bigint) AS tenths,
				count(*) FILTER (WHERE counted = 1) AS ones, count(*) FILTER (WHERE counted = 2) AS twos,
				count(*) FILTER (WHERE counted = 3) AS threes, count(*) FILTER (WHERE counted = 4) AS fours,
				count(*) FILTER (WHERE counted = 5) AS fives
			FROM votes GROUP BY shop_id
		) totals WHERE shop_id = shops.id`)
}
