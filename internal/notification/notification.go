// Package notification tells people what others did. It consumes the other features' events.
package notification

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"github.com/tandian/tandian/ent"
	entnotification "github.com/tandian/tandian/ent/notification"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/export"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/moderation"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/request"
	"github.com/tandian/tandian/internal/review"
	"github.com/tandian/tandian/internal/sale"
	"github.com/tandian/tandian/internal/staff"
	"github.com/tandian/tandian/internal/voucher"
)

// Kind is what happened, as the API names it.
type Kind string

// These are the kinds of notification, beside those of sale.Announcement.
const (
	Liked           Kind = "LIKED"
	Commented       Kind = "COMMENTED"
	Replied         Kind = "REPLIED"
	Followed        Kind = "FOLLOWED"
	OrderChanged    Kind = "ORDER_CHANGED"
	ContentRemoved  Kind = "CONTENT_REMOVED"
	Suspended       Kind = "SUSPENDED"
	ShopReviewed    Kind = "SHOP_REVIEWED"
	ShopReplied     Kind = "SHOP_REPLIED"
	RequestResolved Kind = "REQUEST_RESOLVED"
	ExportReady     Kind = "EXPORT_READY"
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

// Features are those whose events become notifications.
type Features struct {
	Accounts   *account.Service
	Blogs      *blog.Service
	Likes      *like.Service
	Follows    *follow.Service
	Sales      *sale.Service
	Orders     *order.Service
	Staff      *staff.Service
	Vouchers   *voucher.Service
	Reviews    *review.Service
	Requests   *request.Service
	Exports    *export.Service
	Moderation *moderation.Service
}

// Service is the feature.
type Service struct {
	// Created is recorded for each notification that is new to its owner, and not when one that they can see grows.
	Created *event.Kind[Event]

	db     *store.DB
	writer *outbox.Writer
	log    *slog.Logger
	// streamFailures keeps an outage to one line a minute.
	streamFailures rate.Sometimes

	rows        *batch.Loader[int64, *ent.Notification]
	clocks      *batch.Loader[int64, clock]
	oldestFirst *page.Table
	topic       *live.Topic[*subscriber, int64]
}

// New returns the feature, having added its consumers to the other features' events.
func New(on feature.Platform, features Features) *Service {
	s := &Service{
		Created: event.NewKind[Event](on.Events),
		db:      on.DB, writer: on.Writer, log: on.Log,
		streamFailures: rate.Sometimes{Interval: time.Minute},
	}
	s.rows, s.clocks = batch.NewLoader(s.loadRows), batch.NewLoader(s.loadClocks)
	s.oldestFirst = page.NewTable(on.DB, page.Spec{
		Table: entnotification.Table, Owner: entnotification.FieldUserID, Key: entnotification.FieldHappenedAt,
		ID: entnotification.FieldID, OldestFirst: true,
	})
	s.topic = live.NewTopic(on.Hub, "notification", s.advancedClocks)
	s.consumeActs(features)
	s.consumeRemovals(features)
	s.consumeShopNews(features)
	features.Sales.Announced.Inline(s.tellWatchers)
	return s
}

// Hooks prune old notifications, audit their counts, and take a deleted account out of them.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Jobs:  []job.Job{{Name: "prune notifications", Every: time.Minute, Pass: s.Prune}},
		Audit: s.audit,
		People: []feature.PersonColumn{
			{Name: "notification_actors.actor_id", Erase: s.eraseActs, Withheld: "It repeats the person's likes, follows and comments."},
			{Name: "notifications.user_id", Erase: s.eraseReceived, Export: feature.Export{
				File: "notifications", Order: "happened_at, id",
				Fields: "kind, detail, blog_id AS blog, comment_id AS comment, voucher_id AS voucher, actor_count, happened_at",
			}},
			{Name: "notification_actors.user_id", Kept: "These rows go with their notification.", Withheld: "They say what others did."},
			feature.Deleted(s.db, "notification_clocks.id").NotExported("It holds only a place in the list."),
		},
	}
}

// audit compares each notification's count of actors with the rows.
func (s *Service) audit(ctx context.Context, report *audit.Report) error {
	return report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: entnotification.Table, Column: entnotification.FieldActorCount,
		Totals: `SELECT notification_id AS owner, count(*) AS total FROM notification_actors GROUP BY notification_id`,
	})
}
