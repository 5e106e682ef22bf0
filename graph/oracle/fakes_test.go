package oracle

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
)

var errResolver = errors.New("the resolver failed")

// fakes are resolvers for the whole schema that return random values, nulls, errors and panics. They draw from one
// sequence, so two executors get the same results only if they call the same resolvers in the same order.
type fakes struct {
	Stubs

	schema *ast.Schema
	// objects are the Go types that resolvers take or return, by name.
	objects map[string]reflect.Type
	random  *rand.Rand
	calls   *[]string
}

func newFakes(schema *ast.Schema) *fakes {
	f := &fakes{schema: schema, objects: map[string]reflect.Type{}}
	for object, resolvers := range reflect.ValueOf(&f.Stubs).Elem().Fields() {
		for field, resolver := range resolvers.Fields() {
			resolver.Set(reflect.MakeFunc(field.Type, f.resolver(object.Name+"."+field.Name, field.Type.Out(0))))
			f.note(field.Type.Out(0))
			for parameter := range field.Type.Ins() {
				f.note(parameter)
			}
		}
	}
	return f
}

func (f *fakes) note(t reflect.Type) {
	if t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct {
		f.objects[t.Elem().Name()] = t
	}
}

func (f *fakes) restart(seed uint64, calls *[]string) {
	f.random, f.calls = rand.New(rand.NewPCG(seed, 1)), calls
}

func (f *fakes) resolver(name string, result reflect.Type) func([]reflect.Value) []reflect.Value {
	return func(parameters []reflect.Value) []reflect.Value {
		call := name
		for _, parameter := range parameters[1:] {
			// The arguments are recorded, but not the object.
			if t := parameter.Type(); t.Kind() != reflect.Pointer || !strings.HasPrefix(name, t.Elem().Name()+"Resolver.") {
				text, _ := json.Marshal(parameter.Interface())
				call += " " + string(text)
			}
		}
		*f.calls = append(*f.calls, call)
		value, err := reflect.New(result).Elem(), error(nil)
		switch f.random.IntN(30) {
		case 0:
			panic("the resolver panicked")
		case 1:
			err = errResolver
		default:
			f.fill(value, 0)
		}
		return []reflect.Value{value, reflect.ValueOf(&err).Elem()}
	}
}

var textPieces = []string{"a", "plain text ", `"`, `\`, "\n", "\t", "\r", "\x00", "\x1f", " ", "!", "#", "\x7f", "面", "🍜", "\u2028", "<"}

// fill sets a value and all its exported fields. Now and then it leaves a pointer, list or interface nil.
func (f *fakes) fill(value reflect.Value, depth int) {
	const maxDepth = 9
	leaveNil := depth > maxDepth || f.random.IntN(25) == 0
	switch t := value.Type(); t.Kind() {
	case reflect.String:
		value.SetString(f.text(t))
	case reflect.Bool:
		value.SetBool(f.random.IntN(2) == 0)
	case reflect.Int, reflect.Int32, reflect.Int64:
		value.SetInt(f.random.Int64N(2000) - 1000)
	case reflect.Float64:
		value.SetFloat(f.random.NormFloat64() * []float64{0, 1e-9, 1, 1e25}[f.random.IntN(4)])
	case reflect.Pointer:
		if !leaveNil {
			value.Set(reflect.New(t.Elem()))
			f.fill(value.Elem(), depth+1)
		}
	case reflect.Slice:
		if length := f.random.IntN(3); !leaveNil {
			value.Set(reflect.MakeSlice(t, length, length))
			for i := range length {
				f.fill(value.Index(i), depth+1)
			}
		}
	case reflect.Interface:
		if possible := f.schema.PossibleTypes[t.Name()]; !leaveNil && len(possible) > 0 {
			if object, ok := f.objects[possible[f.random.IntN(len(possible))].Name]; ok && object.AssignableTo(t) {
				value.Set(reflect.New(object.Elem()))
				f.fill(value.Elem().Elem(), depth+1)
			}
		}
	case reflect.Chan:
		events := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), 2)
		for range events.Cap() {
			event := reflect.New(t.Elem()).Elem()
			f.fill(event, depth)
			events.Send(event)
		}
		events.Close()
		value.Set(events)
	case reflect.Struct:
		f.fillStruct(value, depth)
	}
}

func (f *fakes) fillStruct(value reflect.Value, depth int) {
	if instant, ok := value.Addr().Interface().(*time.Time); ok {
		*instant = time.UnixMicro(f.random.Int64N(2e15)).In(time.FixedZone("", 8*60*60))
		return
	}
	for field, fieldValue := range value.Fields() {
		isEntEdges := field.Name == "Edges" && field.Type.Kind() == reflect.Struct
		if field.IsExported() && !isEntEdges {
			f.fill(fieldValue, depth)
		}
	}
}

func (f *fakes) text(t reflect.Type) string {
	if t != reflect.TypeFor[string]() {
		return "ENUM_VALUE"
	}
	var text strings.Builder
	for range f.random.IntN(8) {
		text.WriteString(textPieces[f.random.IntN(len(textPieces))])
	}
	return text.String()
}
