package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

const ourName = "Tandian"

// unreachableLimits have the limiter do all its work and refuse nothing.
var unreachableLimits = []string{"--rate-limit=requests=10000000/1m", "--rate-limit=writes=10000000/1m"}

// tandian is the real binary. stores opens its database in this process, to load and to count.
type tandian struct {
	data     *dataset
	postgres *daemon.Postgres
	redis    *daemon.Redis
	process  *daemon.Tandian
	stores   *app.App
	metrics  string
	closers  []func() error
}

func (t *tandian) start(ctx context.Context, limiter bool) (err error) {
	if t.postgres, err = daemon.StartPostgres(daemon.PostgresOptions{Fsync: true, Settings: []string{"shared_buffers=1GB"}}); err != nil {
		return err
	}
	t.closers = append(t.closers, t.postgres.Close)
	if t.redis, err = daemon.StartRedis(); err != nil {
		return err
	}
	t.closers = append(t.closers, t.redis.Close)
	var settings app.Settings
	if err := kong.ApplyDefaults(&settings); err != nil {
		return err
	}
	settings.DatabaseURL, settings.RedisURL = t.postgres.URL, t.redis.URL
	if t.stores, err = app.Open(ctx, settings, app.Observers{Log: slog.Default()}); err != nil {
		return err
	}
	t.closers = append(t.closers, t.stores.Close)
	port, err := daemon.FreePort()
	if err := errors.Join(err, t.load(ctx)); err != nil {
		return err
	}
	t.metrics = fmt.Sprint("127.0.0.1:", port)
	if !limiter {
		return t.serve("--rate-limits=false")
	}
	return t.serve(unreachableLimits...)
}

// serve starts the server with more flags, in place of the one that is running.
func (t *tandian) serve(flags ...string) (err error) {
	if t.process != nil {
		if err := t.process.Stop(); err != nil {
			return err
		}
	}
	t.process, err = daemon.StartTandian(append([]string{
		"--database-url", t.postgres.URL, "--redis-url", t.redis.URL, "--metrics-listen", t.metrics,
		"--order-ttl=24h", "--admin-phones", phone(t.data.admin()),
	}, flags...)...)
	if err == nil {
		t.closers = append(t.closers, t.process.Close)
	}
	return err
}

func (t *tandian) close() (err error) {
	for i := len(t.closers) - 1; i >= 0; i-- {
		err = errors.Join(err, t.closers[i]())
	}
	return err
}

func (t *tandian) peakMemory() (uint64, error) { return daemon.PeakMemory(t.process.PIDs()[0]) }

func (t *tandian) server() server {
	return server{ourName, strings.TrimPrefix(t.process.URL, "http://"), connections, func() [3]time.Duration {
		return [3]time.Duration{daemon.CPUTime(t.process.PIDs()...), daemon.CPUTime(t.redis.PIDs()...), daemon.CPUTime(t.postgres.PIDs()...)}
	}}
}

func (t *tandian) dialect() dialect {
	return dialect{accepted: []byte(`"userErrors":[]`), liked: []byte(`"isLiked":true`), soldOut: []byte("SOLD_OUT")}
}

const guest = -1

func bearer(user int) string {
	if user == guest {
		return ""
	}
	return "Bearer " + strconv.FormatInt(int64(user+1), 36) + "." + sessionSecret
}

// graphQL takes a query with no quotation marks or line breaks.
func graphQL(user int, query, variables string) []byte {
	return request(http.MethodPost, "/graphql", bearer(user), `{"query":"`+query+`","variables":{`+variables+`}}`)
}

func (t *tandian) idVariable(kind ident.Kind, row int) string {
	return `"id":"` + t.stores.IDs.Encode(kind, int64(row+1)) + `"`
}

// These are the fields that hmdp returns.
const (
	shopFields = "id name type{id} images{url} area address location{latitude longitude} averagePrice soldCount ratingCount averageRating openHours"
	blogFields = "id shop{id} title images{url} content likeCount commentCount publishedAt editedAt author{id nickname avatarUrl} isLiked"
)

func (t *tandian) shop(user, shop int) []byte {
	return graphQL(user, "query($id:ID!){shop(id:$id){"+shopFields+"}}", t.idVariable(ident.Shop, shop))
}

func (t *tandian) viewer(user int) []byte { return graphQL(user, "{viewer{user{nickname}}}", "") }

func (t *tandian) hot(user int) []byte {
	return graphQL(user, "{hotBlogs(first:10){edges{node{"+blogFields+"}}}}", "")
}

func (t *tandian) feed(user int) []byte {
	return graphQL(user, "{feed(first:10){edges{node{"+blogFields+"}} pageInfo{endCursor}}}", "")
}

func (t *tandian) toggleLike(user, blog int) []byte {
	return graphQL(user, "mutation($id:ID!){toggleBlogLike(id:$id){userErrors{code}}}", t.idVariable(ident.Blog, blog))
}

func (t *tandian) storedLikes(ctx context.Context, blog int) (int, error) {
	return store.SelectOne[int](ctx, t.stores.DB, `SELECT like_count FROM blogs WHERE id = $1`, blog+1)
}

func (t *tandian) openSale(ctx context.Context, stock int) (func(int) []byte, func() (int, error), error) {
	id, err := t.createSale(ctx, stock)
	buy := func(user int) []byte {
		return graphQL(user, "mutation($id:ID!){seckillVoucher(id:$id){order{id} userErrors{code}}}", `"id":"`+id+`"`)
	}
	return buy, func() (int, error) { return t.storedOrders(ctx, id) }, err
}

func (t *tandian) createSale(ctx context.Context, stock int) (id string, err error) {
	answer, err := call(ctx, t.server(), graphQL(t.data.admin(), "mutation($input:CreateVoucherInput!){createVoucher(input:$input){voucher{id}}}",
		fmt.Sprintf(`"input":{"shopId":%q,"title":"Half off","price":5000,"faceValue":10000,"seckill":{"stock":%d,"beginsAt":%q,"endsAt":%q}}`,
			t.stores.IDs.Encode(ident.Shop, 1), stock, hoursFromNow(-1), hoursFromNow(1))), `"id"`)
	return gjson.GetBytes(answer, "data.createVoucher.voucher.id").Str, err
}

func (t *tandian) storedOrders(ctx context.Context, voucher string) (int, error) {
	return store.SelectOne[int](ctx, t.stores.DB,
		`SELECT count(*) FROM orders WHERE voucher_id = $1 AND status = 'UNPAID'`, t.stores.IDs.Decode(ident.Voucher, voucher))
}

func hoursFromNow(hours time.Duration) string {
	return time.Now().Add(hours * time.Hour).Format(time.RFC3339)
}

// profile records the server for the length of a run, and returns how to wait for that.
func (t *tandian) profile(ctx context.Context, o options, work string) (wait func()) {
	if o.profiles == "" {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		path := fmt.Sprint("/debug/pprof/profile?seconds=", max(int(o.duration.Seconds()), 1))
		profile, err := call(ctx, server{address: t.metrics}, request(http.MethodGet, path, "", ""), "")
		file := filepath.Join(o.profiles, lo.KebabCase(work)+".prof")
		if err := errors.Join(err, os.MkdirAll(o.profiles, 0o755), os.WriteFile(file, profile, 0o644)); err != nil {
			log.Print("-profiles: ", err)
		}
	}()
	return func() { <-done }
}
