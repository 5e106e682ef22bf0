package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// wordsOf gives a blog a word that half of all have, one that a three-hundredth have, and one that five have, so that
// no searcher has blocked them all.
func wordsOf(blog int) string {
	return fmt.Sprintf(" %s spice%d %s", []string{"savoury", "bland"}[blog%2], blog%300, proprietor(blog/5))
}

func styleOf(shop int) string { return fmt.Sprint("style ", shop%97) }

// inquiry is a query, made with one shop in mind. The number at a path of its answer must lie within a range.
type inquiry struct {
	name        string
	field       func(shop int) string
	path        string
	least, most int64
}

func inquiries(t *tandian) []inquiry {
	blogs := func(name string, least int64, field func(shop int) string) inquiry {
		return inquiry{name, func(shop int) string { return field(shop) + "{edges{node{" + blogFields + "}}}" }, "edges.#", least, pageSize}
	}
	search := func(name string, least int64, words func(shop int) string) inquiry {
		return blogs("Blogs: "+name, least, func(shop int) string { return "searchBlogs(query:'" + words(shop) + "')" })
	}
	people := func(name string, words func(shop int) string) inquiry {
		field := func(shop int) string { return "searchUsers(query:'" + words(shop) + "'){edges{node{id nickname}}}" }
		return inquiry{"People: " + name, field, "edges.#", 1, pageSize}
	}
	near := func(shop int) string {
		latitude, longitude := place(shop)
		return fmt.Sprintf("near:{latitude:%v, longitude:%v}", latitude, longitude)
	}
	around := func(shop int, degrees float64) string {
		latitude, longitude := place(shop)
		return fmt.Sprintf("bounds:{southWest:{latitude:%v, longitude:%v}, northEast:{latitude:%v, longitude:%v}}",
			latitude-degrees, longitude-degrees, latitude+degrees, longitude+degrees)
	}
	all := int64(t.data.shops)
	facets := func(name string, least int64, filter func(shop int) string) inquiry {
		const fields = "{totalCount types{count type{id}} tags{value count} areas{value count}}"
		return inquiry{"Facets: " + name, func(shop int) string { return "shopFacets(filter:{" + filter(shop) + "})" + fields }, "totalCount", least, all}
	}
	clusters := func(name string, degrees float64) inquiry {
		const fields = "{count location{latitude longitude} shop{id name}}"
		return inquiry{"Map: " + name, func(shop int) string { return "shopClusters(filter:{" + around(shop, degrees) + "})" + fields }, "#", 1, 300}
	}
	always := func(text string) func(int) string { return func(int) string { return text } }
	return []inquiry{
		{"Shops: a kind, as people say it", func(shop int) string {
			return "shops(filter:{query:'best " + styleOf(shop) + " near me', " + near(shop) + "}){edges{node{" + shopFields + "}}}"
		}, "edges.#", 1, pageSize},
		{"Shops: an address", func(shop int) string {
			return fmt.Sprintf("shops(filter:{query:'%d lake rd'}){edges{node{%s}}}", shop, shopFields)
		}, "edges.#", 1, pageSize},
		facets("all shops", all, always("")),
		facets("a word, nearby", 1, func(shop int) string { return "query:'" + dish(shop) + "', radiusMeters:5000, " + near(shop) }),
		clusters("the city", 1),
		clusters("a district", 0.02),
		blogs("Trending", pageSize, always("trendingBlogs")),
		blogs("Trending within 5 km", 1, func(shop int) string { return "trendingBlogs(" + near(shop) + ")" }),
		blogs("Trending within 500 m", 1, func(shop int) string { return "trendingBlogs(radiusMeters:500, " + near(shop) + ")" }),
		search("a word in half", pageSize, always("savoury")),
		search("a word in a 300th", 1, func(shop int) string { return fmt.Sprint("spice", shop%300) }),
		search("a rare word", 1, proprietor),
		search("a rare and a common word", 1, func(shop int) string { return "排队二十分钟 " + proprietor(shop) }),
		search("two halves that never meet", 0, always("savoury bland")),
		people("a nickname, unfinished", func(shop int) string { return nickname(1 + shop%(t.data.users/10-1)) }),
		people("a start that all share", always("din")),
		{"Suggested people", always("suggestedUsers{id nickname avatarUrl}"), "#", 1, pageSize},
	}
}

// measureDiscovery asks on 8 connections. Running it at two scales shows how the cost grows.
func measureDiscovery(ctx context.Context, o options, t *tandian) error {
	on, results, first := t.server(), &table{}, 0
	on.connections = 8
	for range o.rounds {
		for _, q := range inquiries(t) {
			err := results.measure(ctx, q.name, on, o.duration, func() (pass, error) {
				first += 1009 // Each pass begins at another shop.
				return pass{count: t.data.shops, step: func(i int, send sender) error {
					query := "{answer:" + strings.ReplaceAll(q.field(scattered(first+i, t.data.shops)), "'", `\"`) + "}"
					answer := send(graphQL(i%min(t.data.users, searchers), query, ""))
					if found := gjson.GetBytes(answer, "data.answer."+q.path); !found.Exists() || found.Int() < q.least || found.Int() > q.most {
						return fmt.Errorf("%s gave %.300s", query, answer)
					}
					return nil
				}}, nil
			})
			if err != nil {
				return fmt.Errorf("%s: %w", q.name, err)
			}
		}
	}
	results.print()
	return nil
}
