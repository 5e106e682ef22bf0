package search_test

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/tandian/tandian/internal/testkit"
)

func TestSearchInRealCities(t *testing.T) {
	t.Parallel()
	for file, city := range map[string]struct {
		shops int
		flags []string
	}{
		"melbourne-cafes.csv":         {2166, testkit.MelbourneColumns},
		"nyc-osm-restaurants.geojson": {3554, nil},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			site := testkit.Start(t)
			site.ImportShops(testkit.SharedFile(t, "data/"+file), city.flags...)
			shops := site.Admin().Edges("shops(PAGE) EDGES", "", "node{id name address tags location{latitude longitude}}", 100)
			require.Len(t, shops, city.shops)
			t.Run("nearby matches brute force", func(t *testing.T) { checkNearby(t, site.Guest().In(t), shops) })
			t.Run("names are found as typed", func(t *testing.T) { checkTypedNames(t, site.Guest().In(t), shops) })
			t.Run("shops are found as people ask", func(t *testing.T) { checkSpeech(t, site.Guest().In(t), shops) })
			if city.flags == nil {
				t.Run("New York", func(t *testing.T) { checkNewYork(t, site.Guest().In(t)) })
			}
		})
	}
}

func checkNearby(t *testing.T, guest *testkit.Client, shops []gjson.Result) {
	random := rand.New(rand.NewPCG(1, 2))
	ids, places := make([]string, len(shops)), make([][2]float64, len(shops))
	for i, shop := range shops {
		ids[i] = shop.Get("node.id").Str
		places[i] = [2]float64{shop.Get("node.location.latitude").Float(), shop.Get("node.location.longitude").Float()}
	}
	for i := range 40 {
		at, radius := places[random.IntN(len(places))], 50+random.IntN(500)
		if i%20 == 0 {
			radius = 50_000
		}
		at = [2]float64{at[0] + random.NormFloat64()/1000, at[1] + random.NormFloat64()/1000}
		unseen := map[string]float64{}
		for i, place := range places {
			unseen[ids[i]] = haversine(at, place)
		}
		last := 0.0
		for _, edge := range guest.Edges("shops(filter:{near:{latitude:?, longitude:?}, radiusMeters:?}, PAGE) EDGES",
			"", "distanceMeters node{id}", 100, at[0], at[1], radius) {
			id, meters := edge.Get("node.id").Str, edge.Get("distanceMeters").Float()
			require.InEpsilon(t, unseen[id], meters, 0.005)
			require.True(t, last-0.001 <= meters && meters <= float64(radius), "%v m after %v m", meters, last)
			last = meters
			delete(unseen, id)
		}
		for _, meters := range unseen {
			require.Greater(t, meters, float64(radius)*0.995, "a shop was missed")
		}
	}
}

func haversine(a, b [2]float64) float64 {
	const radians, earth = math.Pi / 180, 6_371_000
	north, east := math.Sin((b[0]-a[0])*radians/2), math.Sin((b[1]-a[1])*radians/2)
	return 2 * earth * math.Asin(math.Sqrt(north*north+math.Cos(a[0]*radians)*math.Cos(b[0]*radians)*east*east))
}

var (
	longWord    = regexp.MustCompile(`[a-z]{5,}`)
	punctuation = regexp.MustCompile(`[^\pL\pN ]`)
)

// typings turn a name in lower case into what someone might type. One that does not apply returns the name or "".
var typings = []func(random *rand.Rand, name string) string{
	func(_ *rand.Rand, name string) string { return strings.ToUpper(name) },
	func(_ *rand.Rand, name string) string {
		return strings.NewReplacer("'", "’", "’", "'").Replace(name)
	},
	func(_ *rand.Rand, name string) string { return punctuation.ReplaceAllString(name, "") },
	func(_ *rand.Rand, name string) string {
		return strings.NewReplacer("&", "and", " and ", " & ").Replace(name)
	},
	func(_ *rand.Rand, name string) string { return strings.ReplaceAll(name, " ", "") },
	func(_ *rand.Rand, name string) string { // Without accents.
		isMark := func(r rune) bool { return unicode.Is(unicode.Mn, r) }
		return norm.NFC.String(string(slices.DeleteFunc([]rune(norm.NFD.String(name)), isMark)))
	},
	func(random *rand.Rand, name string) string { // In another order.
		words := strings.Fields(name)
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		return strings.Join(words, " ")
	},
	func(random *rand.Rand, name string) string { // With a gap.
		words := strings.Fields(name)
		if len(words) < 3 {
			return ""
		}
		gap := 1 + random.IntN(len(words)-2)
		return strings.Join(slices.Delete(words, gap, gap+1), " ")
	},
	func(random *rand.Rand, name string) string { // Unfinished.
		letters := []rune(name)
		if len(letters) < 8 {
			return ""
		}
		return string(letters[:len(letters)-1-random.IntN(3)])
	},
	inLongWord(func(before, after string, _ byte) string { return before + " " + after }),
	inLongWord(func(before, after string, _ byte) string { return before + after[1:] }),
	inLongWord(func(before, after string, letter byte) string { return before + string(letter) + after }),
	inLongWord(func(before, after string, letter byte) string { return before + string(letter) + after[1:] }),
	inLongWord(func(before, after string, _ byte) string { return before + after[1:2] + after[:1] + after[2:] }),
}

// inLongWord edits a name at any letter but the last of one of its longer words.
func inLongWord(edit func(before, after string, letter byte) string) func(*rand.Rand, string) string {
	return func(random *rand.Rand, name string) string {
		words := longWord.FindAllStringIndex(name, -1)
		if words == nil {
			return ""
		}
		word := words[random.IntN(len(words))]
		at := word[0] + random.IntN(word[1]-word[0]-1)
		return edit(name[:at], name[at:], 'a'+byte(random.IntN(26)))
	}
}

// checkTypedNames takes any branch of a chain to be the shop, since nothing that is typed tells them apart.
func checkTypedNames(t *testing.T, guest *testkit.Client, shops []gjson.Result) {
	const perTyping = 30
	random := rand.New(rand.NewPCG(3, 4))
	var missed []string
	for _, typing := range typings {
		for asked := 0; asked < perTyping; {
			name := strings.ToLower(shops[random.IntN(len(shops))].Get("node.name").Str)
			query := typing(random, name)
			if query == "" || query == name {
				continue
			}
			asked++
			if !slices.ContainsFunc(best(guest, query, 5), func(found string) bool { return strings.EqualFold(found, name) }) {
				missed = append(missed, query+" for "+name)
			}
		}
	}
	total := perTyping * len(typings)
	t.Logf("%d of %d queries had their shop in the first five; missed: %q", total-len(missed), total, missed)
	assert.LessOrEqual(t, len(missed), total/100)

	for range 50 {
		nonsense := make([]byte, 7+random.IntN(5))
		for i := range nonsense {
			nonsense[i] = 'a' + byte(random.IntN(26))
		}
		assert.Empty(t, best(guest, string(nonsense), 5), string(nonsense))
	}
}
