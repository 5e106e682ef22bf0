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

//go:embed testdata/release1
var release1Files embed.FS

const release1Folder = "testdata/release1"

// Release1 is a site that release 1 filled, now served by the present code.
// testdata/release1/README.md says what it holds.
type Release1 struct {
	*Site
	dialect string
	names   gjson.Result
}

// StartRelease1 loads release 1's data and starts on it, which migrates it.
func StartRelease1(t testing.TB, options ...Option) *Release1 {
	t.Helper()
	settings := defaultSettings(t)
	images, err := fs.Sub(release1Files, release1Folder+"/images")
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(filepath.Join(settings.DataDir, "images"), images))

	dialect, source := "sqlite", filepath.Join(settings.DataDir, sqliteFile)
	if HasRealStores() {
		// Every copy of this site has the same key prefix, so two cannot share a Redis.
		redis, _ := OwnRedis(t)
		dialect, source = "postgres", NewDatabase(t)
		settings.DatabaseURL, settings.RedisURL = source, redis.URL
	}
	execute(t, dialect, source, readRelease1(t, dialect, "dump.sql"))
	names := gjson.Parse(readRelease1(t, dialect, "names.json"))
	return &Release1{Site: startWith(t, settings, options), dialect: dialect, names: names}
}

func readRelease1(t testing.TB, name ...string) string {
	content, err := release1Files.ReadFile(path.Join(release1Folder, path.Join(name...)))
	require.NoError(t, err)
	return string(content)
}

// Person holds the token that release 1 gave to "admin", "ann", "bo", "cy" or "di".
func (r *Release1) Person(name string) *Client {
	r.t.Helper()
	person := r.Guest()
	person.ID, person.Token = r.Value("user."+name), r.lookUp("tokens", name)
	return person
}

// Value returns an ID, cursor or image URL that release 1 gave out, such as "blog.noodles".
func (r *Release1) Value(name string) string {
	r.t.Helper()
	return r.lookUp("values", name)
}

func (r *Release1) lookUp(group, name string) string {
	r.t.Helper()
	value := r.names.Get(group + "." + gjson.Escape(name))
	require.True(r.t, value.Exists(), "names.json has no %q among its %s", name, group)
	return value.Str
}

// Recordings are requests and release 1's answers to them, as in answers.jsonl.
func (r *Release1) Recordings() []gjson.Result {
	lines := strings.Lines(readRelease1(r.t, r.dialect, "answers.jsonl"))
	return slice.Map(slices.Collect(lines), gjson.Parse)
}

// File writes out a file of the data's folder, such as "shops.csv", and returns its path.
func (r *Release1) File(name string) string {
	copied := filepath.Join(r.t.TempDir(), path.Base(name))
	require.NoError(r.t, os.WriteFile(copied, []byte(readRelease1(r.t, name)), 0o600))
	return copied
}
