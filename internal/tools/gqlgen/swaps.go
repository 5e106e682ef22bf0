package main

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// resolveField matches the generated call, with its three functions as groups:
// the field's context, its resolver's body, and its marshaller with its type.
const resolveField = `return graphql\.ResolveField\( ctx, ec\.OperationContext, field, ` +
	`(func\(ctx context\.Context, field graphql\.CollectedField\) [^{]*\{ [^\n]* \}), ` +
	`func\(ctx context\.Context\) \(any, error\) \{ ((?s:.*?)) \}, nil, ` +
	`(func\(ctx context\.Context, selections ast\.SelectionSet, v (\S+)\) graphql\.Marshaler \{ [^\n]* \}), \w+, \w+, \)`

// swaps send the generated code to package inline, where gqlgen has no setting.
// A space in a pattern stands for any white space.
var swaps = []struct{ pattern, replacement string }{
	{`import \(`, "import (\n\"github.com/tandian/tandian/graph/inline\"\n"},
	{`graphql\.MarshalSliceConcurrently\(`, "inline.List("},
	{`graphql\.CollectFields\(`, "inline.Collect("},
	{`graphql\.NewFieldSet\(`, "inline.NewObject("},
	{`(return nil \}) data\.MarshalGQL\(&buf\)`, "$1\ninline.WriteEvent(&buf, data)"},
	{`data\.MarshalGQL\(&buf\)`, "inline.Write(&buf, data)"},
	{resolveField, "return inline.Field(ctx, ec.OperationContext, field,\n$1,\nfunc(ctx context.Context) ($4, error) {\n$2\n},\n$3,\n)"},

	// A scalar that is read from its object cannot fail, so it needs no context of its own.
	{
		`return inline\.Field\([^{]*\{ [^\n]* \}, [^{]*\{ return (obj\.\w+(?:\(\))?), nil \}, ` +
			`[^{]*\{ return (ec\.marshal[NO](?:String|Int|Float|Boolean|ID|Time|Date)2\S*)\(ctx, selections, v\) \}, \)`,
		"return $2(ctx, nil, $1)",
	},
	// Nor can the encrypting of an ID.
	{
		`return inline\.Field\([^{]*\{ [^\n]* \}, [^{]*\{ return (ec\.Resolvers\.\w+\(\)\.ID\(ctx, obj\)) \}, [^{]*\{ [^\n]* \}, \)`,
		"id, _ := $1\nreturn model.MarshalString(id)",
	},

	// Nothing is deferred or runs concurrently.
	{`deferred := graphql\.NewDeferredGroup\(ctx\) `, ""},
	{`out\.Dispatch\(ctx\) `, ""},
	{`if n := len\(deferred\.Defers\); [^}]*\} `, ""},
	{`"math" `, ""},
}

func swap(source []byte) ([]byte, error) {
	for _, s := range swaps {
		pattern := regexp.MustCompile(strings.ReplaceAll(s.pattern, " ", `\s+`))
		swapped := pattern.ReplaceAll(source, []byte(s.replacement))
		if bytes.Equal(swapped, source) {
			return nil, fmt.Errorf("this gqlgen no longer generates %s", s.pattern)
		}
		source = swapped
	}
	return source, nil
}
