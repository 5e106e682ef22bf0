package search_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

var (
	street     = regexp.MustCompile(`(?i)(\d+) ([\w ]+?) (street|avenue|road|lane)\b`)
	lastWord   = regexp.MustCompile(`[a-z]{3,}[^s\W]$`)
	otherForms = strings.NewReplacer(" street ", " st ", " st ", " street ", " saint ", " st ", " avenue ", " ave ", " road ", " rd ",
		" bbq ", " barbecue ", " brothers ", " bros ", " one ", " 1 ", " two ", " 2 ", " three ", " 3 ", " five ", " 5 ", " 2 ", " two ", " 7 ", " seven ")
)

func inOtherForms(text string) string { return strings.TrimSpace(otherForms.Replace(" " + text + " ")) }

// sayings are ways to ask for a shop. One that does not apply returns the name or "". Those that could mean many shops
// are asked at its door.
var sayings = []struct {
	atTheDoor bool
	say       func(name, address, tag string) string
}{
	{false, func(name, _, _ string) string { return "where is " + name + " near me" }},
	{false, func(name, _, _ string) string { return name + " opening times" }},
	{false, func(name, _, _ string) string { return "romantic " + name }},
	{false, func(name, _, _ string) string { return inOtherForms(name) }},
	{false, func(name, _, _ string) string { return lastWord.ReplaceAllString(name, "${0}s") }},
	{false, func(name, address, _ string) string {
		return name + " " + street.ReplaceAllString(street.FindString(address), "$2")
	}},
	{true, func(_, address, _ string) string { return inOtherForms(street.FindString(address)) }},
	{true, func(name, _, tag string) string {
		if tag == "" {
			return "best " + name + " nearby"
		}
		return "best " + tag + " near me"
	}},
}

func checkSpeech(t *testing.T, guest *testkit.Client, shops []gjson.Result) {
	const perSaying = 25
	random := rand.New(rand.NewPCG(7, 8))
	var missed []string
	for _, saying := range sayings {
		for asked := 0; asked < perSaying; {
			shop := shops[random.IntN(len(shops))].Get("node")
			name := strings.ToLower(shop.Get("name").Str)
			query := strings.TrimSpace(saying.say(name, strings.ToLower(shop.Get("address").Str), shop.Get("tags.0").Str))
			if query == "" || query == name || len(query) > 100 {
				continue
			}
			asked++
			near := ""
			if saying.atTheDoor {
				near = fmt.Sprintf("near:{latitude:%s, longitude:%s}", shop.Get("location.latitude"), shop.Get("location.longitude"))
			}
			found := testkit.Strings(guest.Get("shops(filter:{query:?, "+near+"}, first:5){edges{node{name}}}", query).Get("edges.#.node.name"))
			if !slices.ContainsFunc(found, func(other string) bool { return strings.EqualFold(other, name) }) {
				missed = append(missed, query+" for "+name)
			}
		}
	}
	total := perSaying * len(sayings)
	t.Logf("%d of %d queries had their shop in the first five; missed: %q", total-len(missed), total, missed)
	assert.LessOrEqual(t, len(missed), total/20)
}

func checkNewYork(t *testing.T, guest *testkit.Client) {
	const timesSquare, unionSquare = "near:{latitude:40.758, longitude:-73.9855}", "near:{latitude:40.7359, longitude:-73.9911}"
	ask := func(filter string) gjson.Result {
		return guest.Get("shops(filter:{" + filter + "}){ignoredWords edges{distanceMeters node{name address}}}")
	}
	assert.Contains(t, ask(`query:"Peter Luger", `+timesSquare).Get("edges.0.node.name").Str, "Peter Luger")
	assert.Equal(t, "Five Guys", ask(`query:"5 guys"`).Get("edges.0.node.name").Str)
	nearest := ask(`tags:["italian"], ` + unionSquare).Get("edges.9.distanceMeters").Float()
	assert.Positive(t, nearest)
	assert.InDelta(t, nearest/2, ask(`query:"italian", `+unionSquare).Get("edges.9.distanceMeters").Float(), nearest/2)

	for query, want := range map[string]string{"pizza broadway": "Broadway", "bleecker street": "Bleecker"} {
		found := ask(`query:"` + query + `"`)
		assert.Empty(t, found.Get("ignoredWords").Array(), query)
		assert.Greater(t, len(found.Get("edges").Array()), 2, query)
		for _, edge := range found.Get("edges").Array() {
			assert.Contains(t, edge.Raw, want, query)
		}
	}
}
