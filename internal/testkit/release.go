package testkit

import (
	"embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/slice"
)

//go:embed testdata/release1 testdata/release2
var releaseFiles embed.FS

// Release is a site that an earlier release filled, now served by the present code.
// The README in its folder of testdata says what it holds.
type Release struct {
	*Site
	folder, dialect string
	names           gjson.Result
}

// StartRelease1 loads release 1's data and starts on it, which migrates it.
func StartRelease1(t testing.TB, options ...Option) *Release {
	t.Helper()
	return startRelease(t, "testdata/release1", "", options)
}

// StartRelease2 is the same for release 2.
func StartRelease2(t testing.TB, options ...Option) *Release {
	t.Helper()
	return startRelease(t, "testdata/release2", "", options)
}

// StartRelease2With runs statements on release 2's database before the upgrade, to add a case that its data lacks.
func StartRelease2With(t testing.TB, statements string) *Release {
	t.Helper()
	return startRelease(t, "testdata/release2", statements, nil)
}

func startRelease(t testing.TB, folder, statements string, options []Option) *Release {
	t.Helper()
	settings := defaultSettings(t)
	images, err := fs.Sub(releaseFiles, folder+"/images")
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(filepath.Join(settings.DataDir, "images"), images))

	dialect, source := "sqlite", filepath.Join(settings.DataDir, sqliteFile)
	if HasRealStores() {
		// Every copy of this site has the same key prefix, so two cannot share a Redis.
		redis, _ := OwnRedis(t)
		dialect, source = "postgres", NewDatabase(t)
		settings.DatabaseURL, settings.RedisURL = source, redis.URL
	}
	execute(t, dialect, source, readReleaseFile(t, folder, dialect, "dump.sql"))
	if statements != "" {
		execute(t, dialect, source, statements)
	}
	names := gjson.Parse(readReleaseFile(t, folder, dialect, "names.json"))
	return &Release{Site: startWith(t, settings, options), folder: folder, dialect: dialect, names: names}
}

func readReleaseFile(t testing.TB, name ...string) string {
	content, err := releaseFiles.ReadFile(path.Join(name...))
	require.NoError(t, err)
	return string(content)
}

// Person holds the token that the release gave to someone, such as "admin" or "ann".
func (r *Release) Person(name string) *Client {
	r.t.Helper()
	person := r.Guest()
	person.ID, person.Token = r.Value("user."+name), r.lookUp("tokens", name)
	return person
}

// Value returns an ID, cursor, code or image URL that the release gave out, such as "blog.noodles".
func (r *Release) Value(name string) string {
	r.t.Helper()
	return r.lookUp("values", name)
}

func (r *Release) lookUp(group, name string) string {
	r.t.Helper()
	value := r.names.Get(group + "." + gjson.Escape(name))
	require.True(r.t, value.Exists(), "names.json has no %q among its %s", name, group)
	return value.Str
}

// Recordings are requests and the release's answers to them, as in answers.jsonl.
func (r *Release) Recordings() []gjson.Result { return r.records("answers.jsonl") }

// Webhooks are the messages that the release left in its queue, as in webhooks.jsonl. Release 1 had none.
func (r *Release) Webhooks() []gjson.Result { return r.records("webhooks.jsonl") }

func (r *Release) records(name string) []gjson.Result {
	lines := strings.Lines(readReleaseFile(r.t, r.folder, r.dialect, name))
	return slice.Map(slices.Collect(lines), gjson.Parse)
}

// File writes out a file of the data's folder, such as "shops.csv", and returns its path.
func (r *Release) File(name string) string {
	copied := filepath.Join(r.t.TempDir(), path.Base(name))
	require.NoError(r.t, os.WriteFile(copied, []byte(readReleaseFile(r.t, r.folder, name)), 0o600))
	return copied
}
