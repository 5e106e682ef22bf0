package shopfile

import (
	"html"
	"regexp"
	"strings"
)

var (
	// Only HTML's own tags count, so that a name such as "Bar <Tapas>" stays whole.
	inlineTag   = regexp.MustCompile(`(?i)</?(a|b|i|u|em|strong|span|font|small|sup|sub|mark)( [\w-]+=[^<>]*)?>`)
	breakingTag = regexp.MustCompile(`(?i)</?(br|p|div|ul|ol|li|h[1-6])( [\w-]+=[^<>]*)? ?/?>`)
	tagEnd      = regexp.MustCompile(`(?i)</[a-z\d]+>|<br ?/?>`)
	// The semicolon is required, since HTML would also read the "&reg" of "Fish&regional".
	entity = regexp.MustCompile(`&#?\w+;`)
)

// removeMarkup leaves the text that a browser would show, where a cell was copied from a web page.
func (c *cells) removeMarkup() {
	for _, f := range []field{fieldName, fieldType, fieldAddress, fieldStreet, fieldLot, fieldArea, fieldHours, fieldTags} {
		text := c.text(f)
		if !strings.ContainsAny(text, "<&") {
			continue
		}
		if tagEnd.MatchString(text) {
			text = inlineTag.ReplaceAllString(text, "")
			text = breakingTag.ReplaceAllString(text, " ")
		}
		c.set(f, c.header(f), entity.ReplaceAllStringFunc(text, unescape))
	}
}

// unescape leaves alone what only begins like an entity, such as "&regional;".
func unescape(name string) string {
	text := html.UnescapeString(name)
	if len(text) > 1 && strings.HasSuffix(text, ";") {
		return name
	}
	return text
}
