// Package account is sign-in, sessions, profiles and check-ins.
package account

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/store"
)

// Settings are the operator's choices.
type Settings struct {
	Site site.Site
	// Region is assumed for a phone without a country code.
	Region string
	// AdminPhones are in E.164 form.
	AdminPhones []string
	SessionTTL  time.Duration
	// Dev gives each login code to whoever asked for it.
	Dev bool
	// Webhook delivers login codes, if set.
	Webhook *Webhook
}

// Service is the feature.
type Service struct {
	// Users reads users by ID, without their phones.
	Users *cache.Cache[ent.User]

	db       *store.DB
	writer   *outbox.Writer
	redis    *kv.Client
	limiter  *ratelimit.Limiter
	settings Settings
	sessions *cache.Cache[session]
	renewals *batch.Loader[int64, struct{}]
	streams  streams
	logouts  *live.Topic
}

// New returns the feature.
func New(db *store.DB, writer *outbox.Writer, redis *kv.Client, caches *cache.Group, bus *live.Bus,
	limiter *ratelimit.Limiter, settings Settings,
) *Service {
	s := &Service{db: db, writer: writer, redis: redis, limiter: limiter, settings: settings, logouts: bus.Topic("logouts")}
	s.Users = cache.New(caches, cache.Spec[ent.User]{Name: "user", Load: s.loadUsers})
	s.sessions = cache.New(caches, cache.Spec[session]{Name: "session", TTL: time.Minute, Load: s.loadSessions})
	s.renewals = batch.NewLoader(s.renew)
	s.streams.byUser = map[int64][]*stream{}
	return s
}

// Jobs end the streams of dead sessions, and delete those sessions.
func (s *Service) Jobs() []job.Job {
	return []job.Job{
		{Name: "end streams", Every: time.Second, Wake: s.logouts.Heard, Pass: s.EndDeadStreams},
		{Name: "prune sessions", Every: time.Minute, Pass: s.pruneSessions},
	}
}

func (s *Service) loadUsers(ctx context.Context, ids []int64) (map[int64]*ent.User, error) {
	rows, err := s.db.Ent().User.Query().Where(store.In(entuser.FieldID, ids)).All(ctx)
	return lo.KeyBy(rows, func(u *ent.User) int64 { return u.ID }), err
}

func (s *Service) isAdmin(phone string) bool { return slices.Contains(s.settings.AdminPhones, phone) }
