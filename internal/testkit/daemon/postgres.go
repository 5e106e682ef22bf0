package daemon

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/lib/pq"
)

// PostgresOptions tunes a server; the zero value suits tests.
type PostgresOptions struct {
	// Fsync makes commits reach the disk. Without it they survive Kill, but
	// would not survive a power cut.
	Fsync bool
	// TLS offers encryption, with a self-signed certificate.
	TLS bool
	// StandbyOf, if set, is a primary to copy and follow.
	StandbyOf *Postgres
	// Settings are further NAME=VALUE pairs, as in postgresql.conf.
	Settings []string
}

// Postgres is a PostgreSQL server that takes 500 connections.
type Postgres struct {
	*Process
	// URL names the database "postgres", as its superuser.
	URL string
	// Addr is host:port.
	Addr string
	// Certificate is the path of the server's, if it offers TLS.
	Certificate string

	port int
}

// StartPostgres creates a cluster in a temporary folder and starts it.
func StartPostgres(options PostgresOptions) (*Postgres, error) {
	program, err := PostgresProgram("postgres")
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
	p := &Postgres{Process: process, Addr: loopback(port), port: port}
	p.URL = p.databaseURL("postgres")
	p.stopSignal = syscall.SIGINT // SIGTERM would wait for every client to leave
	p.ready = func(ctx context.Context) error { return execSQL(ctx, p.URL, "SELECT 1") }
	p.args = []string{"-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(port)}
	for _, setting := range append([]string{
		"unix_socket_directories=",
		"max_connections=500",
		"dynamic_shared_memory_type=mmap", // in the folder, so a crash leaves none behind
		"fsync=" + strconv.FormatBool(options.Fsync),
	}, options.Settings...) {
		p.args = append(p.args, "-c", setting)
	}
	if options.TLS {
		if p.Certificate, err = writeCertificate(p.Dir); err != nil {
			return nil, errors.Join(err, p.Close())
		}
		p.args = append(p.args, "-c", "ssl=on", "-c", "ssl_cert_file="+p.Certificate, "-c", "ssl_key_file="+p.Certificate)
	}
	if err := p.initialize(options.StandbyOf); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, p.launch()
}

func (p *Postgres) initialize(primary *Postgres) error {
	if err := p.leaveRoot(); err != nil {
		return err
	}
	program, args := "initdb", []string{"--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"}
	if primary != nil {
		program, args = "pg_basebackup", []string{"--dbname=" + primary.URL, "--write-recovery-conf", "--checkpoint=fast"}
	}
	path, err := PostgresProgram(program)
	if err != nil {
		return err
	}
	create := p.command(path, append(args, "--pgdata=data", "--no-sync")...)
	if output, err := create.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// SwitchOverTo stops a primary, promotes its standby, and brings the old primary back as a standby.
func (p *Postgres) SwitchOverTo(standby *Postgres) error {
	if err := p.Stop(); err != nil {
		return err
	}
	if err := execSQL(context.Background(), standby.URL, "SELECT pg_promote()"); err != nil {
		return err
	}
	if err := p.command("touch", "data/standby.signal").Run(); err != nil {
		return err
	}
	p.args = append(p.args, "-c", "primary_conninfo="+standby.URL)
	return p.Start()
}

// CreateDatabase adds an empty database and returns its URL.
func (p *Postgres) CreateDatabase(name string) (string, error) {
	return p.databaseURL(name), execSQL(context.Background(), p.URL, "CREATE DATABASE "+pq.QuoteIdentifier(name))
}

// Close shuts the server down at once and removes its folder. Unlike a kill,
// that also frees its shared memory.
func (p *Postgres) Close() error {
	if p.Running() {
		_ = p.Thaw()
		p.stopSignal = syscall.SIGQUIT
		_ = p.Stop() // if this fails, it is killed
	}
	return p.Process.Close()
}

func (p *Postgres) databaseURL(name string) string {
	return "postgres://postgres@" + loopback(p.port) + "/" + name + "?sslmode=disable"
}

func execSQL(ctx context.Context, url, statement string) error {
	db, err := sql.Open("postgres", url)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, statement)
	return errors.Join(err, db.Close())
}

// PostgresProgram finds one of PostgreSQL's programs, such as pg_dump, on PATH
// or where Debian keeps them.
func PostgresProgram(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	paths, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + name)
	if len(paths) == 0 {
		return "", fmt.Errorf("%s is not on PATH: install PostgreSQL", name)
	}
	return paths[len(paths)-1], nil
}

// leaveRoot hands the server and its folder to nobody, since PostgreSQL and PgBouncer refuse to run as root.
func (p *Process) leaveRoot() (err error) {
	if os.Geteuid() != 0 {
		return nil
	}
	if p.owner, err = lookUpOwner("nobody"); err != nil {
		return err
	}
	files, err := filepath.Glob(filepath.Join(p.Dir, "*"))
	for _, path := range append(files, p.Dir) {
		err = errors.Join(err, os.Chown(path, p.owner.uid, p.owner.gid))
	}
	return err
}

func lookUpOwner(name string) (*owner, error) {
	account, err := user.Lookup(name)
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.Atoi(account.Uid)
	gid, gidErr := strconv.Atoi(account.Gid)
	return &owner{uid, gid}, errors.Join(uidErr, gidErr)
}
