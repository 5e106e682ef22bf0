package notification

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
)

// delivery is the net effect of a batch of notices, on users whose clocks are locked.
type delivery struct {
	clocks map[int64]*clock
	known  map[act]bool
	latest map[address]*ent.Notification

	changes   []*change
	changesAt map[address]*change
}

// change is a notification to create or, if it has an ID, to grow.
type change struct {
	notice
	id, happenedAt int64
	// actorIDs are the new actors, earliest first.
	actorIDs []int64
}

func planDelivery(ctx context.Context, tx *outbox.Tx, notices []notice) (*delivery, error) {
	d := &delivery{changesAt: map[address]*change{}}
	notices, err := withoutDeletedUsers(ctx, tx, notices)
	if err != nil {
		return nil, err
	}
	addresses := lo.Uniq(slice.Map(notices, func(n notice) address { return n.address }))
	if d.clocks, err = lockClocks(ctx, tx, slice.Map(addresses, func(a address) int64 { return a.UserID })); err != nil {
		return nil, err
	}
	if d.known, err = knownActs(ctx, tx, notices); err != nil {
		return nil, err
	}
	if d.latest, err = latestAt(ctx, tx, addresses); err != nil {
		return nil, err
	}
	for _, n := range notices {
		if d.isNews(n) {
			d.add(n)
		}
	}
	return d, nil
}

func (d *delivery) isNews(n notice) bool {
	if n.actorID != 0 {
		return !d.known[act{n.address, n.actorID}]
	}
	latest := d.latest[n.address]
	return latest == nil || latest.HappenedAt < n.recurredAt
}

func (d *delivery) add(n notice) {
	clock, c := d.clocks[n.UserID], d.changesAt[n.address]
	if c == nil {
		c = &change{notice: n}
		if latest := d.latest[n.address]; latest != nil && latest.HappenedAt > clock.ReadThrough {
			c.id = latest.ID
		}
		d.changes, d.changesAt[n.address] = append(d.changes, c), c
	}
	c.happenedAt = clock.tick()
	if n.actorID != 0 {
		c.actorIDs = append(c.actorIDs, n.actorID)
		d.known[act{n.address, n.actorID}] = true
	}
}

func (s *Service) save(ctx context.Context, tx *outbox.Tx, d *delivery) error {
	grown, created := lo.FilterReject(d.changes, func(c *change, _ int) bool { return c.id != 0 })
	revived, err := hiddenSoFar(ctx, tx, grown)
	if err != nil {
		return err
	}
	if err := grow(ctx, tx, grown); err != nil {
		return err
	}
	if err := create(ctx, tx, created); err != nil {
		return err
	}
	if err := addActors(ctx, tx, d.changes); err != nil {
		return err
	}
	if err := saveClocks(ctx, tx, lo.Values(d.clocks)); err != nil {
		return err
	}
	return s.recordCreated(ctx, tx, append(created, revived...))
}

// hiddenSoFar returns the notifications that are about to grow and whose actors are all hidden from their owner, to
// whom they will therefore be new.
func hiddenSoFar(ctx context.Context, tx *outbox.Tx, grown []*change) ([]*change, error) {
	if len(grown) == 0 {
		return nil, nil
	}
	ids, err := store.Select[int64](ctx, tx, `
		SELECT id FROM notifications n WHERE id = ANY($1) AND actor_count > 0 AND (SELECT a.id FROM notification_actors a
			WHERE notification_id = n.id AND NOT `+visibility.HiddenSQL("a.actor_id", "n.user_id", 0)+`
			ORDER BY notification_id DESC, a.id DESC LIMIT 1) IS NULL`,
		slice.Map(grown, func(c *change) int64 { return c.id }))
	return lo.Filter(grown, func(c *change, _ int) bool { return slices.Contains(ids, c.id) }), err
}

func grow(ctx context.Context, tx *outbox.Tx, changes []*change) error {
	if len(changes) == 0 {
		return nil
	}
	_, err := tx.Exec(ctx, `
		UPDATE notifications SET happened_at = t, actor_count = actor_count + added
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS grown(n, t, added) WHERE id = n`,
		slice.Map(changes, func(c *change) int64 { return c.id }),
		slice.Map(changes, func(c *change) int64 { return c.happenedAt }),
		slice.Map(changes, func(c *change) int64 { return int64(len(c.actorIDs)) }))
	return err
}

// create gives each change its ID.
func create(ctx context.Context, tx *outbox.Tx, changes []*change) error {
	rows, err := tx.Ent().Notification.MapCreateBulk(changes, func(row *ent.NotificationCreate, i int) {
		c := changes[i]
		row.SetUserID(c.UserID).SetCause(c.Cause).SetKind(string(c.kind)).SetDetail(c.detail).
			SetBlogID(c.blogID).SetCommentID(c.commentID).SetOrderID(c.orderID).SetVoucherID(c.voucherID).
			SetRequestID(c.requestID).SetActID(c.actID).SetActorCount(len(c.actorIDs)).SetHappenedAt(c.happenedAt)
	}).Save(ctx)
	for i, row := range rows {
		changes[i].id = row.ID
	}
	return err
}

// addActors is written by hand, since it runs for every like.
func addActors(ctx context.Context, tx *outbox.Tx, changes []*change) error {
	var notificationIDs, actorIDs []int64
	for _, c := range changes {
		for _, actorID := range c.actorIDs {
			notificationIDs, actorIDs = append(notificationIDs, c.id), append(actorIDs, actorID)
		}
	}
	if len(actorIDs) == 0 {
		return nil
	}
	// Rising IDs say who came last, so the rows go in the order given.
	_, err := tx.Exec(ctx, `
		INSERT INTO notification_actors (notification_id, actor_id, user_id, cause)
		SELECT n, a, user_id, cause FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS added(n, a, place)
		CROSS JOIN notifications WHERE id = n ORDER BY place`,
		notificationIDs, actorIDs, lo.RangeFrom(int64(0), len(actorIDs)))
	return err
}

// recordCreated leaves out a reply on a blog that is hidden from the user, since a push would lead nowhere.
func (s *Service) recordCreated(ctx context.Context, tx *outbox.Tx, created []*change) error {
	pairOf := func(c *change) visibility.Pair { return visibility.Pair{Actor: c.UserID, Person: c.blogAuthorID} }
	if replies := lo.Filter(created, func(c *change, _ int) bool { return c.kind == Replied }); len(replies) > 0 {
		apart, err := visibility.Apart(ctx, tx, slice.Map(replies, pairOf))
		if err != nil {
			return err
		}
		hidden := lo.Keyify(apart)
		created = lo.Reject(created, func(c *change, _ int) bool { return lo.HasKey(hidden, pairOf(c)) })
	}
	return s.Created.Record(ctx, tx, slice.Map(created, func(c *change) Event {
		return Event{NotificationID: c.id, UserID: c.UserID, Kind: c.kind}
	})...)
}
