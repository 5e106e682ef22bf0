package hmdp

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/importer/mysqldump"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// importUsers matches people by phone, and leaves an existing account as it is.
func (r *run) importUsers(ctx context.Context) error {
	r.users = idMap{}
	type person struct {
		old   int64
		phone string
		row   *ent.UserCreate
	}
	deleted, err := r.deletedPhones(ctx)
	if err != nil {
		return err
	}
	profiles := r.byParent("tb_user_info", "user_id", "tb_user")
	return table[person]{
		from: "tb_user", as: "users",
		convert: func(tx *outbox.Tx, rec *record) person {
			rec.require("id")
			phone, err := account.ParsePhone(rec.Text("phone"), r.PhoneRegion)
			rec.fail(err)
			if lo.HasKey(deleted, phone) {
				rec.refuse("its owner has deleted the account")
			}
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

// deletedPhones returns the dump's phones whose owners have deleted their accounts since an earlier run.
func (r *run) deletedPhones(ctx context.Context) (map[string]struct{}, error) {
	phones := lo.FilterMap(r.tables["tb_user"], func(row mysqldump.Row, _ int) (string, bool) {
		phone, err := account.ParsePhone(row.Text("phone"), r.PhoneRegion)
		return phone, err == nil // a bad one is reported with its row
	})
	deleted, err := r.Accounts.DeletedAmong(ctx, phones)
	return lo.Keyify(deleted), err
}
