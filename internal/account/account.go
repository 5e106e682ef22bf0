// Package account is sign-in, sessions, profiles and check-ins.
package account

import (
	"log/slog"
	"slices"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/sms"
)

// Settings are the operator's choices.
type Settings struct {
	Site site.Site
	// Region is assumed for a phone without a country code.
	Region string
	// AdminPhones are in E.164 form.
	AdminPhones []string
	SessionTTL  time.Duration
	// BlockedWords may not be in a profile.
	BlockedWords *blockedwords.List
	// Dev gives each login code to whoever asked for it.
	Dev bool
	// Texts delivers login codes, if set.
	Texts sms.Sender
	// SMSCountries are the regions whose phones get codes. None means all.
	SMSCountries []string
}

// Service is the feature.
type Service struct {
	// Deleted is recorded with the user's row locked and already emptied.
	Deleted *event.Kind[Event]
	// Renamed is recorded with the ID of an account, whose row is locked, that is new or has a new nickname.
	Renamed *event.Kind[int64]
	// ProfileReset is recorded when a moderator resets a profile.
	ProfileReset *event.Kind[Event]
	// StandingChanged is recorded when a suspension begins or ends, with the user's row locked and already changed.
	StandingChanged *event.Kind[Event]
	// Returned is recorded when an account, whose row is locked, gets a phone that another has had.
	Returned *event.Kind[Return]

	db       *store.DB
	writer   *outbox.Writer
	redis    kv.Client
	limiter  *ratelimit.Limiter
	log      *slog.Logger
	avatars  *media.Column
	settings Settings
	ejected  *cache.Single[Ejected]
	users    *cache.Cache[ent.User]
	sessions *cache.Cache[session]
	renewals *batch.Loader[int64, struct{}]
	streams  streams
	logouts  *live.Notifier

	suspensionEnds *event.Kind[Event]
	purgedAgain    *event.Kind[Event]
	people         []feature.PersonColumn
}

// New returns the feature.
func New(on feature.Platform, media *media.Service, settings Settings) *Service {
	s := &Service{db: on.DB, writer: on.Writer, redis: on.Redis, limiter: on.Limiter, log: on.Log, settings: settings}
	s.logouts = on.Hub.Notifier("logouts")
	on.Hub.BeforeSend(s.endDeadStreams)
	s.avatars = media.Declare(s.avatarColumn())
	s.users = cache.New(on.Caches, cache.Spec[ent.User]{Name: "user", Load: s.loadUsers})
	s.sessions = cache.New(on.Caches, cache.Spec[session]{Name: "session", Load: s.loadSessions})
	s.ejected = cache.NewSingle(on.Caches, cache.SingleSpec[Ejected]{Name: "ejected", SkipAudit: true, Load: s.loadEjected})
	s.renewals = batch.NewLoader(s.renew)
	s.streams.byUser = map[int64][]*stream{}
	s.Deleted, s.ProfileReset, s.purgedAgain = event.NewKind[Event](on.Events), event.NewKind[Event](on.Events), event.NewKind[Event](on.Events)
	s.StandingChanged, s.suspensionEnds = event.NewKind[Event](on.Events), event.NewKind[Event](on.Events)
	s.Returned, s.Renamed = event.NewKind[Return](on.Events), event.NewKind[int64](on.Events)
	s.suspensionEnds.OneByOne(event.Options{Name: "end suspensions"}, s.endSuspension)
	s.consumeDeletions()
	return s
}

// Hooks end the streams of dead sessions, and delete the rows of expired ones.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Jobs: []job.Job{
			{Name: "end streams", Every: time.Second, Wake: s.logouts.Heard, Pass: s.endDeadStreams},
			{Name: "prune sessions", Every: time.Minute, Pass: s.pruneSessions},
		},
		People: []feature.PersonColumn{
			{Name: "users.id", Kept: "Delete empties the row, which its orders need.", Export: feature.Export{
				File:   "profile",
				Fields: `id AS "user", phone, nickname, avatar_url AS photo, bio, city, created_at, checked_in_on, check_in_streak, suspended_until AS suspension_ends_at`,
			}},
			{Name: "sessions.user_id", Close: s.endAllSessions, Export: feature.Export{File: "sessions", Fields: "expires_at"}},
			{Name: "users.successor_id", Kept: linksPhones, Withheld: earlierOwners},
			{Name: "former_phones.user_id", Kept: linksPhones, Withheld: "It holds only a keyed hash."},
			{Name: "former_phones.heir_id", Kept: linksPhones, Withheld: earlierOwners},
			feature.Deleted(s.db, "idempotency_keys.user_id").NotExported("It holds only a client's own random keys."),
		},
	}
}

const (
	linksPhones   = "It links a phone's accounts, so that signing up again resets nothing."
	earlierOwners = "An earlier account of the phone may have been someone else's."
)

func (s *Service) isAdmin(phone string) bool { return slices.Contains(s.settings.AdminPhones, phone) }
