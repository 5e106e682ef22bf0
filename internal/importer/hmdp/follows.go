package hmdp

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entfollow "github.com/tandian/tandian/ent/follow"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

func (r *run) importFollows(ctx context.Context) error {
	blocks, err := r.DB.Ent().Block.Query().All(ctx)
	if err != nil {
		return err
	}
	blocked := lo.SliceToMap(blocks, func(b *ent.Block) ([2]int64, bool) { return [2]int64{b.BlockerID, b.BlockedID}, true })
	present, err := r.presentFollows(ctx)
	if err != nil {
		return err
	}
	return table[*ent.Follow]{
		from: "tb_follow", as: "follows",
		convert: func(_ *outbox.Tx, rec *record) *ent.Follow {
			follower, followee := rec.reference("user_id", r.users), rec.reference("follow_user_id", r.users)
			if follower == followee {
				rec.refuse("nobody can follow themselves")
			}
			rec.mark = followMark(follower, followee)
			if r.marks.has(rec.mark) {
				rec.fail(errPresent)
			}
			if !present[[2]int64{follower, followee}] {
				rec.refuseIfUnmarked(follower, followee)
			}
			if blocked[[2]int64{follower, followee}] || blocked[[2]int64{followee, follower}] {
				rec.refuse("one of the two has blocked the other")
			}
			return &ent.Follow{FollowerID: follower, FolloweeID: followee, FollowedAt: rec.created().UnixMicro()}
		},
		save: saveFollows,
	}.load(ctx, r)
}

// presentFollows returns the follows of the dump's people, by follower and followee.
func (r *run) presentFollows(ctx context.Context) (map[[2]int64]bool, error) {
	rows, err := r.DB.Ent().Follow.Query().Where(store.In(entfollow.FieldFollowerID, lo.Values(r.users))).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the site's follows: %w", err)
	}
	return lo.SliceToMap(rows, func(f *ent.Follow) ([2]int64, bool) { return [2]int64{f.FollowerID, f.FolloweeID}, true }), nil
}

func saveFollows(ctx context.Context, tx *outbox.Tx, follows []*ent.Follow) (added int, err error) {
	var followers, people []int64
	var rows []*ent.FollowCreate
	for _, f := range follows {
		followers = append(followers, f.FollowerID)
		people = append(people, f.FollowerID, f.FolloweeID)
		rows = append(rows,
			tx.Ent().Follow.Create().SetFollowerID(f.FollowerID).SetFolloweeID(f.FolloweeID).SetFollowedAt(f.FollowedAt))
	}
	// The lock keeps a running server from changing the counts while they are taken again.
	if _, err := tx.Ent().User.Query().Where(store.In(entuser.FieldID, people), store.Locked).IDs(ctx); err != nil {
		return 0, err
	}
	theirFollows := tx.Ent().Follow.Query().Where(store.In(entfollow.FieldFollowerID, followers))
	before, err := theirFollows.Clone().Count(ctx)
	if err != nil {
		return 0, err
	}
	err = tx.Ent().Follow.CreateBulk(rows...).
		OnConflictColumns(entfollow.FieldFollowerID, entfollow.FieldFolloweeID).DoNothing().Exec(ctx)
	if err != nil {
		return 0, err
	}
	after, err := theirFollows.Count(ctx)
	if err != nil {
		return 0, err
	}
	_, err = tx.Exec(ctx, `
		UPDATE users SET follower_count = (SELECT count(*) FROM follows WHERE followee_id = users.id),
			following_count = (SELECT count(*) FROM follows WHERE follower_id = users.id)
		WHERE id = ANY($1)`, people)
	return after - before, err
}
