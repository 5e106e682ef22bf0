package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// Limits on a profile, in characters.
const (
	MaxNickname = 32
	MaxBio      = 200
	MaxCity     = 50
)

// ProfileChange is an update of a profile.
type ProfileChange struct{ Nickname, AvatarURL, Bio, City input.Change[string] }

// NewNickname names a new user without giving away the phone.
func NewNickname() string { return "user_" + strings.ToLower(rand.Text()[:8]) }

// UpdateProfile changes the actor's own profile.
func (s *Service) UpdateProfile(ctx context.Context, by actor.Actor, change ProfileChange) error {
	err := cmp.Or(by.RequireActive(),
		input.ChangedText("input.nickname", change.Nickname, MaxNickname),
		input.OptionalMultiline("input.bio", change.Bio.Value, MaxBio),
		input.OptionalText("input.city", change.City.Value, MaxCity),
		media.CheckOptionalURL("input.avatarUrl", change.AvatarURL.Value))
	if err != nil {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		update := tx.Ent().User.UpdateOneID(by.UserID).SetNillableNickname(change.Nickname.Value)
		row := update.Mutation()
		change.AvatarURL.Apply(row.SetAvatarURL, row.ClearAvatarURL)
		change.Bio.Apply(row.SetBio, row.ClearBio)
		change.City.Apply(row.SetCity, row.ClearCity)
		tx.Drop(s.users.Key(by.UserID))
		return update.Exec(ctx)
	})
}

// CheckIn marks today. A repeat changes nothing.
func (s *Service) CheckIn(ctx context.Context, by actor.Actor) error {
	if err := by.RequireActive(); err != nil {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		tx.Drop(s.users.Key(by.UserID))
		_, err := tx.Exec(ctx, `
			UPDATE users SET checked_in_on = $2, check_in_streak = CASE WHEN checked_in_on = $3 THEN check_in_streak + 1 ELSE 1 END
			WHERE id = $1 AND COALESCE(checked_in_on, '') < $2`, by.UserID, s.settings.Site.Day(0), s.settings.Site.Day(-1))
		return err
	})
}

// Streak returns the days in a row on which the actor checked in, up to today or
// yesterday, and whether today is one of them.
func (s *Service) Streak(ctx context.Context, by actor.Actor) (days int, today bool, err error) {
	user, err := s.users.Get(ctx, by.UserID)
	if user == nil || user.CheckedInOn == nil || *user.CheckedInOn < s.settings.Site.Day(-1) {
		return 0, false, err
	}
	return user.CheckInStreak, *user.CheckedInOn >= s.settings.Site.Day(0), nil
}
