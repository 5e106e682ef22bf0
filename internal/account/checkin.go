package account

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// CheckIn marks today. A repeat changes nothing.
func (s *Service) CheckIn(ctx context.Context, by actor.Actor) error {
	if err := by.RequireActive(); err != nil {
		return err
	}
	today, yesterday := s.settings.Site.Day(0), s.settings.Site.Day(-1)
	return s.changeOwn(ctx, by, func(ctx context.Context, tx *outbox.Tx, user *ent.User) error {
		last, streak := lo.FromPtr(user.CheckedInOn), 1
		if last >= today {
			return nil
		}
		if last == yesterday {
			streak += user.CheckInStreak
		}
		s.Invalidate(tx, user.ID)
		return tx.Ent().User.UpdateOneID(user.ID).SetCheckedInOn(today).SetCheckInStreak(streak).Exec(ctx)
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
