//go:build unix

package system

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

func TestBackupAndRestoreRunAsWritten(t *testing.T) {
	t.Parallel()
	redis, _ := testkit.OwnRedis(t)
	original, restored := testkit.NewDatabase(t), testkit.NewDatabase(t)
	server := serve(t, "--database-url", original, "--redis-url", redis.URL)
	blocks := shellBlocks(t, "docs/operations.md", "Backup and restore")
	require.Len(t, blocks, 2)
	dump, err := daemon.PostgresProgram("pg_dump")
	require.NoError(t, err)
	binary, err := daemon.Binary()
	require.NoError(t, err)
	programs := t.TempDir()
	require.NoError(t, os.Symlink(binary, filepath.Join(programs, "tandian")))
	env := []string{
		"DATABASE_URL=" + original, "EMPTY_DATABASE_URL=" + restored, "REDIS_URL=" + redis.URL,
		"PATH=" + programs + ":" + filepath.Dir(dump) + ":" + os.Getenv("PATH"),
	}

	oldMachine := newTerminal(t, server.Dir, env...)
	oldMachine.run(blocks[0], nil) // The site has no image yet.
	reader := live(t, server.URL)
	image := reader.Upload(testkit.OnePixelWebP()).Payload().Get("image.url").Str
	before := reader.Do(everything).Body
	oldMachine.run(blocks[0], nil)
	reader.Must(`updateProfile(input:{bio:"After the backup"})`, "")
	require.Equal(t, "After the backup", reader.Get("viewer{user{bio}}").Get("user.bio").Str)
	require.NoError(t, server.Stop())

	newMachine := newTerminal(t, t.TempDir(), env...)
	require.NoError(t, os.CopyFS(filepath.Join(newMachine.dir, "backup"), os.DirFS(filepath.Join(server.Dir, "backup"))))
	newMachine.run(blocks[1], nil)
	folder := filepath.Join(newMachine.dir, "data")
	reader = reader.At(serve(t, "--database-url", restored, "--redis-url", redis.URL, "--data-dir", folder).URL)
	assert.Equal(t, before, reader.Do(everything).Body)
	assert.Equal(t, "null", reader.Get("viewer{user{bio}}").Get("user.bio").Raw)
	assert.Equal(t, http.StatusOK, reader.Fetch(image).Status)
}
