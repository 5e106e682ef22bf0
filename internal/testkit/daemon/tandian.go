package daemon

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// Tandian is the real binary, serving from a folder that starts empty.
type Tandian struct {
	*Process
	// URL is the server's root, with no trailing slash.
	URL string
}

// StartTandian runs `tandian serve` with flags; it supplies --listen. The
// server inherits the environment, less any of its own settings.
func StartTandian(flags ...string) (*Tandian, error) {
	program, err := Binary()
	if err != nil {
		return nil, err
	}
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	process, err := newProcess(program)
	if err != nil {
		return nil, err
	}
	t := &Tandian{Process: process, URL: "http://" + loopback(port)}
	t.args = append([]string{"serve", "--listen", loopback(port)}, flags...)
	t.env = EnvWithoutSettings()
	t.ready = answersOK(t.URL + "/healthz")
	return t, t.launch()
}

// Command prepares another tandian command, to run in the server's folder.
func (t *Tandian) Command(args ...string) *exec.Cmd { return t.command(t.program, args...) }

// EnvWithoutSettings is this process's environment less all that tandian reads,
// so that a test never reaches the stores that a developer's shell names.
func EnvWithoutSettings() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return strings.HasPrefix(name, "TANDIAN_") || name == "DATABASE_URL" || name == "REDIS_URL"
	})
}

// Binary returns the path in TANDIAN_BIN, or else builds the module that holds
// the working folder, once.
func Binary() (string, error) {
	if path := os.Getenv("TANDIAN_BIN"); path != "" {
		return filepath.Abs(path)
	}
	return buildOnce()
}

// buildOnce keeps one binary per checkout in the user's cache folder, where
// go build can skip the link if nothing has changed.
var buildOnce = sync.OnceValues(func() (path string, err error) {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("finding the source to build, as TANDIAN_BIN is not set: %w", err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "tandian-test", fmt.Sprintf("%.8x", sha256.Sum256(root)))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	path = filepath.Join(dir, "tandian")
	build := exec.Command("go", "build", "-o", path, ".")
	build.Dir = strings.TrimSpace(string(root))
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
})

// answersOK is a condition: a GET of url has the status 200.
func answersOK(url string) func(context.Context) error {
	return func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		_ = response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("GET %s: %s", url, response.Status)
		}
		return nil
	}
}
