// Package visit estimates each day's unique visitors. Today's sketch is a
// HyperLogLog in Redis; SQL keeps the highest count seen for each day.
package visit

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	entvisit "github.com/tandian/tandian/ent/visitday"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	maxDays      = 366
	maxVisitorID = 128
	sketchTTL    = 48 * time.Hour
)

// Service is the feature.
type Service struct {
	db    *store.DB
	redis kv.Client
	site  site.Site
}

// Day is one day's estimate.
type Day struct {
	Date  time.Time
	Count int
}

// New returns the feature.
func New(db *store.DB, redis kv.Client, site site.Site) *Service {
	return &Service{db: db, redis: redis, site: site}
}

// Job copies the counts to SQL.
func (s *Service) Job() job.Job {
	return job.Job{Name: "save visitors", Every: 10 * time.Second, Pass: s.Save}
}

// Record counts the actor or, for a guest, visitorID.
func (s *Service) Record(ctx context.Context, by actor.Actor, visitorID *string) error {
	visitor := "user " + strconv.FormatInt(by.UserID, 10)
	if by.IsGuest() {
		if visitorID == nil {
			return input.Refuse("visitorId", "is required for a guest")
		}
		if err := input.Opaque("visitorId", *visitorID, maxVisitorID); err != nil {
			return err
		}
		visitor = "guest " + *visitorID
	}
	key := s.sketch(s.site.Day(0))
	return kv.Run(ctx, s.redis, func(pipe redis.Pipeliner) {
		pipe.PFAdd(ctx, key, visitor)
		pipe.Expire(ctx, key, sketchTTL)
	})
}

// Save copies yesterday's and today's counts to SQL. A count never falls, so a
// lost sketch does not erase its day.
func (s *Service) Save(ctx context.Context) error {
	for _, day := range []string{s.site.Day(-1), s.site.Day(0)} {
		count, err := kv.Do(ctx, s.redis, func(pipe redis.Pipeliner) *redis.IntCmd { return pipe.PFCount(ctx, s.sketch(day)) })
		if err != nil {
			return err
		}
		if count.Val() == 0 {
			continue
		}
		err = s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
			_, err := tx.Exec(ctx, `
				INSERT INTO visit_days (day, visitors) VALUES ($1, $2) ON CONFLICT (day)
				DO UPDATE SET visitors = excluded.visitors WHERE visit_days.visitors < excluded.visitors`, day, count.Val())
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Days returns every day of a range, both ends included.
func (s *Service) Days(ctx context.Context, by actor.Actor, from, to time.Time) ([]*Day, error) {
	if err := by.RequireAdmin(); err != nil {
		return nil, err
	}
	if to.Before(from) {
		return nil, fault.New(fault.BadUserInput, "from must not be later than to")
	}
	if !to.Before(from.AddDate(0, 0, maxDays)) {
		return nil, fault.New(fault.BadUserInput, "from and to may span at most %d days", maxDays)
	}
	_ = s.Save(ctx) // without Redis the saved counts answer
	rows, err := s.db.Ent().VisitDay.Query().
		Where(entvisit.DayGTE(from.Format(time.DateOnly)), entvisit.DayLTE(to.Format(time.DateOnly))).All(ctx)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, row := range rows {
		counts[row.Day] = row.Visitors
	}
	var days []*Day
	for date := from; !date.After(to); date = date.AddDate(0, 0, 1) {
		days = append(days, &Day{date, counts[date.Format(time.DateOnly)]})
	}
	return days, nil
}

func (s *Service) sketch(day string) string { return s.redis.Key("visitors:" + day) }
