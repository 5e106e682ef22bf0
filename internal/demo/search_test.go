package demo_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestTheSearchesThatTheTourSuggestsFindTheirShops(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.Demo = true })
	for query, want := range map[string][]string{
		"noodels bridge eel": {"桥头面馆 Bridge Noodles"},
		"canal":              {"听雨茶舍 Rain Eaves Teahouse", "纸船书店 Paper Boat Books"},
		"eel old bridge":     {"桥头面馆 Bridge Noodles"},
		"紅爐":                 {"红炉火锅 Red Stove Hotpot"},
		"honglu":             {"红炉火锅 Red Stove Hotpot"},
	} {
		found := site.Guest().Get("shops(filter:{query:?, near:{latitude:30.32, longitude:120.14}}){edges{node{name}}}", query)
		assert.ElementsMatch(t, want, testkit.Strings(found.Get("edges.#.node.name")), query)
	}
}
