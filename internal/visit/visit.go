// Package visit estimates each day's unique visitors. Today's sketch is a
// HyperLogLog in Redis; SQL keeps the highest count seen for each day.
package visit

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entvisit "github.com/tandian/tandian/ent/visitday"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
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
func New(on feature.Platform) *Service {
	return &Service{db: on.DB, redis: on.Redis, site: on.Site}
}

// Hooks copy the counts to SQL.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{Jobs: []job.Job{{Name: "save visitors", Every: 10 * time.Second, Pass: s.save}}, Stop: s.save}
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

// save copies yesterday's and today's counts to SQL. A count never falls, so a
// lost sketch does not erase its day.
func (s *Service) save(ctx context.Context) error {
	for _, day := range []string{s.site.Day(-1), s.site.Day(0)} {
		count, err := kv.Do(ctx, s.redis, func(pipe redis.Pipeliner) *redis.IntCmd { return pipe.PFCount(ctx, s.sketch(day)) })
		if err != nil {
			return err
		}
		if count.Val() == 0 {
			continue
		}
		_, err = s.db.Write(ctx, `
			INSERT INTO visit_days (day, visitors) VALUES ($1, $2) ON CONFLICT (day)
			DO UPDATE SET visitors = excluded.visitors WHERE visit_days.visitors < excluded.visitors`, day, count.Val())
		if err != nil {
			return err
		}
	}
	return nil
}

// Days returns every day of a range, both ends included.
func (s *Service) Days(ctx context.Context, by actor.Actor, from, to time.Time) ([]*Day, error) {
	if err := by.Require(actor.ReadRecords); err != nil {
		return nil, err
	}
	days, err := site.Days(from, to)
	if err != nil {
		return nil, err
	}
	_ = s.save(ctx) // without Redis the saved counts answer
	rows, err := s.db.Ent().VisitDay.Query().
		Where(entvisit.DayGTE(from.Format(time.DateOnly)), entvisit.DayLTE(to.Format(time.DateOnly))).All(ctx)
	if err != nil {
		return nil, err
	}
	counts := lo.Associate(rows, func(row *ent.VisitDay) (string, int) { return row.Day, row.Visitors })
	return slice.Map(days, func(date time.Time) *Day { return &Day{date, counts[date.Format(time.DateOnly)]} }), nil
}

func (s *Service) sketch(day string) string { return s.redis.Key("visitors:" + day) }
