package account

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// deletedNickname is what an order shows of a buyer who has left.
const deletedNickname = "Deleted user"

// Event names the account that something happened to.
type Event struct {
	UserID int64
	// ModeratorID is who reset the profile, and ActID the record of that.
	ModeratorID, ActID int64
}

// OnDeletion adds columns to those that a deletion deals with, in order. Call it before the server starts.
func (s *Service) OnDeletion(columns ...feature.PersonColumn) {
	s.people = append(s.people, columns...)
}

// Delete ends the actor's account, given a fresh login code. The account is hidden
// and its sessions end at once, and a job then purges what it wrote. Its row stays,
// emptied, so that orders and writes that are still queued have something to refer to.
func (s *Service) Delete(ctx context.Context, by actor.Actor, typedCode string) error {
	if err := by.RequireUser(); err != nil { // A suspended user may leave too.
		return err
	}
	// The code is checked before anything is locked. It is spent later, so that a refusal wastes none.
	if err := s.checkCode(ctx, by.Phone, "code", typedCode, keepCode); err != nil {
		return err
	}
	spend := sync.OnceValue(func() error { return s.checkCode(ctx, by.Phone, "code", typedCode, spendCode) })
	return s.changeOwn(ctx, by, func(ctx context.Context, tx *outbox.Tx, user *ent.User) error {
		for _, column := range s.people {
			if column.Close == nil {
				continue
			}
			if err := column.Close(ctx, tx, user.ID); err != nil {
				return err
			}
		}
		if err := spend(); err != nil {
			return err
		}
		tx.Drop(s.ejected.Key())
		// The row keeps a keyed hash of the phone. By that, a new account is known as this one's successor, and an
		// import knows not to bring this one back.
		err := tx.Ent().User.UpdateOneID(user.ID).SetDeletedAt(time.Now()).
			SetPhone("deleted " + strconv.FormatInt(user.ID, 10)).SetFormerPhone(s.phoneDigest(user.Phone)).
			ClearCheckedInOn().SetCheckInStreak(0).SetSiteRoles(0).Exec(ctx)
		if err != nil {
			return err
		}
		if err := s.Deleted.Record(ctx, tx, Event{UserID: by.UserID}); err != nil {
			return err
		}
		if err := s.purgedAgain.RecordAt(ctx, tx, time.Now().Add(lastWriteWithin), Event{UserID: by.UserID}); err != nil {
			return err
		}
		return s.changeProfile(ctx, tx, user, blankProfile(deletedNickname), false)
	})
}

// DeletedAmong returns those of the E.164 phones whose owners have deleted an account.
func (s *Service) DeletedAmong(ctx context.Context, phones []string) ([]string, error) {
	byDigest := lo.KeyBy(phones, s.phoneDigest)
	digests, err := s.db.Ent().User.Query().
		Where(entuser.FormerPhoneNotNil(), store.In(entuser.FieldFormerPhone, lo.Keys(byDigest))).
		Select(entuser.FieldFormerPhone).Strings(ctx)
	return slice.Map(digests, func(digest string) string { return byDigest[digest] }), err
}
