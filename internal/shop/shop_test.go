package shop_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func rate(person *testkit.Client, shop string, stars int) (blog string) {
	return person.Must(`publishBlog(input:{title:"Visited", content:"Fine.", shopId:?, rating:?})`, "blog{id}", shop, stars).Get("blog.id").Str
}

func TestAnUpdateChangesOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	admin.Must(`updateShop(id:?, input:{area:"West Lake", address:"1 Lake Road", averagePrice:4500})`, "", shop)
	admin.Must(`updateShop(id:?, input:{name:"面馆", area:null})`, "", shop)

	assert.JSONEq(t, `{"name":"面馆","area":null,"address":"1 Lake Road","averagePrice":4500,"type":{"name":"Food"}}`,
		site.Guest().Get("shop(id:?){name area address averagePrice type{name}}", shop).Raw)
}

func TestBadInputNamesItsField(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	for change, refusal := range map[string]string{
		`name:" "`:                             "INVALID input.name",
		`name:null`:                            "INVALID input.name",
		`averagePrice:-1`:                      "INVALID input.averagePrice",
		`typeId:"none"`:                        "NOT_FOUND input.typeId",
		`location:{latitude:0, longitude:181}`: "INVALID input.location.longitude",
	} {
		assert.Equal(t, refusal, admin.Try("updateShop(id:?, input:{"+change+"})", "", shop).Refusal(), change)
	}
	polar := admin.Try("updateShop(id:?, input:{location:{latitude:-89.98, longitude:0}})", "", shop)
	assert.Equal(t, "INVALID input.location.latitude", polar.Refusal())
	assert.Contains(t, polar.Body, "85.05")
	assert.Equal(t, "INVALID input.name", admin.Try(`createShopType(input:{name:"Food"})`, "").Refusal())
}

func TestEachPersonHasOneVoteThroughEditsAndDeletions(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, ann, bo := site.Shop(), site.User(1), site.User(2)
	rating := func() string {
		found := site.Guest().Get("shop(id:?){averageRating ratingCount}", shop)
		return fmt.Sprint(found.Get("averageRating").Raw, " from ", found.Get("ratingCount"))
	}
	require.Equal(t, "null from 0", rating())

	first, theirs := rate(ann, shop, 5), rate(bo, shop, 2)
	assert.Equal(t, "3.5 from 2", rating())
	second := rate(ann, shop, 4)
	assert.Equal(t, "3 from 2", rating(), "the latest blog holds the vote")
	ann.Must("updateBlog(id:?, input:{rating:1})", "", second)
	assert.Equal(t, "1.5 from 2", rating())
	ann.Must("deleteBlog(id:?)", "", second)
	assert.Equal(t, "3.5 from 2", rating(), "the earlier vote counts again")
	bo.Must("updateBlog(id:?, input:{rating:null})", "", theirs)
	assert.Equal(t, "5 from 1", rating())
	assert.Equal(t, []string{theirs, first}, site.Guest().IDs("shop(id:?){blogs(PAGE) EDGES}", "blogs", 1, shop))
	ann.Must("deleteBlog(id:?)", "", first)
	assert.Equal(t, "null from 0", rating())

	testkit.AtOnce(20, func(i int) { rate(ann, shop, 1+i%5) })
	assert.Contains(t, rating(), " from 1")
	assert.Empty(t, site.Differences(false))
}
