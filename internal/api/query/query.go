// Package query turns a request's text into an operation that is safe to run.
// Each step is bounded by the limits of the one before: tokens, then shape,
// then validation, then cost.
package query

import (
	"errors"
	"fmt"
	"slices"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/tandian/tandian/graph/inline"
	"github.com/tandian/tandian/internal/platform/fault"
)

// cachedBytes bounds the text of all cached documents; their trees are larger.
const cachedBytes = 512 << 10

// Operation is ready to execute. Its trees are shared and must not be changed.
type Operation struct {
	Document   *ast.QueryDocument
	Definition *ast.OperationDefinition
	Variables  map[string]any
	// Extensions go into the OperationContext.
	Extensions map[string]any
	// Writes counts the root fields of a mutation.
	Writes int
}

// Planner checks operations against one schema, and remembers good documents.
type Planner struct {
	schema    *ast.Schema
	documents *otter.Cache[string, *document]
}

type document struct {
	tree *ast.QueryDocument
	// cheap means within the cost limit whatever the variables are.
	cheap      bool
	extensions map[string]any
	shape
}

// NewPlanner returns a Planner with an empty cache.
func NewPlanner(schema *ast.Schema) *Planner {
	return &Planner{schema: schema, documents: otter.Must(&otter.Options[string, *document]{
		MaximumWeight: cachedBytes,
		Weigher:       func(text string, _ *document) uint32 { return uint32(min(len(text), cachedBytes+1)) },
	})}
}

// Plan returns the named operation, or a gqlerror.List or *fault.Error that says why not.
func (p *Planner) Plan(text, name string, variables map[string]any) (Operation, error) {
	doc, found := p.documents.GetIfPresent(text)
	if !found {
		var err error
		if doc, err = p.read(text); err != nil {
			return Operation{}, err
		}
		p.documents.Set(text, doc)
	}
	definition := doc.tree.Operations.ForName(name)
	if definition == nil {
		return Operation{}, invalid(gqlerror.Errorf("the document has no operation named %q; give the operationName of one", name))
	}
	variables, err := p.coerce(definition, variables, doc.switches)
	if err != nil {
		return Operation{}, err
	}
	if !doc.cheap {
		if cost := costOf(definition.SelectionSet, variables); cost > maxCost {
			return Operation{}, tooComplex("the query could return over %d fields; ask for fewer fields or a smaller `first`", maxCost)
		}
	}
	return Operation{Document: doc.tree, Definition: definition, Variables: variables, Extensions: doc.extensions, Writes: doc.writes[definition]}, nil
}

func (p *Planner) read(text string) (*document, error) {
	source := &ast.Source{Input: text}
	if err := checkTokens(source); err != nil {
		return nil, err
	}
	tree, err := parser.ParseQuery(source)
	if err != nil {
		return nil, coded(errcode.ParseFailed, gqlerror.WrapIfUnwrapped(err))
	}
	if len(tree.Operations) == 0 {
		return nil, invalid(gqlerror.Errorf("the document has no operation"))
	}
	measured, err := checkShape(tree)
	if err != nil {
		return nil, err
	}
	if problems := validate(p.schema, tree); len(problems) > 0 {
		return nil, invalid(problems...)
	}
	costly := func(operation *ast.OperationDefinition) bool { return costOf(operation.SelectionSet, nil) > maxCost }
	doc := &document{tree: tree, shape: measured, cheap: !slices.ContainsFunc(tree.Operations, costly)}
	if len(doc.switches) == 0 {
		doc.extensions = inline.SharedCollector(tree)
	}
	return doc, nil
}

func (p *Planner) coerce(definition *ast.OperationDefinition, given map[string]any, switches []string) (variables map[string]any, err error) {
	// The library panics on some values, such as a null inside a list of lists.
	defer func() {
		if recover() != nil {
			err = invalid(gqlerror.Errorf("the variables do not fit their types"))
		}
	}()
	if variables, err = validator.VariableValues(p.schema, definition, given); err != nil {
		problem, _ := errors.AsType[*gqlerror.Error](err)
		return nil, invalid(gqlerror.Errorf("%s %s", problem.Path, problem.Message))
	}
	for _, name := range switches {
		if value, given := variables[name]; given && value == nil {
			return nil, invalid(gqlerror.Errorf("variable.%s decides a @skip or @include and cannot be null", name))
		}
	}
	return variables, nil
}

func tooComplex(format string, args ...any) error {
	return fault.New(fault.QueryTooComplex, format, args...)
}

func invalid(problems ...*gqlerror.Error) error { return coded(errcode.ValidationFailed, problems...) }

func coded(code string, problems ...*gqlerror.Error) error {
	for _, problem := range problems {
		problem.Message = Brief(problem.Message)
		problem.Extensions = map[string]any{"code": code}
	}
	return gqlerror.List(problems)
}

// Brief shortens a message that may quote a client's input.
func Brief(message string) string { return fmt.Sprintf("%.400s", message) }
