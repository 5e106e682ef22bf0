package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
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
	words := s.settings.BlockedWords
	err := cmp.Or(by.RequireActive(),
		input.ChangedText("input.nickname", change.Nickname, MaxNickname),
		input.OptionalMultiline("input.bio", change.Bio.Value, MaxBio),
		input.OptionalText("input.city", change.City.Value, MaxCity),
		media.CheckURLs("input.avatarUrl", media.List(change.AvatarURL.Value)),
		words.Check("input.nickname", change.Nickname.Value),
		words.Check("input.bio", change.Bio.Value),
		words.Check("input.city", change.City.Value))
	if err != nil {
		return err
	}
	return s.changeOwn(ctx, by, func(ctx context.Context, tx *outbox.Tx, user *ent.User) error {
		return s.changeProfile(ctx, tx, user, change, false)
	})
}

// ResetProfile is a moderator's way to take away a user's nickname, avatar, bio and city.
func (s *Service) ResetProfile(ctx context.Context, tx *outbox.Tx, by actor.Actor, userID int64, reason *string) error {
	user, err := lockOne(ctx, tx, userID, "id")
	if err != nil {
		return err
	}
	actID, err := acts.RecordForTelling(ctx, tx, by, acts.Act{
		Action: acts.ProfileReset, Kind: ident.User, ID: userID, PersonID: userID, Reason: reason, Removed: ProfileText(user),
	})
	if err != nil {
		return err
	}
	if err := s.changeProfile(ctx, tx, user, blankProfile(NewNickname()), true); err != nil {
		return err
	}
	return s.ProfileReset.Record(ctx, tx, Event{UserID: userID, ModeratorID: by.UserID, ActID: actID})
}

// ProfileText is all that a user has written in their profile.
func ProfileText(user *ent.User) string {
	return strings.Join(lo.Compact([]string{user.Nickname, lo.FromPtr(user.Bio), lo.FromPtr(user.City)}), "\n")
}

func blankProfile(nickname string) ProfileChange {
	cleared := input.Change[string]{Set: true}
	return ProfileChange{Nickname: input.To(nickname), AvatarURL: cleared, Bio: cleared, City: cleared}
}

// changeProfile writes to a locked user.
func (s *Service) changeProfile(ctx context.Context, tx *outbox.Tx, user *ent.User, change ProfileChange, moderated bool) error {
	update := tx.Ent().User.UpdateOneID(user.ID).SetNillableNickname(change.Nickname.Value)
	row := update.Mutation()
	change.AvatarURL.Apply(row.SetAvatarURL, row.ClearAvatarURL)
	change.Bio.Apply(row.SetBio, row.ClearBio)
	change.City.Apply(row.SetCity, row.ClearCity)
	s.Invalidate(tx, user.ID)
	if err := update.Exec(ctx); err != nil {
		return err
	}
	if change.Nickname.Set {
		if err := s.Renamed.Record(ctx, tx, user.ID); err != nil {
			return err
		}
	}
	if !change.AvatarURL.Set {
		return nil
	}
	return s.avatars.Save(ctx, tx, media.Change{
		RowID: user.ID, Before: media.List(user.AvatarURL), After: media.List(change.AvatarURL.Value),
		UserID: user.ID, Moderated: moderated,
	})
}

func (s *Service) avatarColumn() media.Column {
	return media.Column{Name: "users.avatar_url", Argument: "input.avatarUrl", Remove: s.removeAvatar}
}

func (s *Service) removeAvatar(ctx context.Context, tx *outbox.Tx, userID int64, upload string) error {
	users, err := Lock(ctx, tx, userID)
	if err != nil {
		return err
	}
	user := users[userID]
	if user == nil || len(media.Without(media.List(user.AvatarURL), upload)) > 0 {
		return nil
	}
	return s.changeProfile(ctx, tx, user, ProfileChange{AvatarURL: input.Change[string]{Set: true}}, false)
}

// changeOwn runs write with the actor's row locked, so that it cannot land on a deleted account.
func (s *Service) changeOwn(ctx context.Context, by actor.Actor, write func(context.Context, *outbox.Tx, *ent.User) error) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		users, err := Lock(ctx, tx, by.UserID)
		if err != nil {
			return err
		}
		if users[by.UserID] == nil {
			return ErrSessionEnded
		}
		return write(ctx, tx, users[by.UserID])
	})
}
