package query

import (
	"context"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tandian/tandian/graph/execute"
	"github.com/tandian/tandian/graph/generated"
	"github.com/tandian/tandian/internal/platform/fault"
)

// bound holds the arguments of some fields: for their resolvers, and for their prices.
type bound struct {
	arguments execute.Arguments
	demands   map[*ast.Field]demand
}

// variablesOf is the specification's CoerceVariableValues.
func (s *pricedSchema) variablesOf(operation *ast.OperationDefinition, given map[string]any) (map[string]any, error) {
	variables := make(map[string]any, len(operation.VariableDefinitions))
	for _, v := range operation.VariableDefinitions {
		value, isGiven := given[v.Variable]
		if problem := coerceEntry(s.Schema, variables, entry{v.Variable, v.Type, v.DefaultValue}, value, isGiven); problem != nil {
			return nil, problem.refusal("variable", v.Position)
		}
	}
	return variables, nil
}

// bind coerces and decodes the arguments of fields before any runs, so that a bad value stops the whole request.
func (s *pricedSchema) bind(fields []*ast.Field, variables map[string]any) (bound, error) {
	b := bound{arguments: execute.Arguments{}, demands: map[*ast.Field]demand{}}
	for _, field := range fields {
		for _, object := range s.PossibleTypes[field.ObjectDefinition.Name] {
			call := execute.Call{Field: field, Definition: object.Fields.ForName(field.Name)}
			arguments, err := s.argumentsOf(call, variables)
			if err != nil {
				return bound{}, err
			}
			b.demands[field] = s.demandOf(call.Definition, arguments)
			if decode := generated.ArgumentDecoders[object.Name+"."+field.Name]; decode != nil {
				if b.arguments[call], err = decode(context.Background(), arguments); err != nil {
					return bound{}, undecodable(field, err)
				}
			}
		}
	}
	return b, nil
}

// argumentsOf is the specification's CoerceArgumentValues.
func (s *pricedSchema) argumentsOf(call execute.Call, variables map[string]any) (map[string]any, error) {
	arguments := make(map[string]any, len(call.Definition.Arguments))
	for _, a := range call.Definition.Arguments {
		var literal *ast.Value
		if argument := call.Field.Arguments.ForName(a.Name); argument != nil {
			literal = argument.Value
		}
		value, given := literalValue(literal, variables)
		if problem := coerceEntry(s.Schema, arguments, entry{a.Name, a.Type, a.DefaultValue}, value, given); problem != nil {
			return nil, problem.refusal(call.Field.Alias, call.Field.Position)
		}
	}
	return arguments, nil
}

func (m *misfit) refusal(owner string, at *ast.Position) error {
	problem := gqlerror.ErrorPosf(at, "%s%s %s", owner, m.path, m.message)
	if m.outOfRange {
		return coded(string(fault.BadUserInput), problem)
	}
	return invalid(problem)
}

// undecodable reports a value that a custom scalar refused.
func undecodable(field *ast.Field, err error) error {
	cause := gqlerror.WrapIfUnwrapped(err)
	return coded(string(fault.BadUserInput), gqlerror.ErrorPosf(field.Position, "%s.%s: %s", field.Alias, cause.Path, cause.Message))
}

// fieldsWithArguments lists each such field of a selection once.
func fieldsWithArguments(selections ast.SelectionSet, found []*ast.Field) []*ast.Field {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			if len(selection.Definition.Arguments) > 0 && !slices.Contains(found, selection) {
				found = append(found, selection)
			}
			found = fieldsWithArguments(selection.SelectionSet, found)
		case *ast.InlineFragment:
			found = fieldsWithArguments(selection.SelectionSet, found)
		case *ast.FragmentSpread:
			found = fieldsWithArguments(selection.Definition.SelectionSet, found)
		}
	}
	return found
}
