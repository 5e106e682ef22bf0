package shopfile

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/slice"
)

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
	nextURL  = regexp.MustCompile(`(?i)[;,|] |[;,| ](https?://|www\.)`)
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
