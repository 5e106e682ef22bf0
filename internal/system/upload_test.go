package system

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestAKilledServerLeavesNoRawUploadBehind(t *testing.T) {
	t.Parallel()
	server := serve(t)
	ann := testkit.Connect(t, server.URL).SignIn(testkit.Phone(1))
	connection, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
	require.NoError(t, err)
	defer connection.Close()
	_, err = fmt.Fprintf(connection, "POST /graphql HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 1000000\r\n\r\n"+
		"--b\r\nContent-Disposition: form-data; name=\"0\"; filename=\"home.jpg\"\r\n\r\n%s", ann.Token, strings.Repeat("x", 50_000))
	require.NoError(t, err)

	var spool string
	testkit.Eventually(t, "part of the file to be on disk", func() bool {
		descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", server.PIDs()[0]))
		require.NoError(t, err)
		return slices.ContainsFunc(descriptors, func(descriptor string) bool {
			spool, _ = os.Readlink(descriptor) // It may have been closed meanwhile.
			file, err := os.Stat(descriptor)
			return err == nil && strings.Contains(spool, "tandian-upload-") && file.Size() > 0
		})
	})
	require.NoError(t, server.Kill())
	require.NoError(t, server.Start())
	assert.NoFileExists(t, strings.TrimSuffix(spool, " (deleted)"))
}
