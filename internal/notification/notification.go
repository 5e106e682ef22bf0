// Package notification tells people what others did. It consumes the other features' events, and keeps the list of
// who watches which sale.
package notification

import (
	"context"

	"github.com/tandian/tandian/ent"
	entnotification "github.com/tandian/tandian/ent/notification"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
	"github.com/tandian/tandian/internal/voucher"
)

// Kind is what happened, as the API names it.
type Kind string

// The kinds of notification.
const (
	Liked          Kind = "LIKED"
	Commented      Kind = "COMMENTED"
	Replied        Kind = "REPLIED"
	Followed       Kind = "FOLLOWED"
	OrderChanged   Kind = "ORDER_CHANGED"
	SaleOpened     Kind = "SALE_OPENED"
	BackInStock    Kind = "BACK_IN_STOCK"
	ContentRemoved Kind = "CONTENT_REMOVED"
)

// Notification is a row as its owner sees it.
type Notification struct {
	*ent.Notification
	IsRead bool
	// ActorIDs are the latest few actors who are not hidden from the owner, latest first.
	ActorIDs []int64
}

// Event is a new notification.
type Event struct {
	NotificationID, UserID int64
	Kind                   Kind
}

// Dependencies are the stores, and the features whose events become notifications.
type Dependencies struct {
	DB         *store.DB
	Writer     *outbox.Writer
	Events     *event.Queue
	Hub        *live.Hub
	Visibility *visibility.Service
	Accounts   *account.Service
	Blogs      *blog.Service
	Likes      *like.Service
	Follows    *follow.Service
	Vouchers   *voucher.Service
	Orders     *order.Service
}

// Service is the feature.
type Service struct {
	// Created is recorded for each notification that is new to its owner, and not when one that they can see grows.
	Created *event.Kind[Event]

	db         *store.DB
	writer     *outbox.Writer
	visibility *visibility.Service
	vouchers   *voucher.Service

	rows        *batch.Loader[int64, *ent.Notification]
	clocks      *batch.Loader[int64, clock]
	oldestFirst *page.Table
	topic       *live.Topic[*subscriber, int64]

	saleOpens      *event.Kind[voucher.Event]
	watcherBatches *event.Kind[watcherBatch]
}

// New returns the feature, having added its consumers to the other features' events.
func New(on Dependencies) *Service {
	s := &Service{
		Created: event.NewKind[Event](on.Events),
		db:      on.DB, writer: on.Writer, visibility: on.Visibility, vouchers: on.Vouchers,
		saleOpens: event.NewKind[voucher.Event](on.Events), watcherBatches: event.NewKind[watcherBatch](on.Events),
	}
	s.rows, s.clocks = batch.NewLoader(s.loadRows), batch.NewLoader(s.loadClocks)
	s.oldestFirst = page.NewTable(on.DB, page.Spec{
		Table: entnotification.Table, Owner: entnotification.FieldUserID, Key: entnotification.FieldHappenedAt,
		ID: entnotification.FieldID, OldestFirst: true,
	})
	s.topic = live.NewTopic(on.Hub, "notification", s.advancedClocks)
	s.consumeActs(on)
	s.consumeRemovals(on)
	s.consumeSales()
	return s
}

// Audit compares each notification's count of actors with the rows.
func (s *Service) Audit(ctx context.Context, report *audit.Report) error {
	return report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: entnotification.Table, Column: entnotification.FieldActorCount,
		Totals:  `SELECT notification_id AS owner, count(*) AS total FROM notification_actors GROUP BY notification_id`,
		Changed: func(*outbox.Tx, ...int64) {}, // Redis holds no copy.
	})
}
