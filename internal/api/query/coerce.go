package query

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// misfit says why a value does not fit its type.
type misfit struct {
	// path leads to the value within its variable or argument, such as ".seckill.stock".
	path    string
	message string
	// outOfRange marks a value of the right type that is too large.
	outOfRange bool
}

func misfitf(format string, args ...any) *misfit {
	return &misfit{message: fmt.Sprintf(format, args...)}
}

func (m *misfit) within(step string) *misfit {
	m.path = step + m.path
	return m
}

// coerce follows the specification's input coercion, for a value from JSON or from literalValue. It never changes
// the value that it is given. Custom scalars are left for their own unmarshal functions.
func coerce(schema *ast.Schema, valueType *ast.Type, value any) (any, *misfit) {
	switch {
	case value == nil && valueType.NonNull:
		return nil, misfitf("cannot be null")
	case value == nil:
		return nil, nil
	case valueType.Elem != nil:
		return coerceList(schema, valueType.Elem, value)
	}
	switch definition := schema.Types[valueType.NamedType]; definition.Kind {
	case ast.InputObject:
		return coerceObject(schema, definition, value)
	case ast.Enum:
		if name, _ := value.(string); definition.EnumValues.ForName(name) == nil {
			return nil, misfitf("%s is not a valid %s", describe(value), definition.Name)
		}
		return value, nil
	default:
		return coerceScalar(definition.Name, value)
	}
}

func coerceList(schema *ast.Schema, itemType *ast.Type, value any) (any, *misfit) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	coerced := make([]any, len(items))
	for i, item := range items {
		var problem *misfit
		if coerced[i], problem = coerce(schema, itemType, item); problem != nil {
			return nil, problem.within(fmt.Sprintf("[%d]", i))
		}
	}
	return coerced, nil
}

func coerceObject(schema *ast.Schema, definition *ast.Definition, value any) (any, *misfit) {
	object, ok := value.(map[string]any)
	if !ok {
		return nil, misfitf("must be a %s, not %s", definition.Name, describe(value))
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		// Clients often send back an object that they read, with its __typename.
		if name != "__typename" && definition.Fields.ForName(name) == nil {
			return nil, misfitf("unknown field").within("." + name)
		}
	}
	coerced := make(map[string]any, len(object))
	for _, field := range definition.Fields {
		value, given := object[field.Name]
		if problem := coerceEntry(schema, coerced, entry{field.Name, field.Type, field.DefaultValue}, value, given); problem != nil {
			return nil, problem
		}
	}
	return coerced, nil
}

// entry is the definition of a variable, an argument or an input field.
type entry struct {
	name         string
	valueType    *ast.Type
	defaultValue *ast.Value
}

// coerceEntry stores the value or its default. With neither, it stores nothing, which differs from null.
func coerceEntry(schema *ast.Schema, into map[string]any, e entry, value any, given bool) (problem *misfit) {
	if !given {
		value, given = literalValue(e.defaultValue, nil)
	}
	switch {
	case given:
		into[e.name], problem = coerce(schema, e.valueType, value)
	case e.valueType.NonNull:
		problem = misfitf("must be defined")
	}
	if problem != nil {
		return problem.within("." + e.name)
	}
	return nil
}

// literalValue returns what a literal would be in JSON. It is not given if it is a variable that the request omits.
func literalValue(literal *ast.Value, variables map[string]any) (value any, given bool) {
	if literal == nil {
		return nil, false
	}
	switch literal.Kind {
	case ast.Variable:
		value, given = variables[literal.Raw]
		return value, given
	case ast.NullValue:
		return nil, true
	case ast.BooleanValue:
		return literal.Raw == "true", true
	case ast.IntValue, ast.FloatValue:
		return json.Number(literal.Raw), true
	case ast.ListValue:
		items := make([]any, len(literal.Children))
		for i, child := range literal.Children {
			items[i], _ = literalValue(child.Value, variables)
		}
		return items, true
	case ast.ObjectValue:
		object := make(map[string]any, len(literal.Children))
		for _, child := range literal.Children {
			if value, given := literalValue(child.Value, variables); given {
				object[child.Name] = value
			}
		}
		return object, true
	default:
		return literal.Raw, true
	}
}
