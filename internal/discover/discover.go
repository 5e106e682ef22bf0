// Package discover finds blogs by their words and people by their nicknames, and suggests whom to follow.
package discover

import (
	"context"
	"log/slog"
	"time"

	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/fulltext"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
)

// maxQuery is the longest search, in characters.
const maxQuery = 100

// Service is the feature.
type Service struct {
	db         *store.DB
	log        *slog.Logger
	blogs      *blog.Service
	follows    *follow.Service
	visibility *visibility.Service

	blogIndex, userIndex *fulltext.Index
	writers              *cache.Single[[]int64]
}

// New returns the feature. The indexes change in the transaction of what they index.
func New(on feature.Platform, accounts *account.Service, blogs *blog.Service, follows *follow.Service, visibility *visibility.Service,
) *Service {
	s := &Service{db: on.DB, log: on.Log, blogs: blogs, follows: follows, visibility: visibility}
	s.blogIndex = fulltext.New(on.DB, on.Writer, fulltext.Spec{Table: "blog_terms", Source: "blogs", Key: "score", Where: "true", Read: readBlogs})
	s.userIndex = fulltext.New(on.DB, on.Writer,
		fulltext.Spec{Table: "user_terms", Source: "users", Key: "id", Where: "deleted_at IS NULL", Read: readUsers})
	s.writers = cache.NewSingle(on.Caches, cache.SingleSpec[[]int64]{Name: "writers", TTL: 900 * time.Millisecond, SkipAudit: true, Load: s.loadWriters})

	blogs.Published.Inline(onBlogs(s.blogIndex.Add))
	blogs.Edited.Inline(onBlogs(s.blogIndex.Update))
	blogs.Deleting.Inline(onBlogs(s.blogIndex.Remove))
	blogs.Moved.Inline(s.blogIndex.Update)
	accounts.Renamed.Inline(s.userIndex.Update)
	return s
}

func onBlogs(change func(context.Context, *outbox.Tx, []int64) error) func(context.Context, *outbox.Tx, []blog.Event) error {
	return func(ctx context.Context, tx *outbox.Tx, events []blog.Event) error {
		return change(ctx, tx, slice.Map(events, func(e blog.Event) int64 { return e.BlogID }))
	}
}

// Hooks fill and audit the indexes.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{Start: s.Fill, Audit: func(ctx context.Context, report *audit.Report) error {
		if err := s.blogIndex.Audit(ctx, report); err != nil {
			return err
		}
		return s.userIndex.Audit(ctx, report)
	}}
}

// Fill indexes the blogs and people that an upgrade or an import has brought.
func (s *Service) Fill(ctx context.Context) error {
	for _, index := range []*fulltext.Index{s.userIndex, s.blogIndex} {
		lacking, err := index.Lacking(ctx)
		if err != nil {
			return err
		}
		if lacking <= 0 {
			continue
		}
		s.log.Info("indexing for search", "table", index.Source, "rows", lacking)
		if err := index.Fill(ctx); err != nil {
			return err
		}
	}
	return nil
}
