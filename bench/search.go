package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/fold"
)

// searchers is how many people search.
const searchers = 100

// measureSearch grows the city to 100,000 shops and then to a million, or to less at a small scale.
func measureSearch(ctx context.Context, o options, t *tandian) error {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	shops := t.data.shops
	for _, size := range []float64{100_000, 1_000_000} {
		grown := int(size * min(o.scale, 1))
		if grown <= shops {
			continue
		}
		log.Printf("searching %d shops", grown)
		if err := t.growCity(ctx, shops, grown); err != nil {
			return err
		}
		shops = grown
		if err := measureCity(ctx, o, t, shops); err != nil {
			return err
		}
	}
	return nil
}

func measureCity(ctx context.Context, o options, t *tandian, shops int) error {
	began := time.Now()
	if err := t.process.Restart(); err != nil {
		return err
	}
	restart := time.Since(began)

	on, results, first := t.server(), &table{}, 0
	on.connections = 8
	added := shops - t.data.shops
	for range o.rounds {
		for _, kind := range searchKinds {
			profiled := t.profile(ctx, o, strings.NewReplacer(", ", "-", " ", "-").Replace(kind.name))
			err := results.measure(ctx, kind.name, on, o.duration, func() (pass, error) {
				first += 1009 // Each pass begins at another shop.
				return pass{count: added, step: func(i int, send sender) error {
					return kind.run(i%min(t.data.users, searchers), t.data.shops+scattered(first+i, added), send)
				}}, nil
			})
			if profiled(); err != nil {
				return fmt.Errorf("%s: %w", kind.name, err)
			}
		}
	}
	results.print()
	peak, err := t.peakMemory()
	fmt.Printf("\nWith %d shops, a restart took %.1f s, and peak memory was %d MB\n", shops, restart.Seconds(), peak>>20)
	return err
}

// searchKind makes a search with one shop in mind, and says what the names that are found must be like.
type searchKind struct {
	name   string
	search func(shop int) (filter string, isRight func(names []string) bool)
}

var searchKinds = []searchKind{
	{"Nearby", func(shop int) (string, func([]string) bool) { return nearShop(shop), leadsWith(shop) }},
	{"Text", func(shop int) (string, func([]string) bool) {
		return `"text":"` + partOfName(shop) + `"`, allContain(partOfName(shop))
	}},
	{"Text, nearby", func(shop int) (string, func([]string) bool) {
		return `"text":"` + partOfName(shop) + `",` + nearShop(shop), leadsWith(shop)
	}},
	{"Words", func(shop int) (string, func([]string) bool) {
		// Even the largest city has few shops that share both words.
		return `"query":"` + proprietor(shop) + " " + dish(shop) + `"`, includes(shop)
	}},
	{"Common word, nearby", func(shop int) (string, func([]string) bool) {
		return `"query":"` + dish(shop) + `",` + nearShop(shop), allContain(dish(shop))
	}},
	{"Typos", func(shop int) (string, func([]string) bool) {
		// Swapping later letters could make a near miss of a brand, such as Golden.
		word := proprietor(shop)
		swapped := word[:1] + word[2:3] + word[1:2] + word[3:]
		return `"query":"` + swapped + " " + dish(shop) + `",` + nearShop(shop), includes(shop)
	}},
	{"One letter", func(shop int) (string, func([]string) bool) {
		return `"query":"` + proprietor(shop)[:1] + `"`, isFullPage
	}},
	{"A word left out", func(shop int) (string, func([]string) bool) {
		return `"query":"` + dish(shop) + " " + proprietor(shop) + `qq"`, allContain(dish(shop))
	}},
	{"No match", func(shop int) (string, func([]string) bool) {
		return `"query":"best ` + proprietor(shop) + `qq"`, func(names []string) bool { return len(names) == 0 }
	}},
	{"Open now", func(shop int) (string, func([]string) bool) {
		return `"openAt":"` + hoursFromNow(0) + `",` + within50km(place(shop)), isFullPage
	}},
	{"From outside town", func(shop int) (string, func([]string) bool) {
		// This is some 20 km north of the last streets.
		_, longitude := place(shop)
		return within50km(30.68, longitude), isFullPage
	}},
}

func (k searchKind) run(user, shop int, send sender) error {
	const query = "query($filter:ShopFilter){shops(filter:$filter){edges{distanceMeters node{" + shopFields + "}}}}"
	filter, isRight := k.search(shop)
	found := gjson.GetBytes(send(graphQL(user, query, `"filter":{`+filter+"}")), "data.shops.edges.#.node.name")
	var names []string
	for _, name := range found.Array() {
		names = append(names, name.Str)
	}
	if !found.IsArray() || !isRight(names) {
		return fmt.Errorf("{%s} found %q", filter, names)
	}
	return nil
}

func nearShop(shop int) string {
	latitude, longitude := place(shop)
	return fmt.Sprintf(`"near":{"latitude":%v,"longitude":%v}`, latitude, longitude)
}

func within50km(latitude, longitude float64) string {
	return fmt.Sprintf(`"radiusMeters":50000,"near":{"latitude":%v,"longitude":%v}`, latitude, longitude)
}

// partOfName is by turns a common and a rare part.
func partOfName(shop int) string {
	name := []rune(cityShopName(shop))
	return []string{string(name[:1]), dish(shop), string(name[:4]), string(name)}[shop/320%4]
}

func leadsWith(shop int) func([]string) bool {
	return func(names []string) bool { return len(names) > 0 && names[0] == cityShopName(shop) }
}

func includes(shop int) func([]string) bool {
	return func(names []string) bool { return slices.Contains(names, cityShopName(shop)) }
}

func allContain(text string) func([]string) bool {
	folded := fold.Text(text)
	lacks := func(name string) bool { return !strings.Contains(fold.Text(name), folded) }
	return func(names []string) bool { return len(names) > 0 && !slices.ContainsFunc(names, lacks) }
}

func isFullPage(names []string) bool { return len(names) == pageSize }
