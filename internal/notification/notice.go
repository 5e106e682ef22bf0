package notification

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// deliveryBatch is how many notices share a transaction. It bounds how long a user's clock stays locked.
const deliveryBatch = 1000

// notice is something to tell one user. If it is news, it moves their unread notification of the same cause to the
// top, or else becomes a new one.
type notice struct {
	address
	kind   Kind
	detail string
	// actorID is who did it, if the user may know. The user is told of each actor only once for one cause.
	actorID int64
	// recurredAt is when a cause with no actor happened, if it can happen again, as a restock can. The notice is news
	// unless the user has been told since then. With 0, the user is told only once.
	recurredAt int64

	blogID, blogAuthorID, commentID, orderID, voucherID, requestID, actID int64
}

// address is whom a notice is for, and what it is about.
type address struct {
	UserID int64
	Cause  string
}

// addressTo builds a cause, which is stored. If its format changed, people would be told again what they know.
func addressTo(userID int64, about string, subjectID int64) address {
	return address{UserID: userID, Cause: fmt.Sprintf("%s %d", about, subjectID)}
}

// act is one actor's part in a cause.
type act struct {
	address
	actorID int64
}

// deliver stores what is news, in a few statements for each batch. It is safe to repeat.
func (s *Service) deliver(ctx context.Context, notices []notice) error {
	notices = lo.Reject(notices, func(n notice, _ int) bool { return n.actorID == n.UserID })
	for chunk := range slices.Chunk(notices, deliveryBatch) {
		err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return s.deliverIn(ctx, tx, chunk) })
		if err != nil {
			return fmt.Errorf("delivering notifications: %w", err)
		}
	}
	return nil
}

func (s *Service) deliverIn(ctx context.Context, tx *outbox.Tx, notices []notice) error {
	// These tables can grow a thousandfold in seconds, which a kept plan would not follow.
	ctx = store.Unprepared(ctx)
	d, err := planDelivery(ctx, tx, notices)
	if err != nil || len(d.changes) == 0 {
		return err
	}
	tx.AfterCommit(s.topic.Announce)
	return s.save(ctx, tx, d)
}

// withoutDeletedUsers keeps a late event from undoing a purge. Blocks and suspensions may end, so those are applied
// when notifications are read.
func withoutDeletedUsers(ctx context.Context, tx *outbox.Tx, notices []notice) ([]notice, error) {
	people := lo.FlatMap(notices, func(n notice, _ int) []int64 { return []int64{n.UserID, n.actorID} })
	ids, err := tx.Ent().User.Query().Where(store.In(entuser.FieldID, lo.Uniq(people)), entuser.DeletedAtNotNil()).IDs(ctx)
	deleted := lo.Keyify(ids)
	return lo.Reject(notices, func(n notice, _ int) bool {
		return lo.HasKey(deleted, n.UserID) || lo.HasKey(deleted, n.actorID)
	}), err
}

// knownActs returns the notices' acts that have been told already. ent cannot join to a list of triples.
func knownActs(ctx context.Context, tx *outbox.Tx, notices []notice) (map[act]bool, error) {
	notices = lo.Filter(notices, func(n notice, _ int) bool { return n.actorID != 0 })
	if len(notices) == 0 {
		return map[act]bool{}, nil
	}
	rows, err := store.Select[*ent.NotificationActor](ctx, tx, `
		SELECT a AS actor_id, u AS user_id, c AS cause FROM unnest($1::bigint[], $2::bigint[], $3::text[]) AS asked(a, u, c)
		WHERE (SELECT count(*) FROM notification_actors WHERE actor_id = a AND user_id = u AND cause = c) > 0`,
		slice.Map(notices, func(n notice) int64 { return n.actorID }),
		slice.Map(notices, func(n notice) int64 { return n.UserID }),
		slice.Map(notices, func(n notice) string { return n.Cause }))
	return lo.Associate(rows, func(row *ent.NotificationActor) (act, bool) {
		return act{address{row.UserID, row.Cause}, row.ActorID}, true
	}), err
}

// latestAt returns the newest notification at each address that has one.
func latestAt(ctx context.Context, tx *outbox.Tx, addresses []address) (map[address]*ent.Notification, error) {
	rows, err := store.Select[*ent.Notification](ctx, tx, `
		SELECT id, user_id, cause, happened_at FROM unnest($1::bigint[], $2::text[]) AS asked(u, c) CROSS JOIN notifications
		WHERE id = (SELECT id FROM notifications WHERE user_id = u AND cause = c ORDER BY happened_at DESC LIMIT 1)`,
		slice.Map(addresses, func(a address) int64 { return a.UserID }),
		slice.Map(addresses, func(a address) string { return a.Cause }))
	return lo.KeyBy(rows, func(row *ent.Notification) address { return address{row.UserID, row.Cause} }), err
}
