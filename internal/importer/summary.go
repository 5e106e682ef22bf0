package importer

import (
	"fmt"
	"slices"

	"github.com/tandian/tandian/internal/importer/shopfile"
	"github.com/tandian/tandian/internal/platform/slice"
)

// summary gives each kind of remark one line, however many rows it is made about.
type summary struct{ groups []remarkGroup }

type remarkGroup struct {
	prefix string
	first  shopfile.Remark
	place  shopfile.Place
	rows   int
}

func (s *summary) add(prefix string, place shopfile.Place, remark shopfile.Remark) {
	if i := slices.IndexFunc(s.groups, func(g remarkGroup) bool { return g.first.Kind == remark.Kind }); i >= 0 {
		s.groups[i].rows++
		return
	}
	s.groups = append(s.groups, remarkGroup{prefix: prefix, first: remark, place: place, rows: 1})
}

func (s *summary) lines() []string {
	return slice.Map(s.groups, func(g remarkGroup) string {
		if g.rows == 1 {
			return fmt.Sprintf("%s1 row with %s. It is %s: %s", g.prefix, g.first.Kind, g.place, g.first.Detail)
		}
		return fmt.Sprintf("%s%d rows with %s. The first is %s: %s", g.prefix, g.rows, g.first.Kind, g.place, g.first.Detail)
	})
}
