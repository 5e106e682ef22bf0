package daemon

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// PgBouncer is a pooler in transaction mode, with its other settings at their defaults.
type PgBouncer struct {
	*Process
	// URL names the database through the pooler.
	URL string
}

// StartPgBouncer shares a number of connections to one database among all clients.
func StartPgBouncer(databaseURL string, connections int) (*PgBouncer, error) {
	database, err := url.Parse(databaseURL)
	if err != nil {
		return nil, err
	}
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer" // Debian keeps it off a plain user's PATH.
	}
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	process, err := newProcess(program)
	if err != nil {
		return nil, err
	}
	server := fmt.Sprintf("host=%s port=%s user=%s", database.Hostname(), database.Port(), database.User.Username())
	if password, ok := database.User.Password(); ok {
		server += " password=" + password
	}
	config := strings.Join([]string{
		"[databases]",
		"* = " + server,
		"[pgbouncer]",
		"listen_addr = 127.0.0.1",
		fmt.Sprint("listen_port = ", port),
		"unix_socket_dir =",
		"auth_type = any",
		"pool_mode = transaction",
		fmt.Sprint("default_pool_size = ", connections),
		// Each transaction gets the connection that has rested longest, so reliance on a session shows at once.
		"server_round_robin = 1",
		// By default it would wait 15 seconds for a server that has restarted.
		"server_login_retry = 1",
	}, "\n")
	database.Host = loopback(port)
	p := &PgBouncer{Process: process, URL: database.String()}
	p.args = []string{"pgbouncer.ini"}
	p.ready = func(ctx context.Context) error { return execSQL(ctx, p.URL, "SELECT 1") }
	err = os.WriteFile(filepath.Join(p.Dir, "pgbouncer.ini"), []byte(config+"\n"), 0o600)
	if err = errors.Join(err, p.leaveRoot()); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, p.launch()
}
