package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tandian/tandian/internal/importer/shopfile"
	"github.com/tandian/tandian/internal/shop"
)

// maxNamed is how many rows or shops one line names.
const maxNamed = 20

// summary gives each cause one line, however many rows it strikes.
type summary struct{ groups []*group }

type group struct {
	cause string
	count int
	// names are those of the first rows or shops.
	names []string
	line  func(*group) string
}

// note counts one more for a cause. The line is the one that came with the first.
func (s *summary) note(cause, name string, line func(*group) string) {
	i := slices.IndexFunc(s.groups, func(g *group) bool { return g.cause == cause })
	if i < 0 {
		i = len(s.groups)
		s.groups = append(s.groups, &group{cause: cause, line: line})
	}
	g := s.groups[i]
	g.count++
	if len(g.names) < maxNamed {
		g.names = append(g.names, name)
	}
}

// list joins the group's names, from the one at an index on.
func (g *group) list(from int) string {
	list := strings.Join(g.names[from:], ", ")
	if more := g.count - len(g.names); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

func (s *summary) addRemark(prefix string, place shopfile.Place, remark shopfile.Remark) {
	s.note(remark.Kind, place.String(), func(g *group) string {
		if g.count == 1 {
			return fmt.Sprintf("%s1 row with %s. It is %s: %s", prefix, remark.Kind, place, remark.Detail)
		}
		return fmt.Sprintf("%s%d rows with %s. The first is %s: %s", prefix, g.count, remark.Kind, place, remark.Detail)
	})
}

// values are the quotations and numbers in a message, which differ between rows that have the same problem.
var values = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.e+]*`)

func (s *summary) addProblem(place shopfile.Place, problem error) {
	s.note(values.ReplaceAllString(problem.Error(), ""), place.String(), func(g *group) string {
		if g.count == 1 {
			return fmt.Sprintf("skipped %s: %s", place, problem)
		}
		return fmt.Sprintf("skipped %d rows like %s: %s. The others are %s", g.count, place, problem, g.list(1))
	})
}

var reasons = map[shop.Reason]string{
	shop.SetByPerson:      "that a person set",
	shop.MaybeSetByPerson: "that a person may have set",
	shop.SetByOtherFile:   "that an earlier import gave",
}

func (s *summary) addKept(kept shop.Kept) {
	cause := fmt.Sprintf("the %s value %s", kept.Field, reasons[kept.Reason])
	s.note(cause, fmt.Sprintf("%.60q", kept.ShopName), func(g *group) string {
		return fmt.Sprintf("kept %s, at %s; --replace %s takes the file's", cause, g.list(0), kept.Field)
	})
}

func (s *summary) lines() (lines []string) {
	for _, g := range s.groups {
		lines = append(lines, g.line(g))
	}
	return lines
}
