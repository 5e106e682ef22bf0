package system

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

// catalogue plays a random history of reviews, jobs, suspensions, requests, sales and merges on two real processes, and
// on a model. Every step is safe to repeat, so one that a kill cuts off is sent again.
type catalogue struct {
	t       *testing.T
	random  *rand.Rand
	servers []*daemon.Tandian
	admin   *testkit.Client
	people  []*testkit.Client
	steps   int

	shops     []*modelShop
	reviews   []*modelReview
	suspended map[*testkit.Client]bool
}

type modelShop struct {
	id, voucher string
	heir        *modelShop
	price, paid int
	hasWorked   map[*testkit.Client]bool
}

type modelReview struct {
	id     string
	author *testkit.Client
	shop   *modelShop
	stars  int
}

func (s *modelShop) current() *modelShop {
	for s.heir != nil {
		s = s.heir
	}
	return s
}

func TestACatalogueAgreesWithAModelThroughCrashes(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	testkit.NeedRealStores(t)
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { keepCatalogue(t, uint64(seed)) })
	}
}

func keepCatalogue(t *testing.T, seed uint64) {
	site := testkit.Start(t)
	c := &catalogue{t: t, random: rand.New(rand.NewPCG(seed, 22)), admin: site.Admin(), people: site.Users(8), suspended: map[*testkit.Client]bool{}}
	food := c.admin.NewType("Food")
	for range 12 {
		id := c.admin.NewShop("Stall", food, 30, 120)
		c.shops = append(c.shops, &modelShop{id: id, voucher: c.admin.NewVoucher(id, 100, ""), hasWorked: map[*testkit.Client]bool{}})
	}
	// A merge of the first shop takes long enough for a kill to land in the middle.
	site.LoadBlogs(site.LoadUsers(2000, 3000))
	site.Exec(`UPDATE blogs SET shop_id = $1`, site.Row(ident.Shop, c.shops[0].id))
	site.Stop()
	c.servers = []*daemon.Tandian{serve(t, site.StoreFlags()...), serve(t, site.StoreFlags()...)}
	stores, err := app.Open(t.Context(), site.Settings.Settings, app.Observers{Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, stores.Close()) })

	for round := range 8 {
		for range 25 {
			c.step()
		}
		var striking sync.WaitGroup
		delay := time.Duration(c.random.IntN(150)) * time.Millisecond
		striking.Go(func() {
			time.Sleep(delay)
			for _, server := range c.servers[:1+round%2] {
				_ = server.Kill()
				assert.NoError(t, server.Start())
			}
		})
		c.merge()
		for range 10 {
			c.step()
		}
		striking.Wait()
	}
	testkit.Eventually(t, "the merges", func() bool {
		// Their last passes are brought forward.
		_, err := stores.DB.Write(t.Context(), `UPDATE events SET due_at = 0 WHERE consumer = 'merge shops' AND attempts = 0`)
		require.NoError(t, err)
		return lo.Must(store.SelectOne[int](t.Context(), stores.DB, `SELECT count(*) FROM events WHERE consumer = 'merge shops'`)) == 0
	})
	c.compare(stores.Site.Day(-1), stores.Site.Day(0))
	status, out, complaints := site.Command("check")
	assert.Zero(t, status, out, complaints)
}

// send repeats a mutation until it is answered. Any refusal must be among those allowed.
func (c *catalogue) send(by *testkit.Client, allowed, call, selection string, values ...any) gjson.Result {
	answer := until(c.t, func() testkit.Answer { return by.At(pick(c.random, c.servers).URL).Try(call, selection, values...) })
	require.Contains(c.t, append(strings.Fields(allowed), ""), answer.Code(), "%s: %s", call, answer.Body)
	return answer.Payload()
}

