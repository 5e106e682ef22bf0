package app_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/api/playground"
	"github.com/tandian/tandian/internal/demo"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

func describedToThePlayground(t *testing.T, site *testkit.Site) (about playground.Server) {
	response, err := http.Get(site.URL + "/playground/server.json")
	require.NoError(t, err)
	defer response.Body.Close()
	require.NoError(t, json.NewDecoder(response.Body).Decode(&about))
	return about
}

func TestThePlaygroundOffersOnlyPeopleWhomItMaySignIn(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.Demo = true })
	offered := func() []string {
		return slice.Map(describedToThePlayground(t, site).People, func(p playground.Person) string { return p.Phone })
	}
	assert.Contains(t, offered(), demo.AdminPhone)

	site.Settings.Demo, site.Settings.Dev = false, true
	site.Restart()
	assert.Contains(t, offered(), demo.Newcomer().Phone)
	assert.NotContains(t, offered(), demo.AdminPhone, "the town's admin is one only under --demo")

	// A server for real users tells visitors nothing but that it texts codes.
	site.Settings.Dev, site.Settings.SMSWebhookURL = false, site.URL+"/unused"
	site.Restart()
	assert.Equal(t, playground.Server{TextsCodes: true}, describedToThePlayground(t, site))
}
