package query_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tandian/tandian/internal/api/query"
	"github.com/tandian/tandian/internal/platform/fault"
)

// FuzzPlan: any request is planned, or refused with a code.
func FuzzPlan(f *testing.F) {
	f.Add(`{hotBlogs(first:100){edges{node{content likers(first:100){edges{node{id bio city nickname avatarUrl}}}}}}}`, `{}`)
	f.Add(`query($n:Int=3){hotBlogs(first:$n){edges{node{likers(first:$n){edges{cursor}}}}}}`, `{"n":99999999999999999999}`)
	f.Add(`query($s:Boolean=true){site @skip(if:$s){id}}`, `{"s":null}`)
	f.Add(`mutation($ids:[ID!]!){followUsers(ids:$ids){__typename}}`, `{"ids":[[null]]}`)
	f.Add(`{...a} fragment a on Query{...b} fragment b on Query{...a}`, `null`)
	f.Add(`{hotBlogs(first:-9223372036854775809){...on HotBlogConnection{__typename}}}`, `{}`)
	f.Add(`subscription{...a} fragment a on Subscription{__typename}`, `{}`)
	f.Add(`{"`, `{}`)
	planner := query.NewPlanner()
	f.Fuzz(func(t *testing.T, text, variablesJSON string) {
		var variables map[string]any
		_ = json.Unmarshal([]byte(variablesJSON), &variables)
		planned, err := planner.Plan(text, "", variables)
		if problems, listed := errors.AsType[gqlerror.List](err); listed {
			require.LessOrEqual(t, len(problems), query.MaxErrors)
			require.NotEmpty(t, problems[0].Extensions["code"])
		} else if err != nil {
			require.Equal(t, fault.QueryTooComplex, fault.Public(err).Code)
		} else {
			require.NotNil(t, planned.Definition)
		}
	})
}

func TestOnlyAValidTextIsCached(t *testing.T) {
	t.Parallel()
	planner := query.NewPlanner()
	for text, valid := range map[string]bool{"{viewer{user{id}}}": true, "{viewer{nothing}}": false} {
		_, err := planner.Plan(text, "", nil)
		assert.Equal(t, valid, err == nil, text)
		assert.Equal(t, valid, planner.Knows(text), text)
	}
}
