// Package oracle holds the test that the generated writers answer as gqlgen's own executor does.
package oracle

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tandian/tandian/graph/execute"
	"github.com/tandian/tandian/graph/generated"
	"github.com/tandian/tandian/internal/api/query"
	"github.com/tandian/tandian/internal/platform/slice"
)

// outcome is all that an executor did. A subscription has data for each event.
type outcome struct {
	Data, Errors, Calls []string
}

func (*outcome) BeforeWriting(ctx context.Context) (context.Context, func(), error) {
	return ctx, func() {}, nil
}

func (o *outcome) AroundRoot(ctx context.Context, _ string, resolve func(context.Context)) {
	resolve(ctx)
}

func (o *outcome) Report(err error, where *gqlerror.Error) {
	kind := "null" // The executors word this one differently.
	if _, panicked := errors.AsType[execute.Panic](err); panicked {
		kind = "panic"
	} else if errors.Is(err, errResolver) {
		kind = fmt.Sprint("error at ", where.Locations)
	}
	o.Errors = append(o.Errors, where.Path.String()+": "+kind)
}

// respell makes alike the escapes that JSON lets two encoders write differently.
var respell = strings.NewReplacer(`\u001F`, `\u001f`, `\u2028`, "\u2028")

func TestTheWritersAnswerAsGqlgenDoes(t *testing.T) {
	t.Parallel()
	const documents = 600
	resolvers := newFakes(query.Schema())
	executor := generated.NewExecutor(generated.Config{Resolvers: &resolvers.Stubs, Schema: query.Schema()})
	planner := query.NewPlanner()
	var compared int
	var allErrors strings.Builder
	for seed := range uint64(documents) {
		text := randomDocument(query.Schema(), rand.New(rand.NewPCG(seed, 0)))
		// The second request finds the document's fields collected, and must not be misled by them.
		for _, flag := range []bool{true, false} {
			operation, err := planner.Plan(text, "", map[string]any{"flag": flag})
			if err != nil {
				continue
			}
			var want, got outcome
			resolvers.restart(seed, &want.Calls)
			runStock(t.Context(), executor.Stock, operation, &want)
			resolvers.restart(seed, &got.Calls)
			runWriters(t, executor, operation, &got)
			want.Data, got.Data = slice.Map(want.Data, respell.Replace), slice.Map(got.Data, respell.Replace)
			require.Equal(t, want, got, "seed %d, flag %t: %s", seed, flag, text)
			compared++
			allErrors.WriteString(strings.Join(got.Errors, "\n"))
		}
	}
	assert.Greater(t, compared, 2*documents*3/4, "most documents should be valid")
	for _, kind := range []string{": panic", ": null", ": error", ".id: error", "]: null"} {
		assert.Contains(t, allErrors.String(), kind)
	}
}

func runWriters(t *testing.T, executor *execute.Executor, operation *query.Operation, into *outcome) {
	if operation.Definition.Operation != ast.Subscription {
		data, err := executor.Run(t.Context(), &operation.Operation, into)
		require.NoError(t, err)
		into.Data = []string{string(data)}
		return
	}
	stream, err := executor.Subscribe(t.Context(), &operation.Operation, into)
	require.NoError(t, err)
	for stream != nil {
		data, err := stream.Next(t.Context())
		if err != nil {
			return
		}
		into.Data = append(into.Data, string(data))
	}
}

func runStock(ctx context.Context, stock graphql.ExecutableSchema, operation *query.Operation, into *outcome) {
	recovered := func(_ context.Context, cause any) error { return execute.Panic{Cause: fmt.Sprint(cause)} }
	request := &graphql.OperationContext{
		Doc: operation.Document, Operation: operation.Definition, Variables: operation.Variables, RecoverFunc: recovered,
		ResolverMiddleware:     func(ctx context.Context, next graphql.Resolver) (any, error) { return next(ctx) },
		RootResolverMiddleware: func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler { return next(ctx) },
	}
	ctx = graphql.WithResponseContext(graphql.WithOperationContext(ctx, request), graphql.DefaultErrorPresenter, recovered)
	next := stock.Exec(ctx)
	if operation.Definition.Operation != ast.Subscription {
		into.Data = []string{string(next(ctx).Data)}
	} else if len(graphql.GetErrors(ctx)) == 0 {
		// gqlgen leaves the root field out of an event's error paths, and keeps a null there even if it is non-null.
		root := graphql.CollectFields(request, operation.Definition.SelectionSet, nil)[0]
		ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Field: root})
		for event := next(ctx); event != nil; event = next(ctx) {
			data := string(event.Data)
			if root.Definition.Type.NonNull && data == `{"`+root.Alias+`":null}` {
				data = "null"
			}
			into.Data = append(into.Data, data)
		}
	}
	for _, problem := range graphql.GetErrors(ctx) {
		into.Report(problem, problem)
	}
}
