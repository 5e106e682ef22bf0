package main

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/shop"
)

// measureSearch first grows the shops to 100,000, or fewer at a small scale.
func measureSearch(ctx context.Context, o options, t *tandian) error {
	shops := int(100_000 * min(o.scale, 1))
	log.Printf("searching %d shops", shops)
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	if err := t.addShops(ctx, t.data.shops, shops); err != nil {
		return err
	}
	if err := t.tidy(ctx); err != nil {
		return err
	}

	on, results, first := t.server(), &table{}, 0
	on.connections = 8
	for range o.rounds {
		for _, kind := range []searchKind{{"Nearby", true, false}, {"Text", false, true}, {"Text, nearby", true, true}} {
			profiled := t.profile(ctx, o, strings.ReplaceAll(kind.name, ", ", "-"))
			err := results.measure(ctx, kind.name, on, o.duration, func() (pass, error) {
				first += 1009 // each pass begins at another shop
				return pass{count: shops, step: func(i int, send sender) error { return kind.lookFor(scattered(first+i, shops), send) }}, nil
			})
			if profiled(); err != nil {
				return fmt.Errorf("%s: %w", kind.name, err)
			}
		}
	}
	results.print()
	return nil
}

type searchKind struct {
	name       string
	near, text bool
}

// lookFor searches from where a shop stands, for a common or a rare part of its name.
func (k searchKind) lookFor(wanted int, send sender) error {
	var filter []string
	name, text := []rune(shopName(wanted)), ""
	if k.text {
		text = []string{string(name[:1]), dish(wanted), string(name[:4]), string(name)}[wanted/320%4]
		filter = append(filter, `"text":"`+text+`"`)
	}
	if latitude, longitude := place(wanted); k.near {
		filter = append(filter, fmt.Sprintf(`"near":{"latitude":%v,"longitude":%v}`, latitude, longitude))
	}
	answer := send(graphQL(guest, "query($filter:ShopFilter){shops(filter:$filter){edges{distanceMeters node{"+shopFields+"}}}}",
		`"filter":{`+strings.Join(filter, ",")+"}"))

	found := gjson.GetBytes(answer, "data.shops.edges.#.node.name").Array()
	if len(found) == 0 || k.near && found[0].Str != string(name) {
		return fmt.Errorf("%s was not found", string(name))
	}
	for _, other := range found {
		if !strings.Contains(shop.Fold(other.Str), shop.Fold(text)) {
			return fmt.Errorf("%s does not match %s", other.Str, text)
		}
	}
	return nil
}
