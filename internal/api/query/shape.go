package query

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
)

// The limits on a document; docs/limits.md lists them for users.
const (
	maxTokens     = 10_000
	maxNameLength = 128
	// maxNesting counts brackets of any kind, and fragments within fragments.
	maxNesting = 32
	maxDepth   = 20
	// maxSelections counts fields and spreads, with every fragment expanded.
	maxSelections = 2_000
	// maxRepeats counts one field at one path, under any alias. The validator
	// compares each repeat with every other.
	maxRepeats   = 30
	maxMutations = 10
)

// checkTokens leaves a malformed token for the parser to report.
func checkTokens(source *ast.Source) error {
	tokens := lexer.New(source)
	for count, nesting := 0, 0; ; count++ {
		token, err := tokens.ReadToken()
		if ended := err != nil || token.Kind == lexer.EOF; ended {
			return nil
		}
		switch token.Kind {
		case lexer.BraceL, lexer.BracketL, lexer.ParenL:
			nesting++
		case lexer.BraceR, lexer.BracketR, lexer.ParenR:
			nesting--
		}
		switch {
		case count == maxTokens:
			return tooComplex("the query has more than %d tokens", maxTokens)
		case nesting > maxNesting:
			return tooComplex("the query nests brackets more than %d deep", maxNesting)
		case token.Kind == lexer.Name && len(token.Value) > maxNameLength:
			return tooComplex("the query has a name longer than %d characters", maxNameLength)
		}
	}
}

// shape is what the walk learns besides that the document is within the limits.
type shape struct {
	writes map[*ast.OperationDefinition]int
	// switches are the variables that directives read.
	switches []string
	// selections counts fields and spreads, with every fragment expanded.
	selections int
}

// place is a path of field names, and the fields that were selected at it.
type place struct {
	repeats  int
	children map[string]*place
}

// walk expands fragments, which is safe because it stops after maxSelections.
type walk struct {
	shape
	fragments ast.FragmentDefinitionList
	used      map[*ast.FragmentDefinition]bool
	within    []string
}

func checkShape(tree *ast.QueryDocument) (shape, error) {
	w := walk{fragments: tree.Fragments, used: map[*ast.FragmentDefinition]bool{}}
	w.writes = map[*ast.OperationDefinition]int{}
	for _, operation := range tree.Operations {
		var root place
		if err := w.set(operation.SelectionSet, &root, 1, 1); err != nil {
			return shape{}, err
		}
		if operation.Operation != ast.Mutation {
			continue
		}
		delete(root.children, "__typename")
		for _, field := range root.children {
			w.writes[operation] += field.repeats
		}
		if w.writes[operation] > maxMutations {
			return shape{}, tooComplex("a request may run at most %d mutations", maxMutations)
		}
	}
	// The walk has not measured these, so they must not reach the validator.
	for _, fragment := range tree.Fragments {
		if !w.used[fragment] {
			return shape{}, invalid(gqlerror.ErrorPosf(fragment.Position, "Fragment %q is never used, or is defined twice.", fragment.Name))
		}
	}
	return w.shape, nil
}

func (w *walk) set(selections ast.SelectionSet, at *place, depth, nesting int) (err error) {
	for _, selection := range selections {
		switch w.selections++; {
		case w.selections > maxSelections:
			return tooComplex("the query selects more than %d fields once its fragments are expanded", maxSelections)
		case depth > maxDepth:
			return tooComplex("the query is more than %d fields deep", maxDepth)
		case nesting > maxNesting:
			return tooComplex("the query nests fields and fragments more than %d deep", maxNesting)
		}
		var directives ast.DirectiveList
		switch selection := selection.(type) {
		case *ast.Field:
			directives, err = selection.Directives, w.field(selection, at, depth, nesting)
		case *ast.InlineFragment:
			directives, err = selection.Directives, w.set(selection.SelectionSet, at, depth, nesting+1)
		case *ast.FragmentSpread:
			directives, err = selection.Directives, w.spread(selection, at, depth, nesting)
		}
		if err != nil {
			return err
		}
		if err := w.note(directives); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) field(field *ast.Field, at *place, depth, nesting int) error {
	if at.children == nil {
		at.children = map[string]*place{}
	}
	if at.children[field.Name] == nil {
		at.children[field.Name] = &place{}
	}
	child := at.children[field.Name]
	if child.repeats++; child.repeats > maxRepeats {
		return tooComplex("the query repeats or aliases the field %s more than %d times in one place", field.Name, maxRepeats)
	}
	return w.set(field.SelectionSet, child, depth+1, nesting+1)
}

func (w *walk) spread(spread *ast.FragmentSpread, at *place, depth, nesting int) error {
	fragment := w.fragments.ForName(spread.Name)
	if fragment == nil {
		return invalid(gqlerror.ErrorPosf(spread.Position, "Unknown fragment %q.", spread.Name))
	}
	if slices.Contains(w.within, spread.Name) {
		return invalid(gqlerror.ErrorPosf(spread.Position, "Cannot spread fragment %q within itself.", spread.Name))
	}
	w.used[fragment] = true
	w.within = append(w.within, spread.Name)
	defer func() { w.within = w.within[:len(w.within)-1] }()
	return w.set(fragment.SelectionSet, at, depth, nesting+1)
}

func (w *walk) note(directives ast.DirectiveList) error {
	if len(directives) > maxRepeats {
		return tooComplex("a field may carry at most %d directives", maxRepeats)
	}
	for _, directive := range directives {
		if directive.Name == "defer" {
			return invalid(gqlerror.ErrorPosf(directive.Position, "@defer is not supported."))
		}
		condition := directive.Arguments.ForName("if")
		if condition != nil && condition.Value.Kind == ast.Variable && !slices.Contains(w.switches, condition.Value.Raw) {
			w.switches = append(w.switches, condition.Value.Raw)
		}
	}
	return nil
}
