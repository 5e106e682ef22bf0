package query

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tandian/tandian/graph/generated"
)

// The defaults of @cost, which graph/schema/cost.graphqls describes.
const (
	listStatement     = 300
	resolverStatement = 100
	defaultLoad       = 3
	defaultItems      = 10
)

// introspectionItems are the usual lengths of introspection's lists, which cannot carry a @cost.
var introspectionItems = map[string]int{"types": 100, "fields": 4, "directives": 5}

// price is a field's @cost, with the defaults filled in.
type price struct {
	statement, weight, load, items int
	// first is the argument that sets the list's length, if there is one.
	first *ast.ArgumentDefinition
}

// pricedSchema is the served schema, and the prices that were taken out of it.
type pricedSchema struct {
	*ast.Schema

	prices map[*ast.FieldDefinition]price
	// statements are the prices on arguments and input fields, by the one node that both have: their type.
	statements map[*ast.Type]int
}

// Schema is the schema as it is served: without @cost, and without gqlgen's @defer, which would do nothing.
func Schema() *ast.Schema { return served().Schema }

var served = sync.OnceValue(func() *pricedSchema {
	s := &pricedSchema{
		Schema:     generated.NewExecutableSchema(generated.Config{}).Schema(),
		prices:     map[*ast.FieldDefinition]price{},
		statements: map[*ast.Type]int{},
	}
	for _, definition := range s.Types {
		for _, field := range definition.Fields {
			s.prices[field] = s.priceOf(definition, field)
			if definition.Kind == ast.InputObject {
				s.statements[field.Type] = declared(field.Directives, "statement", 0)
			}
			for _, argument := range field.Arguments {
				s.statements[argument.Type] = declared(argument.Directives, "statement", 0)
			}
		}
	}
	s.removeDirective("cost")
	s.removeDirective("defer")
	return s
})

func (s *pricedSchema) priceOf(parent *ast.Definition, field *ast.FieldDefinition) price {
	p := price{weight: 1, items: 1, first: field.Arguments.ForName("first")}
	result := s.Types[field.Type.Name()]
	switch {
	case parent.Kind == ast.Interface:
		return s.dearest(parent, field.Name, p)
	case strings.HasPrefix(parent.Name, "__"):
		p.items = max(introspectionItems[field.Name], 1)
		return p
	case p.first != nil:
		p.statement, p.load = listStatement, s.loadOf(result)
	case field.Name != "id" && slices.Contains(generated.ResolvedFields, parent.Name+"."+field.Name):
		p.statement, p.load = resolverStatement, s.loadOf(result)
	}
	// A connection's edges are counted by the `first` of the field above them.
	if field.Type.Elem != nil && result.IsCompositeType() && field.Name != "edges" {
		p.items = defaultItems
	}
	p.statement = declared(field.Directives, "statement", p.statement)
	p.weight = declared(field.Directives, "weight", p.weight)
	p.items = declared(field.Directives, "items", p.items)
	return p
}

// dearest prices an interface's field as the dearest of the fields that implement it.
func (s *pricedSchema) dearest(parent *ast.Definition, name string, p price) price {
	for _, object := range s.PossibleTypes[parent.Name] {
		other := s.priceOf(object, object.Fields.ForName(name))
		p.statement, p.weight = max(p.statement, other.statement), max(p.weight, other.weight)
		p.load, p.items = max(p.load, other.load), max(p.items, other.items)
	}
	return p
}

// loadOf is the price of loading one object of a type, or one node if it is a connection.
func (s *pricedSchema) loadOf(definition *ast.Definition) (load int) {
	if edges := definition.Fields.ForName("edges"); edges != nil {
		if node := s.Types[edges.Type.Name()].Fields.ForName("node"); node != nil {
			definition = s.Types[node.Type.Name()]
		}
	}
	for _, object := range s.PossibleTypes[definition.Name] {
		load = max(load, declared(object.Directives, "load", defaultLoad))
	}
	return load
}

// declared returns an argument of @cost, or else the fallback.
func declared(directives ast.DirectiveList, name string, fallback int) int {
	cost := directives.ForName("cost")
	if cost == nil || cost.Arguments.ForName(name) == nil {
		return fallback
	}
	value, err := strconv.Atoi(cost.Arguments.ForName(name).Value.Raw)
	if err != nil {
		panic(err)
	}
	return value
}

func (s *pricedSchema) removeDirective(name string) {
	delete(s.Directives, name)
	isNamed := func(directive *ast.Directive) bool { return directive.Name == name }
	for _, definition := range s.Types {
		definition.Directives = slices.DeleteFunc(definition.Directives, isNamed)
		for _, field := range definition.Fields {
			field.Directives = slices.DeleteFunc(field.Directives, isNamed)
			for _, argument := range field.Arguments {
				argument.Directives = slices.DeleteFunc(argument.Directives, isNamed)
			}
		}
	}
}
