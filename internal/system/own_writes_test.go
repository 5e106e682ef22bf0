package system

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

func TestPeopleReadTheirOwnWritesWhenOneInstanceAloneLosesRedis(t *testing.T) {
	t.Parallel()
	server, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis, testkit.OneInstance)
	relay := closing(daemon.StartRelay(server.Addr))(t)
	settings := site.Settings.Settings
	settings.RedisURL = "redis://" + relay.Addr
	observers := app.Observers{Log: slog.New(slog.DiscardHandler)}
	cutOff := closing(app.Start(t.Context(), settings, site.Settings.ServeSettings, observers))(t)
	ann := site.User(1)
	nickname := func() string { return ann.Get("user(id:?){nickname}", ann.ID).Get("nickname").Str }
	nickname()

	relay.Cut()
	for _, name := range []string{"One", "Two", "Three"} {
		ann.At(cutOff.URL).Must("updateProfile(input:{nickname:?})", "", name)
		assert.Equal(t, name, nickname())
	}
	ann.At(cutOff.URL).Must("logout", "")
	assert.Equal(t, "UNAUTHENTICATED", ann.Try(`updateProfile(input:{nickname:"Four"})`, "").Code())
	assert.True(t, cutOff.Redis.IsDown())
	assert.True(t, site.Redis.IsCurrent())

	relay.Mend()
	testkit.Eventually(t, "Redis to be back", cutOff.Redis.IsCurrent)
}

func TestWritesStopWaitingOnceNoInstanceHasRedis(t *testing.T) {
	t.Parallel()
	server, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis, testkit.OneInstance)
	ann := site.User(1)
	require.NoError(t, server.Kill())
	ann.Must(`updateProfile(input:{nickname:"One"})`, "")
	ann.Must(`updateProfile(input:{nickname:"Two"})`, "")
	cost := site.Measure(func() { ann.Must(`updateProfile(input:{nickname:"Three"})`, "") })
	assert.Equal(t, 1, cost.Matching(`FROM "outbox_entries"`), "one look at the outbox, and no polling")
}
