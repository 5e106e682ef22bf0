// Package app is the program: its settings, its commands, and the wiring of
// the features to the stores.
package app

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tandian/tandian/graph"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/feed"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/moderation"
	"github.com/tandian/tandian/internal/notification"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/rating"
	"github.com/tandian/tandian/internal/search"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/staff"
	"github.com/tandian/tandian/internal/visibility"
	"github.com/tandian/tandian/internal/visit"
	"github.com/tandian/tandian/internal/voucher"
	"github.com/tandian/tandian/internal/webhook"
)

// App is the features on open stores.
type App struct {
	graph.Features

	DB     *store.DB
	Redis  kv.Client
	Writer *outbox.Writer

	log      *slog.Logger
	metrics  *prometheus.Registry
	caches   *cache.Group
	events   *event.Queue
	hub      *live.Hub
	limiter  *ratelimit.Limiter
	ratings  *rating.Service
	webhooks *webhook.Sender
	closers  []func() error
}

// Observers watch the program. Only Log is required.
type Observers struct {
	Log *slog.Logger
	// SQL and Redis are called after each statement and each round trip.
	SQL   store.Observer
	Redis func(context.Context)
}

// Open is for a command, which may run beside a server and runs no jobs.
func Open(ctx context.Context, settings Settings, observers Observers) (*App, error) {
	return open(ctx, settings, nil, observers)
}

