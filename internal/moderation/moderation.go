// Package moderation is how a community looks after itself: people block and
// report, and admins resolve reports and suspend users.
package moderation

import (
	entblock "github.com/tandian/tandian/ent/block"
	entcomplaint "github.com/tandian/tandian/ent/complaint"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/visibility"
)

// Service is the feature.
type Service struct {
	// Reported is recorded when the first complaint about a subject opens a report.
	Reported *event.Kind[ReportEvent]

	db       *store.DB
	writer   *outbox.Writer
	features Features

	blocks, notes *page.Table
}

// Features is what moderation acts on.
type Features struct {
	Accounts   *account.Service
	Blogs      *blog.Service
	Follows    *follow.Service
	Shops      *shop.Service
	Visibility *visibility.Service
}

// ReportEvent names a report.
type ReportEvent struct{ ReportID int64 }

// Subject is a blog, comment, user, shop or report.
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
	s.recordRemovals()
	features.Accounts.Returned.Inline(s.moveBlocks)
	return s
}

// Hooks take a deleted account out of blocks and reports.
func (s *Service) Hooks() feature.Hooks {
	const accountable = "The record says who acted."
	return feature.Hooks{
		Jobs: []job.Job{{Name: "erase old evidence", Every: evidenceCheck, Pass: s.eraseOldEvidence}},
		People: []feature.PersonColumn{
			{Name: "blocks.blocker_id", Erase: s.eraseBlocks},
			{Name: "blocks.blocked_id", Kept: "A block waits for the phone to come back."},
			{Name: "reports.author_id", Erase: s.eraseExcerpts},
			{Name: "complaints.reporter_id", Erase: s.eraseNotes},
			{Name: "reports.resolved_by_id", Kept: accountable},
			{Name: "admin_acts.admin_id", Kept: accountable},
		},
	}
}
