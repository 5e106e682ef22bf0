package webhook_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

func TestANewReportAndADeletedAccountAreSentWithNothingButTheirIDs(t *testing.T) {
	t.Parallel()
	r, option := listen(t, http.StatusOK)
	site := testkit.Start(t, option)
	ann, shop := site.User(1), site.Shop()
	for _, reporter := range site.Users(2) {
		reporter.Must("report(id:?, reason:WRONG_INFORMATION)", "", shop)
	}
	ann.Leave()
	site.AwaitEvents()

	report := site.Admin().Get("reports{edges{node{id}}}").Get("edges.0.node").Raw
	assert.ElementsMatch(t, []string{"report.created " + report, `account.deleted {"id":"` + ann.ID + `"}`},
		slice.Map(r.await(t, 2), func(a attempt) string { return a.body.Get("type").Str + " " + a.body.Get("data").Raw }))
}
