//go:build unix

package system

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

const projectRoot = "../.."

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// shellBlocks returns the shell blocks of a page, or of its section under one heading.
func shellBlocks(t *testing.T, page, heading string) (blocks []string) {
	content, err := os.ReadFile(filepath.Join(projectRoot, page))
	require.NoError(t, err)
	text := string(content)
	if heading != "" {
		_, text, _ = strings.Cut(text, "\n## "+heading+"\n")
		text, _, _ = strings.Cut(text, "\n## ")
	}
	for _, match := range shellBlock.FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// terminal runs commands as a reader would type them, one line at a time.
type terminal struct {
	t   *testing.T
	dir string
	env []string
	// earlier holds the lines that set up the shell, which run again before each command.
	earlier string
	// url is where a server that a command starts will listen. The visits count those that did.
	url    string
	visits int
}

func newTerminal(t *testing.T, dir string, env ...string) *terminal {
	port, err := daemon.FreePort()
	require.NoError(t, err)
	address := "127.0.0.1:" + strconv.Itoa(port)
	env = append(daemon.EnvWithoutSettings(), append(env, "TANDIAN_LISTEN="+address)...)
	return &terminal{t: t, dir: dir, env: env, url: "http://" + address}
}

// run requires each line to succeed. If one starts a server, it calls visit and then presses Ctrl-C.
func (term *terminal) run(block string, visit func(*testkit.Client)) {
	for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", "")) {
		if strings.HasPrefix(line, "export ") {
			term.earlier += line
			continue
		}
		term.runLine(line, visit)
	}
}

func (term *terminal) runLine(line string, visit func(*testkit.Client)) {
	var output testkit.Buffer
	shell := exec.CommandContext(term.t.Context(), "bash", "-euc", term.earlier+line)
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = term.dir, term.env, &output, &output
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	require.NoError(term.t, shell.Start())
	exited := make(chan error, 1)
	go func() { exited <- shell.Wait() }()

	// A first build takes minutes, so only the test's own timeout bounds this wait.
	for !strings.Contains(output.String(), term.url) {
		select {
		case err := <-exited:
			require.NoError(term.t, err, "%s%s", line, output.String())
			return
		case <-time.After(50 * time.Millisecond):
		}
	}
	term.visits++
	visit(testkit.Connect(term.t, term.url))
	require.NoError(term.t, syscall.Kill(-shell.Process.Pid, syscall.SIGINT))
	<-exited
}

func TestTheReadmeRunsAsWritten(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	blocks := shellBlocks(t, "README.md", "")
	require.Len(t, blocks, 1, "a new block needs its steps here")

	trying := newTerminal(t, projectRoot, "TANDIAN_DATA_DIR="+t.TempDir())
	// This test is among the tests, so they are listed rather than run.
	trying.earlier = `go() { if [ "$1" = test ]; then command go list "${@:2}"; else command go "$@"; fi; }` + "\n"
	trying.run(blocks[0], func(guest *testkit.Client) {
		for _, path := range []string{"/", "/app/", "/console/"} {
			assert.Equal(t, http.StatusOK, guest.Fetch(path).Status, path)
		}
		assert.NotEmpty(t, guest.Get("hotBlogs{edges{node{id}}}").Get("edges").Array())
	})
	assert.Equal(t, 1, trying.visits)
}

// Nothing here sends a text or opens a checkout, so neither provider is called.
func TestTheLaunchPageSettingsStartASite(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	redis, _ := testkit.OwnRedis(t)
	page, err := os.ReadFile(filepath.Join(projectRoot, "docs/launch.md"))
	require.NoError(t, err)
	settings := regexp.MustCompile("(?s)```ini\n(.*?)```").FindStringSubmatch(string(page))[1]
	binary, err := daemon.Binary()
	require.NoError(t, err)

	server := newTerminal(t, t.TempDir())
	server.earlier = "set -a\n" + settings + "DATABASE_URL='" + testkit.NewDatabase(t) + "' REDIS_URL=" + redis.URL + "\n"
	shops := "name,type,latitude,longitude\nNoodle House,Food,40.72,-73.99\n"
	require.NoError(t, os.WriteFile(filepath.Join(server.dir, "shops.csv"), []byte(shops), 0o600))
	commands := binary + " import shops shops.csv\n" + binary + " token +12015550123 >token\n" + binary + "\n"
	server.run(commands, func(admin *testkit.Client) {
		token, err := os.ReadFile(filepath.Join(server.dir, "token"))
		require.NoError(t, err)
		admin.Token = strings.TrimSpace(string(token))
		assert.JSONEq(t, `["PAYMENTS", "BLOCKED_WORDS"]`, admin.Get("launchGaps").Raw, "a test key takes no real money")
	})
	assert.Equal(t, 1, server.visits)
}
