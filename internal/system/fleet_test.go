package system

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

// serve starts the binary, which is killed with the test.
func serve(t *testing.T, flags ...string) *daemon.Tandian {
	testkit.NeedTime(t)
	server, err := daemon.StartTandian(append(flags, "--dev", "--rate-limits=false", "--admin-phones="+testkit.Phone(0))...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return server
}

// until repeats a request while the server or a store is away.
func until(t *testing.T, send func() testkit.Answer) (answer testkit.Answer) {
	testkit.Eventually(t, "an answer", func() bool {
		answer = send()
		return answer.Code() != testkit.NoAnswer && answer.Code() != "UNAVAILABLE"
	})
	return answer
}
