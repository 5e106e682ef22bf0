// Package query turns a request's text into an operation that is safe to run.
// Each step is bounded by the limits of the one before: tokens, then shape,
// then validation, then values, then cost.
package query

import (
	"fmt"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/tandian/tandian/graph/execute"
	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	// cachedBytes bounds the text of all cached documents; their trees are larger.
	cachedBytes = 1 << 20
	// selectionBytes is the text that a selection counts as once fragments are expanded, since each gets a plan.
	selectionBytes = 8
)

// Operation is ready to execute. Its trees are shared and must not be changed.
type Operation struct {
	execute.Operation

	// Writes counts the root fields of a mutation.
	Writes int
	// Cost is in points, for each event if the operation is a subscription.
	Cost int
}

// Planner checks operations against the schema, and remembers good documents.
type Planner struct {
	schema    *pricedSchema
	documents *otter.Cache[string, *document]
}

// document is what all requests with one text share.
type document struct {
	shape

	tree  *ast.QueryDocument
	plans map[*ast.OperationDefinition]*plan
}

type plan struct {
	root *execute.Field
	// calls are the fields that take arguments.
	calls []*ast.Field
}

// NewPlanner returns a Planner with an empty cache.
func NewPlanner() *Planner {
	return &Planner{schema: served(), documents: otter.Must(&otter.Options[string, *document]{
		MaximumWeight: cachedBytes,
		Weigher:       func(text string, doc *document) uint32 { return uint32(len(text) + doc.selections*selectionBytes) },
	})}
}

// Knows reports whether a text is cached, so that Plan need not read it.
func (p *Planner) Knows(text string) bool {
	_, found := p.documents.GetIfPresent(text)
	return found
}

// Plan returns the named operation, or a gqlerror.List or *fault.Error that says why not.
func (p *Planner) Plan(text, name string, variables map[string]any) (*Operation, error) {
	doc, found := p.documents.GetIfPresent(text)
	if !found {
		var err error
		if doc, err = p.read(text); err != nil {
			return nil, err
		}
		p.documents.Set(text, doc)
	}
	definition := doc.tree.Operations.ForName(name)
	if definition == nil {
		return nil, invalid(gqlerror.Errorf("the document has no operation named %q; give the operationName of one", name))
	}
	variables, err := p.schema.variablesOf(definition, variables)
	if err != nil {
		return nil, err
	}
	shared := doc.plans[definition]
	root := shared.root
	for _, name := range doc.switches {
		if value, given := variables[name]; given && value == nil {
			return nil, invalid(gqlerror.Errorf("variable.%s decides a @skip or @include and cannot be null", name))
		}
	}
	if len(doc.switches) > 0 {
		root = execute.NewRoot(definition)
	}
	given, err := p.schema.bind(shared.calls, variables)
	if err != nil {
		return nil, err
	}
	cost := pricer{schema: p.schema, demands: given.demands}.costOf(definition.SelectionSet, 1)
	if cost > maxCost {
		return nil, tooComplex("the query could return too much, at a cost over %d; ask for fewer fields or a smaller `first`", maxCost)
	}
	return &Operation{
		Operation: execute.Operation{
			Schema: p.schema.Schema, Document: doc.tree, Definition: definition, Variables: variables,
			Root: root, Arguments: given.arguments,
		},
		Writes: doc.writes[definition],
		Cost:   cost,
	}, nil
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
	if problems := validate(p.schema.Schema, tree); len(problems) > 0 {
		return nil, invalid(problems...)
	}
	doc := &document{shape: measured, tree: tree, plans: map[*ast.OperationDefinition]*plan{}}
	for _, operation := range tree.Operations {
		doc.plans[operation] = &plan{root: execute.NewRoot(operation), calls: fieldsWithArguments(operation.SelectionSet, nil)}
	}
	return doc, nil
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