func open(ctx context.Context, settings Settings, serving *ServeSettings, observers Observers) (*App, error) {
	if err := settings.normalise(); err != nil {
		return nil, err
	}
	a := &App{log: observers.Log, metrics: prometheus.NewRegistry()}
	err := a.connect(ctx, settings, serving != nil, observers)
	if err == nil {
		err = settings.adopt(a.Site)
	}
	if err == nil {
		err = a.wire(ctx, settings, cmp.Or(serving, &ServeSettings{}))
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) connect(ctx context.Context, settings Settings, serving bool, observers Observers) (err error) {
	if a.DB, err = openSQL(ctx, settings, observers); err != nil {
		return err
	}
	a.onClose(a.DB.Close)
	if a.Site, err = a.loadSite(ctx, settings, serving); err != nil {
		return err
	}
	options := kv.Options{URL: settings.RedisURL, Prefix: a.Site.RedisPrefix(), Log: a.log, Observe: observers.Redis}
	// An old count is too low, but better than none.
	options.Spared = []string{"rate:", "visitors:"}
	if options.Observe == nil {
		options.Observe = func(context.Context) {}
	}
	if options.URL == "" && serving {
		options.URL, err = a.serveEmbeddedRedis(ctx, settings.DataDir)
	} else if options.URL == "" {
		options.URL, err = a.joinEmbeddedRedis(settings.DataDir)
	}
	if err != nil {
		return err
	}
	if a.Redis, err = kv.Open(ctx, options); err != nil {
		return err
	}
	a.onClose(a.Redis.Close)
	return nil
}

func (a *App) wire(ctx context.Context, settings Settings, serving *ServeSettings) (err error) {
	a.IDs = ident.New(a.Site.Secret)
	a.Writer, a.caches = outbox.New(a.DB, a.Redis), cache.NewGroup(a.Redis, a.metrics)
	a.events, a.hub = event.NewQueue(a.DB), live.NewHub(a.Redis)
	a.limiter = ratelimit.New(a.Redis, a.log, serving.RateLimits, serving.rateOverrides)

	var images media.Storage = media.Folder(filepath.Join(settings.DataDir, "images"))
	if serving.S3URL != "" {
		if images, err = media.OpenBucket(ctx, serving.S3URL); err != nil {
			return err
		}
	}
	a.Media = media.New(a.DB, a.Writer, a.events, images, serving.imageHosts, a.limiter, a.log)

	accounts := account.Settings{
		Site: a.Site, Region: settings.PhoneRegion, AdminPhones: settings.AdminPhones, SessionTTL: settings.SessionTTL, Dev: serving.Dev,
		SMSCountries: serving.SMSCountries,
		BlockedWords: serving.blockedWords,
	}
	if serving.SMSWebhookURL != "" {
		accounts.Webhook = &account.Webhook{URL: serving.SMSWebhookURL, Secret: cmp.Or(serving.SMSWebhookSecret, a.webhookSecret())}
	}
	visible := visibility.New(a.DB, a.caches)
	a.Accounts = account.New(a.DB, a.Writer, a.Redis, a.caches, a.events, a.hub, a.limiter, a.Media, visible, accounts)
	a.Staff = staff.New(a.DB, a.Writer, a.events, a.limiter, a.Accounts)
	a.Shops = shop.New(a.DB, a.Writer, a.caches, a.events, a.Staff, a.Media)
	a.Search = search.New(a.DB, a.Shops, a.Site.Zone)
	a.ratings = rating.New(a.DB, a.Writer, a.events, a.Accounts, a.Staff, a.Shops)
	a.Blogs = blog.New(a.DB, a.Writer, a.caches, a.events, a.Shops, a.ratings, a.Media, visible, serving.blockedWords)
	a.Follows = follow.New(a.DB, a.Writer, a.caches, a.events, a.Accounts, visible)
	a.Likes = like.New(a.DB, a.Writer, a.caches, a.events, a.Accounts, a.Blogs, visible)
	a.Feed = feed.New(a.DB, a.Redis, a.caches, a.hub, a.Accounts, a.Follows, a.Blogs, visible)
	a.Vouchers = voucher.New(a.DB, a.Writer, a.caches, a.events, a.Shops, a.Staff)
	a.Orders = order.New(order.Dependencies{
		DB: a.DB, Writer: a.Writer, Redis: a.Redis, Events: a.events, Hub: a.hub, Limiter: a.limiter, Log: a.log,
		Accounts: a.Accounts, Shops: a.Shops, Staff: a.Staff, Vouchers: a.Vouchers, TTL: settings.OrderTTL, Zone: a.Site.Zone,
	})
	a.Moderation = moderation.New(a.DB, a.Writer, a.events, moderation.Features{
		Accounts: a.Accounts, Blogs: a.Blogs, Follows: a.Follows, Shops: a.Shops, Visibility: visible,
	})
	a.Notifications = notification.New(notification.Dependencies{
		DB: a.DB, Writer: a.Writer, Events: a.events, Hub: a.hub, Visibility: visible,
		Accounts: a.Accounts, Blogs: a.Blogs, Likes: a.Likes, Follows: a.Follows, Vouchers: a.Vouchers, Orders: a.Orders,
	})
	a.wireDeletion()
	if err := a.wireWebhooks(ctx, serving.WebhookSettings); err != nil {
		return err
	}
	a.Visits = visit.New(a.DB, a.Redis, a.Site)
	return nil
}

func (a *App) webhookSecret() string {
	mac := hmac.New(sha256.New, a.Site.Secret)
	mac.Write([]byte("sms webhook"))
	return hex.EncodeToString(mac.Sum(nil))
}

func (a *App) jobs() []job.Job {
	return slices.Concat(
		[]job.Job{a.Writer.Job(), a.Visits.Job(), a.Notifications.Job(), a.Moderation.Job(), a.webhooks.Job()},
		a.events.Jobs(), a.hub.Jobs(),
		a.Accounts.Jobs(), a.Search.Jobs(), a.Feed.Jobs(), a.Orders.Jobs(),
	)
}

// Audit compares the counters, and the exact copies in Redis, with the rows.
func (a *App) Audit(ctx context.Context, report *audit.Report) error {
	for _, check := range []func(context.Context, *audit.Report) error{
		a.Follows.Audit, a.Likes.Audit, a.Blogs.Audit, a.Orders.Audit, a.ratings.Audit, a.Notifications.Audit, a.caches.Audit,
	} {
		if err := check(ctx, report); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) onClose(closer func() error) { a.closers = append(a.closers, closer) }

// Close closes what was opened, last first.
func (a *App) Close() (err error) {
	for _, closer := range slices.Backward(a.closers) {
		err = errors.Join(err, closer())
	}
	a.closers = nil
	return err
}
