package query

import (
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

// MaxErrors is the most that one response lists.
const MaxErrors = 20

type enough struct{}

// validate runs the standard rules, but stops at MaxErrors, since each error
// searches the schema for a suggestion.
func validate(schema *ast.Schema, tree *ast.QueryDocument) (problems gqlerror.List) {
	defer func() {
		if cause := recover(); cause != nil && cause != (enough{}) {
			panic(cause)
		}
	}()
	report := func(options ...core.ErrorOption) {
		problem := &gqlerror.Error{}
		for _, option := range options {
			option(problem)
		}
		if problems = append(problems, problem); len(problems) == MaxErrors {
			panic(enough{}) // the walker has no other way to stop
		}
	}
	var observers core.Events
	standard := rules.NewDefaultRules().GetInner()
	for _, name := range slices.Sorted(maps.Keys(standard)) {
		standard[name](&observers, report)
	}
	objectsOnlyForInputs(&observers, report)
	core.Walk(schema, tree, &observers)
	return problems
}

// objectsOnlyForInputs refuses `{}` for a scalar or an enum, which the standard rules let through.
func objectsOnlyForInputs(observers *core.Events, report core.AddErrFunc) {
	observers.OnValue(func(_ *core.Walker, value *ast.Value) {
		if value.Kind == ast.ObjectValue && len(value.Children) == 0 && value.Definition != nil && value.Definition.IsLeafType() {
			report(core.Message(`Expected value of type "%s", found {}.`, value.ExpectedType), core.At(value.Position))
		}
	})
}
