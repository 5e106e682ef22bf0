package hmdp

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// importUsers knows a person by phone, and leaves an existing account as it is.
func (r *run) importUsers(ctx context.Context) error {
	r.users = ids{}
	type person struct {
		old   int64
		phone string
		row   *ent.UserCreate
	}
	profiles := r.byKey("tb_user_info", "user_id", "tb_user")
	return table[person]{
		from: "tb_user", as: "users",
		convert: func(tx *outbox.Tx, rec *record) person {
			rec.require("id")
			phone, err := account.ParsePhone(rec.Text("phone"), r.PhoneRegion)
			rec.fail(err)
			row := tx.Ent().User.Create().SetPhone(phone).SetCreatedAt(rec.created()).
				SetNickname(cmp.Or(rec.text("nick_name"), account.NewNickname())).SetNillableAvatarURL(rec.image("icon"))
			if found, ok := profiles[rec.id]; ok {
				profile := record{Row: found}
				row.SetNillableCity(optional(profile.text("city"))).SetNillableBio(optional(profile.text("introduce")))
			}
			return person{rec.id, phone, row}
		},
		save: func(ctx context.Context, tx *outbox.Tx, people []person) (added int, err error) {
			phones := slice.Map(people, func(p person) string { return p.phone })
			accounts := tx.Ent().User.Query().Where(store.In(entuser.FieldPhone, phones))
			before, err := accounts.Clone().Count(ctx)
			if err != nil {
				return 0, err
			}
			rows := slice.Map(people, func(p person) *ent.UserCreate { return p.row })
			if err := tx.Ent().User.CreateBulk(rows...).OnConflictColumns(entuser.FieldPhone).DoNothing().Exec(ctx); err != nil {
				return 0, err
			}
			stored, err := accounts.All(ctx)
			if err != nil {
				return 0, err
			}
			byPhone := lo.KeyBy(stored, func(row *ent.User) string { return row.Phone })
			for _, p := range people {
				r.users[p.old] = byPhone[p.phone].ID
			}
			return len(stored) - before, nil
		},
	}.load(ctx, r)
}

func (r *run) importFollows(ctx context.Context) error {
	type follow struct{ from, to, at int64 }
	return table[follow]{
		from: "tb_follow", as: "follows",
		convert: func(_ *outbox.Tx, rec *record) follow {
			f := follow{rec.reference("user_id", r.users), rec.reference("follow_user_id", r.users), rec.created().UnixMicro()}
			if f.from == f.to {
				rec.refuse("nobody can follow themselves")
			}
			return f
		},
		save: func(ctx context.Context, tx *outbox.Tx, follows []follow) (int, error) {
			from, to := slice.Map(follows, func(f follow) int64 { return f.from }), slice.Map(follows, func(f follow) int64 { return f.to })
			people := slices.Concat(from, to)
			if err := lock(ctx, tx, "users", people); err != nil {
				return 0, err
			}
			added, err := tx.Exec(ctx, `
				INSERT INTO follows (follower_id, followee_id, followed_at)
				SELECT a, b, c FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS f(a, b, c) WHERE true ON CONFLICT DO NOTHING`,
				from, to, slice.Map(follows, func(f follow) int64 { return f.at }))
			if err != nil {
				return 0, err
			}
			_, err = tx.Exec(ctx, `
				UPDATE users SET follower_count = (SELECT count(*) FROM follows WHERE followee_id = users.id),
					following_count = (SELECT count(*) FROM follows WHERE follower_id = users.id) WHERE id = ANY($1)`, people)
			return int(added), err
		},
	}.load(ctx, r)
}

// lock keeps a running server from changing the counters of rows that are being recounted.
func lock(ctx context.Context, tx *outbox.Tx, table string, rows []int64) error {
	_, err := store.Select[int64](ctx, tx, `SELECT id FROM `+table+` WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE`, rows)
	return err
}
