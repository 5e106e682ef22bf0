// Package moderation is how a community looks after itself: people block and
// report, and moderators resolve reports and suspend users.
package moderation

import (
	entblock "github.com/tandian/tandian/ent/block"
	entcomplaint "github.com/tandian/tandian/ent/complaint"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/review"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/visibility"
	"github.com/tandian/tandian/internal/voucher"
)

// Service is the feature.
type Service struct {
	// Reported is recorded when the first complaint about a subject opens a report.
	Reported *event.Kind[ReportEvent]
	// Suspended is recorded when a moderator sets or moves the end of a suspension.
	Suspended *event.Kind[account.Event]

	db       *store.DB
	writer   *outbox.Writer
	features Features
	images   *media.Column

	blocks, notes *page.Table
}

// Features is what moderation acts on.
type Features struct {
	Accounts   *account.Service
	Blogs      *blog.Service
	Follows    *follow.Service
	Media      *media.Service
	Reviews    *review.Service
	Shops      *shop.Service
	Vouchers   *voucher.Service
	Visibility *visibility.Service
}

// ReportEvent names a report.
type ReportEvent struct{ ReportID int64 }

// Subject is a blog, comment, reply, user, shop or voucher.
type Subject struct {
	Kind ident.Kind
	ID   int64
}

// New returns the feature.
func New(on feature.Platform, features Features) *Service {
	s := &Service{Reported: event.NewKind[ReportEvent](on.Events), db: on.DB, writer: on.Writer, features: features}
	s.blocks = page.NewTable(on.DB, page.Spec{
		Table: entblock.Table, Owner: entblock.FieldBlockerID, Key: entblock.FieldBlockedAt, ID: entblock.FieldBlockedID,
	})
	s.notes = page.NewTable(on.DB, page.Spec{
		Table: entcomplaint.Table, Owner: entcomplaint.FieldReportID, Key: "id", ID: "id", Where: "note IS NOT NULL", OldestFirst: true,
	})
	s.Suspended = event.NewKind[account.Event](on.Events)
	s.images = features.Media.Declare(media.Column{Name: "reports.image_urls"})
	features.Accounts.Returned.Inline(s.inheritBlocks)
	return s
}

// Hooks take a deleted account out of blocks and reports, and move a merged shop's reports.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Jobs: []job.Job{{Name: "erase old evidence", Every: evidenceCheck, Pass: s.eraseOldEvidence}},
		People: []feature.PersonColumn{
			{Name: "blocks.blocker_id", Erase: s.eraseBlocks, Export: feature.Export{
				File: "blocked-people", Fields: `blocked_id AS "user", blocked_at`, Order: "blocked_at, blocked_id",
			}},
			{Name: "blocks.blocked_id", Kept: "A block waits for the phone to come back.", Withheld: "Whom someone blocks is their own secret."},
			{Name: "reports.author_id", Erase: s.eraseExcerpts, Withheld: "It could give away who complained."},
			{Name: "complaints.reporter_id", Erase: s.eraseNotes, Export: feature.Export{
				File: "complaints", Order: "report_id, report_id",
				Fields: "(SELECT subject_kind FROM reports WHERE reports.id = report_id) AS about, note",
			}},
			{Name: "reports.resolved_by_id", Kept: "The record says who acted.", Withheld: "It is the site's work, and about other people."},
		},
		Shops: []feature.ShopColumn{{Name: "reports.subject_id", Move: s.moveReports}},
	}
}
