package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// author writes one random document, which is nearly always valid. It may read the Boolean variable $flag.
type author struct {
	schema    *ast.Schema
	random    *rand.Rand
	fragments []string
	aliases   int
}

func randomDocument(schema *ast.Schema, random *rand.Rand) string {
	a := &author{schema: schema, random: random}
	var kind, body string
	switch random.IntN(8) {
	case 0:
		kind, body = "subscription", "{"+a.field(schema.Subscription, 0)+"}"
	case 1, 2:
		kind, body = "mutation", a.selections(schema.Mutation, 0)
	default:
		kind, body = "query", a.selections(schema.Query, 0)
	}
	body += strings.Join(a.fragments, "")
	if strings.Contains(body, "$flag") {
		kind += "($flag: Boolean!)"
	}
	return kind + body
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func (a *author) selections(parent *ast.Definition, depth int) string {
	var text strings.Builder
	for range 1 + a.random.IntN(4) {
		if depth < 5 && (a.random.IntN(6) == 0 || parent.IsAbstractType() && a.random.IntN(2) == 0) {
			text.WriteString(a.fragment(parent, depth))
		} else {
			text.WriteString(a.field(parent, depth))
		}
		text.WriteString("\n")
	}
	return "{" + text.String() + "}"
}

func (a *author) fragment(parent *ast.Definition, depth int) string {
	related := slices.Concat(a.schema.PossibleTypes[parent.Name], a.schema.Implements[parent.Name])
	condition := pick(a.random, related)
	body := a.selections(condition, depth+1)
	if a.random.IntN(2) == 0 {
		return "... on " + condition.Name + a.directive() + body
	}
	name := fmt.Sprint("F", len(a.fragments))
	a.fragments = append(a.fragments, "\nfragment "+name+" on "+condition.Name+body)
	return "..." + name + a.directive() + " ..." + name + a.directive()
}

func (a *author) directive() string {
	if a.random.IntN(10) > 0 {
		return ""
	}
	return pick(a.random, []string{" @skip", " @include"}) + "(if: " + pick(a.random, []string{"true", "false", "$flag"}) + ")"
}

func (a *author) alias() string {
	a.aliases++
	return fmt.Sprintf("a%d: ", a.aliases)
}

func (a *author) field(parent *ast.Definition, depth int) string {
	fields := slices.DeleteFunc(slices.Clone(parent.Fields), func(field *ast.FieldDefinition) bool {
		return strings.HasPrefix(field.Name, "__") || depth >= 5 && a.schema.Types[field.Type.Name()].IsCompositeType()
	})
	if len(fields) == 0 || parent != a.schema.Subscription && a.random.IntN(15) == 0 {
		return a.alias() + "__typename"
	}
	field := pick(a.random, fields)
	text := field.Name
	// A field with no alias may repeat, and then its selections are merged.
	if len(field.Arguments) > 0 || a.random.IntN(5) == 0 {
		text = a.alias() + text
	}
	var arguments []string
	for _, argument := range field.Arguments {
		if argument.Type.NonNull || argument.Name == "first" || a.random.IntN(2) == 0 {
			arguments = append(arguments, argument.Name+": "+a.literal(argument.Type))
		}
	}
	if len(arguments) > 0 {
		text += "(" + strings.Join(arguments, ", ") + ")"
	}
	if parent != a.schema.Subscription {
		text += a.directive()
	}
	if result := a.schema.Types[field.Type.Name()]; result.IsCompositeType() {
		text += a.selections(result, depth+1)
	}
	return text
}

var scalarLiterals = map[string][]string{
	"Int": {"1", "2", "3"}, "Float": {"1", "-2.5"}, "Boolean": {"true", "false", "$flag"}, "ID": {`"id"`, "7"},
	"Time": {`"2030-01-31T18:00:00+08:00"`}, "Date": {`"2030-01-31"`},
}

func (a *author) literal(t *ast.Type) string {
	definition := a.schema.Types[t.Name()]
	switch {
	case !t.NonNull && a.random.IntN(10) == 0:
		return "null"
	case t.Elem != nil:
		return pick(a.random, []string{"[" + a.literal(t.Elem) + "]", a.literal(t.Elem)})
	case definition.Kind == ast.Enum:
		return pick(a.random, definition.EnumValues).Name
	case definition.Kind == ast.InputObject:
		var fields []string
		for _, field := range definition.Fields {
			if field.Type.NonNull || a.random.IntN(2) == 0 {
				fields = append(fields, field.Name+": "+a.literal(field.Type))
			}
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case scalarLiterals[t.NamedType] != nil:
		return pick(a.random, scalarLiterals[t.NamedType])
	default:
		return `"text"`
	}
}
