package shopfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandian/tandian/internal/platform/slice"
)

// maxListed is how many headers a message lists.
const maxListed = 40

// usage collects which headers gave which field, so that a wrong or missed guess is seen.
type usage struct {
	used [fieldCount][]string
	// seen holds the file's first headers, used or not.
	seen    []string
	hasMore bool
}

func (u *usage) add(row *cells, headers []string) {
	for f, cell := range row.byField {
		if cell.header != "" && len(u.used[f]) < maxListed && !slices.Contains(u.used[f], cell.header) {
			u.used[f] = append(u.used[f], cell.header)
		}
	}
	for _, header := range headers {
		switch header = strings.TrimSpace(header); {
		case header == "" || slices.Contains(u.seen, header):
		case len(u.seen) < maxListed:
			u.seen = append(u.seen, header)
		default:
			u.hasMore = true
		}
	}
}

func (u *usage) String() string {
	var choices []string
	for f, headers := range u.used {
		if len(headers) > 0 {
			choices = append(choices, field(f).String()+"="+strings.Join(slice.Map(headers, quote), " or "))
		}
	}
	if len(choices) == 0 {
		choices = []string{"none found"}
	}
	description := "columns: " + strings.Join(choices, ", ")
	used := slices.Concat(u.used[:]...)
	unused := slices.DeleteFunc(slices.Clone(u.seen), func(header string) bool { return slices.Contains(used, header) })
	if len(unused) > 0 {
		description += "; not used: " + quoteAll(unused)
	}
	if u.hasMore {
		description += ", and more"
	}
	return description
}

func quote(header string) string { return fmt.Sprintf("%.60q", strings.TrimSpace(header)) }

func quoteAll(headers []string) string {
	list := slice.Map(headers[:min(len(headers), maxListed)], quote)
	if len(headers) > maxListed {
		list = append(list, fmt.Sprintf("and %d more", len(headers)-maxListed))
	}
	return strings.Join(list, ", ")
}
