package query

import (
	"cmp"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

const (
	// maxCost bounds the fields that an answer can hold.
	maxCost  = 50_000
	maxFirst = 100
	// blogTextCost stands for the size of a blog's text: once to load, and once each time it is sent.
	blogTextCost = 25
	// followSetCost stands for all whom a user follows.
	followSetCost = 100
)

// lengths are those of the lists that have no `first`. Introspection's are averages.
var lengths = map[string]int{
	"images": 9, "users": 100, "shopTypes": 100, "uniqueVisitors": 366,
	"types": 100, "fields": 4, "directives": 5,
}

// costOf counts the fields that a validated selection can return, up to just
// past maxCost. A `first` that the variables do not settle counts as the largest.
func costOf(selections ast.SelectionSet, variables map[string]any) (cost int) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			own, eachItem := weightsOf(selection)
			cost += own + lengthOf(selection, variables)*(eachItem+costOf(selection.SelectionSet, variables))
		case *ast.InlineFragment:
			cost += costOf(selection.SelectionSet, variables)
		case *ast.FragmentSpread:
			cost += costOf(selection.Definition.SelectionSet, variables)
		}
	}
	return min(cost, maxCost+1)
}

func weightsOf(field *ast.Field) (own, eachItem int) {
	switch field.Name {
	case "blogs", "likedBlogs", "hotBlogs", "feed":
		return 1, blogTextCost
	case "commonFollows":
		return followSetCost, 0
	case "content":
		if field.ObjectDefinition.Name == "Blog" {
			return blogTextCost, 0
		}
	}
	return 1, 0
}

func lengthOf(field *ast.Field, variables map[string]any) int {
	declared := field.Definition.Arguments.ForName("first")
	if declared == nil {
		return cmp.Or(lengths[field.Name], 1)
	}
	value, _ := declared.DefaultValue.Value(nil)
	if argument := field.Arguments.ForName("first"); argument != nil {
		if argument.Value.Kind == ast.Variable && variables == nil {
			return maxFirst
		}
		if given, _ := argument.Value.Value(variables); given != nil {
			value = given
		}
	}
	first, err := graphql.UnmarshalInt(value)
	if err != nil {
		return maxFirst
	}
	return min(max(first, 1), maxFirst)
}
