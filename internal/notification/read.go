package notification

import (
	"context"
	"fmt"
	"math"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entnotification "github.com/tandian/tandian/ent/notification"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
)

const (
	// shownActors is how many actors a notification names.
	shownActors = 3
	// maxUnread is where the count stops, so that its cost does not grow with someone's history.
	maxUnread = 1000
	// fewUnread is how many anyone may count at any time. Counting more waits for a turn among the searches.
	fewUnread = 100
)

var cursors = page.NewKind(40)

// isVisible is the one rule behind the list, the unread count and the stream, so they agree. It holds for a
// notification n unless its blog or comment is gone, or the blog's author or all of its actors are hidden from the
// viewer, $1. A comment's author is its actor. The subqueries are scalar, and not EXISTS, so that each stays an index
// look-up and is not planned as a join.
func isVisible(by actor.Actor) string {
	return `(n.blog_id = 0 OR (SELECT count(*) FROM blogs WHERE id = n.blog_id AND ` + isShown(by, "author_id") + `) > 0)
	AND (n.comment_id = 0 OR (SELECT count(*) FROM comments WHERE id = n.comment_id) > 0)
	AND (n.actor_count = 0 OR (SELECT actor_id FROM notification_actors
		WHERE notification_id = n.id AND ` + isShown(by, "actor_id") + ` ORDER BY notification_id, id LIMIT 1) IS NOT NULL)`
}

func isShown(by actor.Actor, person string) string {
	return `NOT ` + visibility.HiddenSQL(person, "$1", by.Permissions)
}

// List returns a page of the actor's notifications, newest first.
func (s *Service) List(ctx context.Context, by actor.Actor, request page.Request) (page.Page[Notification], error) {
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		before := lo.FromPtrOr(after, page.Place{Key: math.MaxInt64}).Key
		return store.Select[page.Place](ctx, s.db, `
			SELECT happened_at AS key, id FROM notifications n WHERE user_id = $1 AND happened_at < $2 AND `+isVisible(by)+`
			ORDER BY happened_at DESC LIMIT $3`, by.UserID, before, limit)
	}
	return page.List[Notification]{Kind: cursors, Select: page.Whole(next), Load: s.Read}.Page(ctx, by, 0, request)
}

// UnreadCount is how many of the notifications in the actor's List are unread. It is counted each time, since a
// block, or a suspension that runs out, changes it with no write to the notifications.
func (s *Service) UnreadCount(ctx context.Context, by actor.Actor) (int, error) {
	count, err := s.countUnread(ctx, by, fewUnread)
	if err != nil || count < fewUnread {
		return count, err
	}
	return s.countUnread(store.Searching(ctx), by, maxUnread)
}

func (s *Service) countUnread(ctx context.Context, by actor.Actor, most int) (int, error) {
	return store.SelectOne[int](ctx, s.db, `
		SELECT count(*) FROM (SELECT 1 FROM notifications n
			WHERE user_id = $1 AND happened_at > (SELECT read_through FROM notification_clocks WHERE id = $1) AND `+isVisible(by)+`
			ORDER BY happened_at DESC LIMIT $2) unread`, by.UserID, most)
}

// MarkRead marks the actor's notifications up to a cursor, or all of them. A suspended user may do it.
func (s *Service) MarkRead(ctx context.Context, by actor.Actor, cursor *string) (err error) {
	if err := by.RequireUser(); err != nil {
		return err
	}
	through := page.Place{Key: math.MaxInt64}
	if cursor != nil {
		if through, err = cursors.Parse("through", *cursor); err != nil {
			return err
		}
	}
	_, err = s.db.Write(ctx, `
		UPDATE notification_clocks SET read_through = LEAST(latest, $2) WHERE id = $1 AND read_through < LEAST(latest, $2)`,
		by.UserID, through.Key)
	return err
}

// Read returns a notification for each ID, or nil unless it is in the actor's List.
func (s *Service) Read(ctx context.Context, by actor.Actor, ids []int64) ([]*Notification, error) {
	// The clock comes first, so that a notification which grows meanwhile cannot seem read.
	clock, err := s.clocks.One(ctx, by.UserID)
	if err != nil {
		return nil, err
	}
	rows, err := s.rows.Load(ctx, ids)
	if err != nil {
		return nil, err
	}
	isOwn := func(row *ent.Notification) bool { return row != nil && row.UserID == by.UserID }
	actors, err := s.visibleActors(ctx, by, lo.FilterMap(rows, func(row *ent.Notification, i int) (int64, bool) {
		return ids[i], isOwn(row) && row.ActorCount > 0
	}))
	if err != nil {
		return nil, err
	}
	return slice.Map(rows, func(row *ent.Notification) *Notification {
		if !isOwn(row) || row.ActorCount > 0 && actors[row.ID] == nil {
			return nil
		}
		return &Notification{Notification: row, IsRead: row.HappenedAt <= clock.ReadThrough, ActorIDs: actors[row.ID]}
	}), nil
}

func (s *Service) loadRows(ctx context.Context, ids []int64) (map[int64]*ent.Notification, error) {
	rows, err := s.db.Ent().Notification.Query().Where(store.In(entnotification.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading notifications: %w", err)
	}
	return lo.KeyBy(rows, notificationID), nil
}

func notificationID(row *ent.Notification) int64 { return row.ID }

// visibleActors returns the actors to show for each notification, and none for one that is not visible.
func (s *Service) visibleActors(ctx context.Context, by actor.Actor, ids []int64) (map[int64][]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	latest := `FROM notification_actors WHERE notification_id = n.id AND ` + isShown(by, "actor_id") + `
		ORDER BY notification_id DESC, id DESC LIMIT $3`
	join := lo.Ternary(s.db.IsPostgres(),
		`LATERAL (SELECT id, actor_id `+latest+`) a`, `notification_actors a ON a.id IN (SELECT id `+latest+`)`)
	rows, err := store.Select[*ent.NotificationActor](ctx, s.db, `
		SELECT n.id AS notification_id, a.actor_id FROM notifications n CROSS JOIN `+join+`
		WHERE n.id = ANY($2) AND `+isVisible(by)+` ORDER BY a.id DESC`, by.UserID, ids, shownActors)
	if err != nil {
		return nil, fmt.Errorf("loading the actors of notifications: %w", err)
	}
	return lo.GroupByMap(rows, func(row *ent.NotificationActor) (int64, int64) { return row.NotificationID, row.ActorID }), nil
}
