package query

import "github.com/vektah/gqlparser/v2/ast"

const (
	// maxCost bounds the points of one operation. graph/schema/cost.graphqls says what a point is.
	maxCost  = 50_000
	maxFirst = 100
)

// pricer adds up the cost of a validated operation.
type pricer struct {
	schema  *pricedSchema
	demands map[*ast.Field]demand
}

// demand is what a field's arguments ask for.
type demand struct{ first, statement int }

// costOf prices a selection on the given number of objects. It stops counting just past maxCost.
func (p pricer) costOf(selections ast.SelectionSet, objects int) (cost int) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			cost += p.costOfField(selection, objects)
		case *ast.InlineFragment:
			cost += p.costOf(selection.SelectionSet, objects)
		case *ast.FragmentSpread:
			cost += p.costOf(selection.Definition.SelectionSet, objects)
		}
	}
	return min(cost, maxCost+1)
}

func (p pricer) costOfField(field *ast.Field, objects int) int {
	price, known := p.schema.prices[field.Definition]
	if !known { // __typename
		return objects
	}
	asked := p.demands[field]
	price.statement = max(price.statement, asked.statement)
	if price.first != nil {
		price.items = asked.first
	}
	results := min(objects*price.items, maxCost+1)
	return price.statement + objects*price.weight + results*price.load + p.costOf(field.SelectionSet, results)
}

// demandOf reads coerced arguments.
func (s *pricedSchema) demandOf(field *ast.FieldDefinition, arguments map[string]any) demand {
	asked := demand{first: maxFirst}
	first := arguments["first"]
	if definition := s.prices[field].first; first == nil && definition != nil {
		first, _ = literalValue(definition.DefaultValue, nil)
	}
	if length, ok := numberOf(first); ok {
		asked.first = min(max(int(length), 1), maxFirst)
	}
	for _, argument := range field.Arguments {
		asked.statement = max(asked.statement, s.statementOf(argument.Type, arguments[argument.Name]))
	}
	return asked
}

// statementOf returns the highest price on an argument that was given, or on the input fields given within it.
func (s *pricedSchema) statementOf(valueType *ast.Type, value any) int {
	if value == nil {
		return 0
	}
	statement := s.statements[valueType]
	if object, ok := value.(map[string]any); ok {
		for _, field := range s.Types[valueType.Name()].Fields {
			statement = max(statement, s.statementOf(field.Type, object[field.Name]))
		}
	}
	return statement
}
