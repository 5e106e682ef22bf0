package notification

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entnotification "github.com/tandian/tandian/ent/notification"
	entactor "github.com/tandian/tandian/ent/notificationactor"
	entclock "github.com/tandian/tandian/ent/notificationclock"
	"github.com/tandian/tandian/ent/predicate"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// life is how long a notification is kept after it last happened, read or not.
	life = 90 * 24 * time.Hour
	// removalBatch bounds the rows that one transaction deletes from a table.
	removalBatch = 1000
	// pruneTurn leaves what remains to the next pass, well before a pass is cut off.
	pruneTurn = job.PassTimeout / 2
)

// Prune deletes old notifications.
func (s *Service) Prune(ctx context.Context) (err error) {
	now := time.Now()
	for more := true; more && err == nil && time.Since(now) < pruneTurn; {
		more, err = s.removeNotifications(ctx, entnotification.HappenedAtLT(now.Add(-life).UnixMicro()))
	}
	return err
}

// eraseActs takes a deleted account out of some of other people's notifications.
func (s *Service) eraseActs(ctx context.Context, userID int64) (more bool, err error) {
	found, err := s.db.Ent().NotificationActor.Query().Where(entactor.ActorID(userID)).Limit(removalBatch).All(ctx)
	if err != nil || len(found) == 0 {
		return false, err
	}
	owners := slice.Map(found, func(row *ent.NotificationActor) int64 { return row.UserID })
	return true, s.withLockedClocks(ctx, owners, func(ctx context.Context, tx *outbox.Tx) error {
		_, err := removeActors(ctx, tx, store.In(entactor.FieldID, slice.Map(found, actorRowID)))
		return err
	})
}

func (s *Service) eraseReceived(ctx context.Context, userID int64) (more bool, err error) {
	return s.removeNotifications(ctx, entnotification.UserID(userID))
}

// removeNotifications deletes some of the matching notifications. Their actors go first, a batch at a time, since
// one notification may have any number.
func (s *Service) removeNotifications(ctx context.Context, which predicate.Notification) (more bool, err error) {
	ctx = store.Unprepared(ctx)
	found, err := s.db.Ent().Notification.Query().Where(which).Limit(removalBatch).All(ctx)
	if err != nil || len(found) == 0 {
		return false, err
	}
	owners := slice.Map(found, func(row *ent.Notification) int64 { return row.UserID })
	return true, s.withLockedClocks(ctx, owners, func(ctx context.Context, tx *outbox.Tx) error {
		// Some may have grown before the lock, and are no longer old.
		ids, err := tx.Ent().Notification.Query().
			Where(store.In(entnotification.FieldID, slice.Map(found, notificationID)), which).IDs(ctx)
		if err != nil {
			return err
		}
		removed, err := removeActors(ctx, tx, store.In(entactor.FieldNotificationID, ids))
		if err != nil || removed == removalBatch {
			return err
		}
		_, err = tx.Ent().Notification.Delete().Where(store.In(entnotification.FieldID, ids)).Exec(ctx)
		return err
	})
}

func (s *Service) withLockedClocks(ctx context.Context, userIDs []int64, write func(context.Context, *outbox.Tx) error) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		_, err := tx.Ent().NotificationClock.Query().Where(store.In(entclock.FieldID, lo.Uniq(userIDs)), store.Locked).IDs(ctx)
		if err != nil {
			return err
		}
		return write(ctx, tx)
	})
}

// removeActors deletes up to a batch of the matching actors, and says how many. It mends their notifications'
// counts, and deletes those that have no actor left.
func removeActors(ctx context.Context, tx *outbox.Tx, which predicate.NotificationActor) (int, error) {
	rows, err := tx.Ent().NotificationActor.Query().Where(which).Limit(removalBatch).All(ctx)
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	_, err = tx.Ent().NotificationActor.Delete().Where(store.In(entactor.FieldID, slice.Map(rows, actorRowID))).Exec(ctx)
	if err != nil {
		return 0, err
	}
	lost := lo.CountValuesBy(rows, func(row *ent.NotificationActor) int64 { return row.NotificationID })
	ids := lo.Keys(lost)
	_, err = tx.Exec(ctx, `
		UPDATE notifications SET actor_count = actor_count - lost
		FROM unnest($1::bigint[], $2::bigint[]) AS shrunk(n, lost) WHERE id = n`,
		ids, slice.Map(ids, func(id int64) int64 { return int64(lost[id]) }))
	if err != nil {
		return 0, err
	}
	_, err = tx.Ent().Notification.Delete().
		Where(store.In(entnotification.FieldID, ids), entnotification.ActorCountLTE(0)).Exec(ctx)
	return len(rows), err
}

func actorRowID(row *ent.NotificationActor) int64 { return row.ID }
