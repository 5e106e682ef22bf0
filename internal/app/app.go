// Package app is the program: its settings, its commands, and the wiring of
// the features to the stores.
package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/samber/lo"

	"github.com/tandian/tandian/graph"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/discover"
	"github.com/tandian/tandian/internal/duplicate"
	"github.com/tandian/tandian/internal/export"
	"github.com/tandian/tandian/internal/feed"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/moderation"
	"github.com/tandian/tandian/internal/notification"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/payment"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/rating"
	"github.com/tandian/tandian/internal/request"
	"github.com/tandian/tandian/internal/review"
	"github.com/tandian/tandian/internal/sale"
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
	feature.Platform

	metrics  *prometheus.Registry
	hooks    []feature.Hooks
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
	a := &App{Platform: feature.Platform{Log: observers.Log}, metrics: prometheus.NewRegistry()}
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
	options := kv.Options{URL: settings.RedisURL, Prefix: a.Site.RedisPrefix(), Log: a.Log, Observe: observers.Redis}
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
	a.IDs, a.Installation, a.Launch = ident.New(a.Site.Secret), a.Site, serving.setup(settings)
	a.Caches = cache.NewGroup(a.Redis, uint64(max(1, serving.CacheMegabytes))<<20, a.metrics)
	a.Writer = outbox.New(a.DB, a.Redis, a.Caches.Drop)
	a.Events, a.Hub = event.NewQueue(a.DB), live.NewHub(a.Redis)
	a.Limiter = ratelimit.New(a.Redis, a.Log, serving.RateLimits, serving.rateOverrides)

	var images media.Storage = media.Folder(filepath.Join(settings.DataDir, "images"))
	if serving.S3URL != "" {
		if images, err = media.OpenBucket(ctx, serving.S3URL); err != nil {
			return err
		}
	}
	accounts := account.Settings{
		Site: a.Site, Region: settings.PhoneRegion, AdminPhones: settings.AdminPhones, SessionTTL: settings.SessionTTL, Dev: serving.Dev,
		SMSCountries: serving.SMSCountries, Texts: a.textSender(serving),
		BlockedWords: serving.blockedWords,
	}

	// A feature is built on earlier ones. That order also suits a deletion: an account's blogs go before its follows,
	// so that its followers' open feeds hear of each.
	on, words := a.Platform, serving.blockedWords
	a.Media = gather(a, media.New(on, images, serving.imageHosts))
	a.Acts = gather(a, acts.New(on))
	a.Accounts = gather(a, account.New(on, a.Media, accounts))
	a.Exports = gather(a, export.New(on, images, a.IDs))
	a.Visibility = visibility.New(on, a.Accounts)
	a.Staff = gather(a, staff.New(on, a.Accounts, shop.Lock))
	a.Shops = gather(a, shop.New(on, a.Staff, a.Media, words))
	a.Duplicates = gather(a, duplicate.New(on, a.Shops))
	a.Requests = gather(a, request.New(on, request.Features{Accounts: a.Accounts, Shops: a.Shops, Staff: a.Staff, Words: words}, a.Media))
	ratings := gather(a, rating.New(on, a.Accounts, a.Staff, a.Shops))
	a.Blogs = gather(a, blog.New(on, a.Accounts, a.Shops, ratings, a.Media, a.Visibility, words))
	a.Reviews = gather(a, review.New(on, a.Blogs, ratings, a.Staff, a.Visibility, words))
	a.Follows = gather(a, follow.New(on, a.Accounts, a.Visibility))
	a.Likes = gather(a, like.New(on, a.Blogs, a.Visibility))
	a.Feed = gather(a, feed.New(on, a.Accounts, a.Follows, a.Blogs, a.Visibility))
	a.Discover = gather(a, discover.New(on, a.Accounts, a.Blogs, a.Follows, a.Visibility))
	a.Vouchers = gather(a, voucher.New(on, a.Shops, a.Staff, words))
	a.Search = gather(a, search.New(on, a.Shops, a.Vouchers, serving.synonyms))
	a.Orders = gather(a, order.New(on, order.Features{
		Accounts: a.Accounts, Shops: a.Shops, Staff: a.Staff, Vouchers: a.Vouchers, Words: words,
	}, settings.OrderTTL))
	a.Sales = gather(a, sale.New(on, a.Vouchers, a.Orders))
	a.Payments = gather(a, payment.New(on, a.IDs, a.Vouchers, a.Orders, a.paymentSettings(serving)))
	a.Moderation = gather(a, moderation.New(on, moderation.Features{
		Accounts: a.Accounts, Blogs: a.Blogs, Follows: a.Follows, Media: a.Media, Reviews: a.Reviews, Shops: a.Shops,
		Vouchers: a.Vouchers, Visibility: a.Visibility,
	}))
	a.Notifications = gather(a, notification.New(on, notification.Features{
		Accounts: a.Accounts, Blogs: a.Blogs, Likes: a.Likes, Follows: a.Follows, Sales: a.Sales, Orders: a.Orders, Staff: a.Staff,
		Vouchers: a.Vouchers, Reviews: a.Reviews, Requests: a.Requests, Exports: a.Exports, Moderation: a.Moderation,
	}))
	a.Visits = gather(a, visit.New(on))
	if err := a.wireWebhooks(ctx, serving.WebhookSettings); err != nil {
		return err
	}
	a.Accounts.OnDeletion(a.PersonColumns()...)
	a.Exports.Include(a.PersonColumns()...)
	a.Shops.OnMerge(a.ShopColumns()...)
	return nil
}

// gather takes a feature's hooks, and returns the feature.
func gather[F interface{ Hooks() feature.Hooks }](a *App, built F) F {
	a.hooks = append(a.hooks, built.Hooks())
	return built
}

// PersonColumns lists what the features do when an account is deleted or exported.
func (a *App) PersonColumns() []feature.PersonColumn {
	return lo.FlatMap(a.hooks, func(hooks feature.Hooks, _ int) []feature.PersonColumn { return hooks.People })
}

// ShopColumns lists what they do when a shop is merged.
func (a *App) ShopColumns() []feature.ShopColumn {
	return lo.FlatMap(a.hooks, func(hooks feature.Hooks, _ int) []feature.ShopColumn { return hooks.Shops })
}

// Audit compares the counters, and the exact copies in Redis, with the rows.
func (a *App) Audit(ctx context.Context, report *audit.Report) error {
	for _, hooks := range a.hooks {
		if hooks.Audit == nil {
			continue
		}
		if err := hooks.Audit(ctx, report); err != nil {
			return err
		}
	}
	return a.Caches.Audit(ctx, report)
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
