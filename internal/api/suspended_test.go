package api_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/api"
	"github.com/tandian/tandian/internal/testkit"
)

// openWhileSuspended is what a suspended user may still do: read, sign in and out,
// use their orders, take their data and delete the account.
var openWhileSuspended = []string{
	"recordVisit", "markNotificationsRead", "sendLoginCode", "login", "logout", "cancelOrder", "requestRefund",
	"requestDataExport", "deleteAccount",
}

func TestASuspendedUserChangesNothingElse(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	fill, admin := thingsOf(site), site.Admin()
	const owner, manager = 2, 4 // their places in the cast
	for _, field := range api.Schema().Mutation.Fields {
		row := permissions[field.Name]
		for _, place := range []int{owner, manager} {
			usual := strings.Fields(forWholeCast(field.Name, row.outcomes))[place]
			if usual == "FORBIDDEN" || usual == "NOT_FOUND" {
				continue
			}
			person, call := castOf(site)[place], field.Name+fill(row.rest)
			admin.Must("suspendUser(id:?, until:?)", "", person.ID, time.Now().Add(time.Hour))
			answer := lo.TernaryF(field.Name == "uploadImage",
				func() testkit.Answer { return person.Upload(nil) }, func() testkit.Answer { return person.Try(call, "") })
			assert.Equal(t, !slices.Contains(openWhileSuspended, field.Name), answer.Code() == "SUSPENDED", "%s: %s", field.Name, answer.Body)
			admin.Must("suspendUser(id:?)", "", person.ID)
		}
	}
}
