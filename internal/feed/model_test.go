package feed_test

import (
	"flag"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/tandian/tandian/internal/testkit"
)

// TestMain sets defaults, which -rapid.seed and -rapid.checks override.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "20240229", "rapid.checks": strconv.Itoa(testkit.Size(3, 20)), "rapid.steps": "60", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

type modelBlog struct {
	id     string
	author *testkit.Client
	likers []*testkit.Client // earliest first
}

// model is the social features with no stores: lists, newest first.
type model struct {
	people    []*testkit.Client
	blogs     []*modelBlog
	following map[*testkit.Client][]*testkit.Client
	liked     map[*testkit.Client][]string
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

func TestRandomHistoriesAgreeWithAModel(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	playHistories(t, site, site.FlushRedis)
}

func TestRandomHistoriesAgreeWithAModelThoughRedisGoesBack(t *testing.T) {
	t.Parallel()
	redis, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis)
	var earlier []byte
	// Each restart goes back to what Redis held just before the last one.
	playHistories(t, site, func() {
		latest, err := redis.Snapshot()
		require.NoError(t, err)
		if earlier != nil {
			require.NoError(t, redis.RestartFrom(earlier))
			site.AwaitReady()
		}
		earlier = latest
	})
}

func playHistories(t *testing.T, site *testkit.Site, fault func()) {
	firstPerson := 0
	rapid.Check(t, func(rt *rapid.T) {
		m := &model{following: map[*testkit.Client][]*testkit.Client{}, liked: map[*testkit.Client][]string{}}
		for range 4 {
			firstPerson++
			m.people = append(m.people, site.User(firstPerson))
		}
		person := func(rt *rapid.T) *testkit.Client { return m.people[rapid.IntRange(0, 3).Draw(rt, "person")] }
		blog := func(rt *rapid.T) *modelBlog {
			if len(m.blogs) == 0 {
				rt.Skip("no blogs")
			}
			return m.blogs[rapid.IntRange(0, len(m.blogs)-1).Draw(rt, "blog")]
		}
		publish := func(rt *rapid.T) {
			author := person(rt)
			m.blogs = slices.Insert(m.blogs, 0, &modelBlog{id: author.Publish("Dumplings"), author: author})
		}
		follow := func(rt *rapid.T) {
			if from, to := person(rt), person(rt); from != to {
				if from.Follow(to); !slices.Contains(m.following[from], to) {
					m.following[from] = slices.Insert(m.following[from], 0, to)
				}
			}
		}
		click := func(rt *rapid.T) {
			m.click(person(rt), blog(rt), rapid.SampledFrom([]string{"likeBlog", "toggleBlogLike", "unlikeBlog"}).Draw(rt, "click"))
		}
		rt.Repeat(map[string]func(*rapid.T){
			"publish": publish, "publish more": publish, "follow": follow, "follow more": follow, "click": click, "click more": click,
			"delete": func(rt *rapid.T) { m.delete(blog(rt)) },
			"unfollow": func(rt *rapid.T) {
				if from, to := person(rt), person(rt); from != to {
					from.Unfollow(to)
					m.following[from] = without(m.following[from], to)
				}
			},
			"fault": func(*rapid.T) { fault() },
			"": func(rt *rapid.T) {
				viewer, size := person(rt), rapid.IntRange(2, 6).Draw(rt, "page size")
				m.checkFeed(rt, viewer, size)
				m.checkPerson(rt, viewer, person(rt), size)
			},
		})
	})
	require.Empty(t, site.Differences(false))
}

func (m *model) click(by *testkit.Client, blog *modelBlog, mutation string) {
	by.Must(mutation+"(id:?)", "", blog.id)
	switch liked := slices.Contains(blog.likers, by); {
	case liked && mutation != "likeBlog":
		blog.likers, m.liked[by] = without(blog.likers, by), without(m.liked[by], blog.id)
	case !liked && mutation != "unlikeBlog":
		blog.likers, m.liked[by] = append(blog.likers, by), slices.Insert(m.liked[by], 0, blog.id)
	}
}

func (m *model) delete(blog *modelBlog) {
	blog.author.Must("deleteBlog(id:?)", "", blog.id)
	m.blogs = without(m.blogs, blog)
	for person, liked := range m.liked {
		m.liked[person] = without(liked, blog.id)
	}
}

func (m *model) checkFeed(t *rapid.T, viewer *testkit.Client, size int) {
	want := slices.DeleteFunc(slices.Clone(m.blogs), func(b *modelBlog) bool { return !slices.Contains(m.following[viewer], b.author) })
	edges := viewer.Edges("feed(PAGE) EDGES", "", "node{id likeCount isLiked topLikers{id}}", size)
	require.Len(t, edges, len(want))
	for i, blog := range want {
		got := edges[i].Get("node")
		require.Equal(t, blog.id, got.Get("id").Str)
		require.EqualValues(t, len(blog.likers), got.Get("likeCount").Int())
		require.Equal(t, slices.Contains(blog.likers, viewer), got.Get("isLiked").Bool())
		require.Equal(t, testkit.IDsOf(blog.likers...), testkit.Strings(got.Get("topLikers.#.id")))
	}
}

func (m *model) checkPerson(t *rapid.T, viewer, person *testkit.Client, size int) {
	list := func(name string) []string {
		return viewer.IDs("user(id:?){"+name+"(PAGE) EDGES}", name, size, person.ID)
	}
	written, followers, common := []string{}, []string{}, []string{}
	for _, blog := range m.blogs {
		if blog.author == person {
			written = append(written, blog.id)
		}
	}
	for _, other := range m.people {
		if slices.Contains(m.following[other], person) {
			followers = append(followers, other.ID)
		}
		if slices.Contains(m.following[viewer], other) && slices.Contains(m.following[person], other) {
			common = append(common, other.ID)
		}
	}
	require.Equal(t, written, list("blogs"))
	require.Equal(t, append([]string{}, m.liked[person]...), list("likedBlogs"))
	require.Equal(t, testkit.IDsOf(m.following[person]...), list("following"))
	require.ElementsMatch(t, followers, list("followers"))
	require.ElementsMatch(t, common, list("commonFollows"))

	follows, followed := slices.Contains(m.following[viewer], person), slices.Contains(m.following[person], viewer)
	require.Equal(t, testkit.Object{
		"isFollowing": follows, "isFollowedBy": followed, "isMutual": follows && followed,
		"followerCount": float64(len(followers)), "followingCount": float64(len(m.following[person])),
		"blogs": testkit.Object{"totalCount": float64(len(written))},
	}, viewer.Get("user(id:?){isFollowing isFollowedBy isMutual followerCount followingCount blogs{totalCount}}", person.ID).Value())
}
