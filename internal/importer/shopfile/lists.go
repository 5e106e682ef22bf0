package shopfile

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/slice"
)

// pathMarks part the levels of a type.
const pathMarks = ">＞›»→"

var (
	// A list in one cell, as JSON, Python or PostgreSQL print it: ["a", "b"], ['a', 'b'] or {a,b}.
	printedList = regexp.MustCompile(`^\[(?: ?['"].*['"] ?)?\]$|^\{[^:]*\}$`)
	// An item may have separators within its brackets: "Noodles (hot, cold)".
	strongItem = regexp.MustCompile(`(?:[(（][^()（）]*[)）]|[^;；|])+`)
	commaItem  = regexp.MustCompile(`(?:[(（][^()（）]*[)）]|[^,，、])+`)
	// "Pubs, Taverns and Bars" is the name of one thing.
	enumeration = regexp.MustCompile(`^[^;；|\[]+,[^,;；|]* and [^,;；|]+$`)
	snakeCase   = regexp.MustCompile(`^[a-z0-9]+(_[a-z0-9]+)+$`)
	// A host with no scheme before it: www.example.com/menu.
	bareHost = regexp.MustCompile(`^[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}(:\d+)?([/?#]|$)`)
	// A shop's page on a map or a review site, which exports give as its "url".
	directoryPage = regexp.MustCompile(`(?i)^https?://([\w-]+\.)*((yelp|tripadvisor|foursquare|dianping|meituan|tabelog|openstreetmap|amap)\.|` +
		`maps?\.(google|kakao|naver|baidu|apple)\.|google\.[a-z.]+/maps)`)
	nextURL = regexp.MustCompile(`(?i)[;,|] |[;,| ](https?://|www\.)`)
)

func isEnumeration(text string) bool { return enumeration.MatchString(text) }

// splitList splits at semicolons or bars, and only where there are none at commas.
func splitList(text string) []string {
	padding := " "
	if printedList.MatchString(text) {
		text, padding = text[1:len(text)-1], ` '"`
	}
	item := commaItem
	if strings.ContainsAny(text, ";；|") {
		item = strongItem
	}
	items := slice.Map(item.FindAllString(text, -1), func(item string) string { return strings.Trim(item, padding) })
	return lo.Compact(items)
}

// splitPath returns the levels of "Food > Snacks > Doughnuts".
func splitPath(text string) []string {
	levels := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(pathMarks, r) })
	return lo.Compact(slice.Map(levels, strings.TrimSpace))
}

// parseTypes reads a type, a list of types or of paths. It returns the first type, or the last
// level of the first path, and then all that the text names.
func parseTypes(text string) (first string, all []string) {
	items := []string{text}
	// The commas of a lone path are within its levels.
	isLonePath := strings.ContainsAny(text, pathMarks) && !strings.ContainsAny(text, ";；|[")
	if !isLonePath && !isEnumeration(text) {
		items = splitList(text)
	}
	for _, item := range items {
		levels := slice.Map(splitPath(item), withoutFullStop)
		if first == "" && len(levels) > 0 {
			first = levels[len(levels)-1]
		}
		all = append(all, levels...)
	}
	return first, all
}

// withoutFullStop leaves an abbreviation such as "n.e.c." whole.
func withoutFullStop(name string) string {
	trimmed := strings.TrimRight(name, ".。 ")
	if trimmed == "" || strings.Contains(trimmed, ".") {
		return name
	}
	return trimmed
}

func distinct(items []string) []string { return lo.UniqBy(items, strings.ToLower) }

// spaced turns a code such as OpenStreetMap's ice_cream into words.
func spaced(code string) string {
	if snakeCase.MatchString(code) {
		return strings.ReplaceAll(code, "_", " ")
	}
	return code
}

func parseTags(text string) ([]string, error) {
	if strings.Contains(text, `"=>"`) || strings.Contains(text, `":`) || strings.Contains(text, `':`) {
		return nil, fmt.Errorf("tags %.40q are keys and values, not a list", text)
	}
	return distinct(slice.Map(splitList(text), spaced)), nil
}

// parseWebsite takes the first of several addresses. To one with no scheme it adds
// http://, from which a site that has https redirects.
func parseWebsite(text string) (string, error) {
	if at := nextURL.FindStringIndex(text); at != nil {
		text = text[:at[0]]
	}
	if bareHost.MatchString(text) {
		return "http://" + text, nil
	}
	return text, nil
}
