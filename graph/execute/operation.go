package execute

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vektah/gqlparser/v2/ast"
)

// Operation is valid, and its variables and arguments have been coerced.
type Operation struct {
	Schema     *ast.Schema
	Document   *ast.QueryDocument
	Definition *ast.OperationDefinition
	Variables  map[string]any
	// Root may be shared by the requests for one document, unless a @skip or @include reads a variable.
	Root      *Field
	Arguments Arguments
}

// Arguments hold the Go values that resolvers take, by the arguments' names.
type Arguments map[Call]map[string]any

// Call is a field of the document, as one object type defines it.
type Call struct {
	Field      *ast.Field
	Definition *ast.FieldDefinition
}

// Field is one key of an object in the answer.
type Field struct {
	// call has the first of the document's fields with this key, and no definition for __typename.
	call Call
	// key is the JSON before the value, such as `"title":`.
	key string
	// selections are merged from all of the document's fields with this key.
	selections ast.SelectionSet
	// collected holds the []*Field that it selects from each object type, by the type's name.
	collected sync.Map
	// lastSize is that of the last answer under this root, and so a good guess at the next.
	lastSize atomic.Int64
}

// NewRoot returns the parent of an operation's root fields.
func NewRoot(definition *ast.OperationDefinition) *Field {
	return &Field{selections: definition.SelectionSet}
}

// children returns the fields that parent selects from an object type. They are collected when first needed.
func (o *Operation) children(parent *Field, typeName string) []*Field {
	if fields, known := parent.collected.Load(typeName); known {
		return fields.([]*Field)
	}
	c := collector{Operation: o, object: o.Schema.Types[typeName]}
	c.collect(parent.selections)
	parent.collected.Store(typeName, c.fields)
	return c.fields
}

// collector is the specification's CollectFields.
type collector struct {
	*Operation

	object  *ast.Definition
	fields  []*Field
	visited []string
}

func (c *collector) collect(selections ast.SelectionSet) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			if c.includes(selection.Directives) {
				c.add(selection)
			}
		case *ast.InlineFragment:
			if c.includes(selection.Directives) && c.matches(selection.TypeCondition) {
				c.collect(selection.SelectionSet)
			}
		case *ast.FragmentSpread:
			isNew := !slices.Contains(c.visited, selection.Name)
			if isNew && c.includes(selection.Directives) && c.matches(selection.Definition.TypeCondition) {
				c.visited = append(c.visited, selection.Name)
				c.collect(selection.Definition.SelectionSet)
			}
		}
	}
}

func (c *collector) add(field *ast.Field) {
	at := slices.IndexFunc(c.fields, func(known *Field) bool { return known.call.Field.Alias == field.Alias })
	if at < 0 {
		at = len(c.fields)
		call := Call{Field: field, Definition: c.object.Fields.ForName(field.Name)}
		c.fields = append(c.fields, &Field{call: call, key: `"` + field.Alias + `":`}) // A name needs no escaping.
	}
	c.fields[at].selections = append(c.fields[at].selections, field.SelectionSet...)
}

func (c *collector) matches(condition string) bool {
	return condition == "" || slices.Contains(c.Schema.PossibleTypes[condition], c.object)
}

func (c *collector) includes(directives ast.DirectiveList) bool {
	return !slices.ContainsFunc(directives, func(directive *ast.Directive) bool {
		switch directive.Name {
		case "skip":
			return c.holds(directive)
		case "include":
			return !c.holds(directive)
		}
		return false
	})
}

func (c *collector) holds(directive *ast.Directive) bool {
	condition := directive.Arguments.ForName("if").Value
	if condition.Kind == ast.Variable {
		return c.Variables[condition.Raw] == true
	}
	return condition.Raw == "true"
}