func (c *catalogue) step() {
	c.steps++
	person, shop, key := pick(c.random, c.people), pick(c.random, c.shops), fmt.Sprint("step ", c.steps)
	switch choice := c.random.IntN(10); {
	case choice == 0:
		c.suspended[person] = !c.suspended[person] && c.random.IntN(2) == 0
		c.send(c.admin, "", "suspendUser(id:?, until:?)", "", person.ID, lo.Ternary(c.suspended[person], new(time.Now().Add(time.Hour)), nil))
	case c.suspended[person]:
	case choice == 1:
		code := c.send(c.admin, "", "inviteStaff(shopId:?, role:CASHIER)", "code", shop.current().id).Get("code").Str
		c.send(person, "WRONG_CODE INVALID", "joinShop(code:?)", "", code)
		c.send(person, "", "removeStaff(shopId:?, userId:?)", "", shop.current().id, person.ID)
		shop.current().hasWorked[person] = true
	case choice == 2:
		request := c.send(person, "", "suggestShopEdit(id:?, input:{averagePrice:?})", "shopRequest{id}", shop.id, c.steps).Get("shopRequest.id").Str
		c.send(c.admin, "WRONG_STATUS", "resolveShopRequest(id:?, approve:true)", "", request)
		shop.current().price = c.steps
	case choice == 3:
		order := c.send(person, "", "buyVoucher(id:?, idempotencyKey:?)", "order{id}", shop.voucher, key).Get("order.id").Str
		c.send(c.admin, "", "confirmOrderPayment(id:?, reference:?)", "", order, key)
		shop.current().paid += 100
	case choice == 4 && len(c.reviews) > 0:
		review := pick(c.random, c.reviews)
		c.send(c.admin, "NOT_FOUND", "deleteBlog(id:?)", "", review.id)
		c.reviews = lo.Without(c.reviews, review)
	case choice == 5 && len(c.reviews) > 0:
		if review := pick(c.random, c.reviews); !c.suspended[review.author] {
			review.shop, review.stars = shop, 1+c.random.IntN(5)
			c.send(review.author, "", "updateBlog(id:?, input:{shopId:?, rating:?})", "", review.id, shop.id, review.stars)
		}
	default:
		review := &modelReview{author: person, shop: shop, stars: 1 + c.random.IntN(5)}
		const publish = `publishBlog(input:{title:"A", content:"B", shopId:?, rating:?}, idempotencyKey:?)`
		review.id = c.send(person, "", publish, "blog{id}", shop.id, review.stars, key).Get("blog.id").Str
		c.reviews = append(c.reviews, review)
	}
}

func (c *catalogue) merge() {
	old := c.shops[0].current()
	heir := pick(c.random, lo.Filter(c.shops, func(s *modelShop, _ int) bool { return s.heir == nil && s != old }))
	c.send(c.admin, "", "mergeShops(id:?, into:?)", "", old.id, heir.id)
	old.heir, heir.paid, old.paid = heir, heir.paid+old.paid, 0
	maps.Copy(heir.hasWorked, old.hasWorked)
}

func (c *catalogue) compare(from, to string) {
	for _, shop := range c.shops {
		about := lo.Filter(c.reviews, func(r *modelReview, _ int) bool { return r.shop.current() == shop })
		slices.Reverse(about)
		counted := lo.Filter(lo.UniqBy(about, func(r *modelReview) *testkit.Client { return r.author }), func(r *modelReview, _ int) bool {
			return !c.suspended[r.author] && !shop.hasWorked[r.author]
		})
		stars := lo.Times(5, func(i int) int { return lo.CountBy(counted, func(r *modelReview) bool { return r.stars == i+1 }) })
		blogs := len(about) + lo.Ternary(shop == c.shops[0].current(), 3000, 0)
		expected := lo.Must(json.Marshal([]any{
			shop.heir != nil, lo.EmptyableToPtr(shop.price), stars, blogs, shop.paid / 100, lo.Map(counted, func(r *modelReview, _ int) string { return r.id }),
		}))
		for _, server := range c.servers {
			got := c.admin.At(server.URL).Get(`shop(id:?){closed averagePrice ratingCounts blogs{totalCount} soldCount
				reviews(first:100){edges{node{id}}} sales(from:?, to:?){paid}}`, shop.id, from, to)
			assert.JSONEq(c.t, string(expected), got.Get("[closed,averagePrice,ratingCounts,blogs.totalCount,soldCount,reviews.edges.#.node.id]").Raw)
			assert.EqualValues(c.t, shop.paid, got.Get("sales.0.paid").Int()+got.Get("sales.1.paid").Int())
		}
	}
}
