package follow_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
)

func TestIdenticalFollowsAtOnceMakeOneFollower(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	const state = "user(id:?){followerCount isFollowing followers{edges{followsBack}}}"
	testkit.AtOnce(20, func(int) { ann.Follow(bob, bob) })
	assert.JSONEq(t, `{"followerCount":1,"isFollowing":true,"followers":{"edges":[{"followsBack":false}]}}`, ann.Get(state, bob.ID).Raw)
	testkit.AtOnce(20, func(int) { ann.Unfollow(bob) })
	assert.JSONEq(t, `{"followerCount":0,"isFollowing":false,"followers":{"edges":[]}}`, ann.Get(state, bob.ID).Raw)
}

func TestEveryoneFollowsEveryoneAtOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	people := site.Users(12)
	testkit.AtOnce(144, func(i int) {
		if i/12 != i%12 {
			people[i/12].Follow(people[i%12])
		}
	})
	for _, person := range people[1:] {
		assert.JSONEq(t, `{"followerCount":11,"followingCount":11,"isMutual":true}`,
			people[0].Get("user(id:?){followerCount followingCount isMutual}", person.ID).Raw)
	}
	assert.Empty(t, site.Differences(false))
}

func TestListsAreNewestFirstAndMarkMutualFollows(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob, others := site.User(1), site.User(2), site.Users(5)
	for _, other := range others {
		ann.Follow(other)
	}
	others[3].Follow(ann)
	others[0].Follow(ann)
	bob.Follow(others[1], others[2], ann)

	following := bob.Edges("user(id:?){following(PAGE) EDGES}", "following", "followsBack node{id}", 2, ann.ID)
	require.Len(t, following, 5)
	for i, edge := range following {
		assert.Equal(t, others[4-i].ID, edge.Get("node.id").Str)
		assert.Equal(t, i == 1 || i == 4, edge.Get("followsBack").Bool())
	}
	assert.Equal(t, testkit.IDsOf(bob, others[0], others[3]), bob.IDs("user(id:?){followers(PAGE) EDGES}", "followers", 2, ann.ID))
	const common = "user(id:?){commonFollows(PAGE) EDGES}"
	assert.ElementsMatch(t, testkit.IDsOf(others[1], others[2]), bob.IDs(common, "commonFollows", 1, ann.ID))
	assert.Empty(t, site.Guest().IDs(common, "commonFollows", 1, ann.ID))
	assert.JSONEq(t, `{"isFollowing":false,"isFollowedBy":true,"isMutual":false}`, ann.Get("user(id:?){isFollowing isFollowedBy isMutual}", bob.ID).Raw)
}

func TestABadBatchChangesNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	assert.Equal(t, "INVALID", ann.Try("followUsers(ids:?)", "", []string{bob.ID, ann.ID}).Code())
	assert.Equal(t, "NOT_FOUND", ann.Try("followUsers(ids:?)", "", []string{bob.ID, site.IDs.Encode(ident.User, 999)}).Code())
	assert.NotEmpty(t, ann.Try("followUsers(ids:?)", "", slices.Repeat([]string{bob.ID}, 101)).Code())
	assert.Zero(t, site.Number(`SELECT count(*) FROM follows`))
}

func TestTheCapHoldsInARace(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, last := site.User(1), site.Users(8)
	site.LoadFollows(slices.Repeat([]int64{ann.Row}, 9_999), site.LoadUsers(10_000, 9_999))
	codes := make([]string, len(last))
	testkit.AtOnce(len(last), func(i int) { codes[i] = ann.Try("followUsers(ids:[?])", "", last[i].ID).Code() })
	assert.ElementsMatch(t, append(slices.Repeat([]string{"LIMIT_REACHED"}, 7), ""), codes)
	ann.Follow(last[slices.Index(codes, "")]) // a repeat adds nobody, so it is allowed
	assert.EqualValues(t, 10_000, ann.Get("user(id:?){followingCount}", ann.ID).Get("followingCount").Int())
}
