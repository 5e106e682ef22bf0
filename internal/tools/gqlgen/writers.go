package main

import (
	_ "embed"
	"fmt"
	"go/types"
	"path/filepath"
	"slices"
	"text/template"

	"github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/config"
	"github.com/99designs/gqlgen/codegen/templates"
	"github.com/vektah/gqlparser/v2/ast"
)

//go:embed writers.gotpl
var writersTemplate string

// writers is the plugin.
type writers struct{}

func (writers) Name() string { return "writers" }

func writersFile(settings *config.Config) string {
	return filepath.Join(filepath.Dir(settings.Exec.Filename), "writers.go")
}

func (writers) GenerateCode(data *codegen.Data) error {
	for _, object := range data.Objects {
		// Families belong to one goroutine, in gqlgen's executor too.
		object.DisableConcurrency = true
		if at := slices.IndexFunc(object.Fields, isUnsupported); at >= 0 {
			return fmt.Errorf("%s.%s must be a plain struct field, method or resolver, with no run-time directive",
				object.Name, object.Fields[at].Name)
		}
	}
	return templates.Render(templates.Options{
		PackageName:     data.Config.Exec.Package,
		Filename:        writersFile(data.Config),
		Template:        writersTemplate,
		Funcs:           template.FuncMap{"write": write},
		Data:            data,
		GeneratedHeader: true,
		Packages:        data.Config.Packages,
	})
}

// isUnsupported finds the features of gqlgen that the writers would otherwise ignore in silence.
func isUnsupported(field *codegen.Field) bool {
	return field.HasDirectives() || field.IsMap() || field.IsBatch() || field.HasHaser || field.VOkFunc ||
		field.TypeReference.IsRoot || field.UsesSubscriptionContext()
}

// scalarWriters are the methods of execute.Writer that do the work of a marshal function without allocating.
var scalarWriters = map[string]string{
	"MarshalString": "String", "MarshalID": "String", "MarshalInt": "Int", "MarshalBoolean": "Boolean",
	"MarshalFloatContext": "Float", "MarshalTime": "Time",
}

// write returns the Go expression that writes the variable v, which has the given type.
func write(ref *config.TypeReference) string {
	switch {
	case ref.IsSlice():
		return fmt.Sprintf("execute.List(w, v, %s)", writeElement(ref))
	case ref.IsPtrToSlice(), ref.IsPtrToIntf(), ref.IsPtrToPtr():
		return fmt.Sprintf("execute.Optional(v, %s)", writeElement(ref))
	case ref.Definition.Kind == ast.Object && !ref.IsNilable():
		return fmt.Sprintf("r.write%s(w, &v)", ref.Definition.Name)
	case ref.Definition.IsCompositeType():
		return fmt.Sprintf("r.write%s(w, v)", ref.Definition.Name)
	}
	method := scalarWriter(ref)
	switch {
	case method == "":
		return fmt.Sprintf("w.Marshal(stock.%s(w.Context(), nil, v))", ref.MarshalFunc())
	case ref.IsPtr() && ref.CastType == nil:
		return fmt.Sprintf("execute.Optional(v, w.%s)", method)
	case ref.IsPtr():
		return fmt.Sprintf("execute.Optional(v, %s)", writeElement(ref))
	case ref.CastType != nil:
		return fmt.Sprintf("w.%s(%s(v))", method, goType(ref.CastType))
	default:
		return fmt.Sprintf("w.%s(v)", method)
	}
}

func scalarWriter(ref *config.TypeReference) string {
	if ref.Marshaler == nil || ref.IsMarshaler || ref.HasEnumValues() {
		return ""
	}
	return scalarWriters[ref.Marshaler.Name()]
}

// writeElement returns a Go function that writes an element of a slice, or the target of a pointer.
func writeElement(ref *config.TypeReference) string {
	return fmt.Sprintf("func(v %s) execute.Result { return %s }", goType(ref.Elem().GO), write(ref.Elem()))
}

func goType(t types.Type) string { return templates.CurrentImports.LookupType(t) }
