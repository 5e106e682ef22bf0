// Package daemon runs real servers for tests and benchmarks: PostgreSQL, Redis
// and tandian itself. Each listens on a free loopback port and keeps its files
// in a temporary folder, which Close removes. A server keeps its port across
// restarts, and on Linux it dies with the program that started it.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// patience bounds every wait. It is long because test machines are busy.
const patience = time.Minute

// Process is a server that can be stopped, crashed, frozen and started again.
// Its methods are for one goroutine at a time.
type Process struct {
	// Dir is the server's working folder.
	Dir string

	program    string
	args, env  []string
	owner      *owner
	stopSignal syscall.Signal
	ready      func(context.Context) error
	run        *run
}

// run is one life of a Process.
type run struct {
	cmd    *exec.Cmd
	exited chan struct{}
	err    error
}

// owner is the account that a process runs as, when not the caller's.
type owner struct{ uid, gid int }

func newProcess(program string) (*Process, error) {
	dir, err := os.MkdirTemp("", "tandian-"+filepath.Base(program)+"-")
	if err != nil {
		return nil, err
	}
	return &Process{Dir: dir, program: program, stopSignal: syscall.SIGTERM}, nil
}

// launch is the first Start, which leaves nothing behind if it fails.
func (p *Process) launch() error {
	if err := p.Start(); err != nil {
		return errors.Join(err, p.Close())
	}
	return nil
}

// Start runs the server again after Stop or Kill, and waits until it answers.
func (p *Process) Start() error {
	if p.Running() {
		return fmt.Errorf("%s is already running", p.program)
	}
	if err := p.spawn(); err != nil {
		return err
	}
	err := waitFor(p.run.exited, p.ready)
	if err != nil {
		return errors.Join(fmt.Errorf("%s did not start: %w\n%s", p.program, err, p.Log()), p.Kill())
	}
	return nil
}

func (p *Process) spawn() error {
	log, err := os.OpenFile(p.logPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	r := &run{cmd: p.command(p.program, p.args...), exited: make(chan struct{})}
	r.cmd.Stdout, r.cmd.Stderr = log, log
	started := make(chan error)
	go func() {
		// The parent-death signal is tied to the thread that forked.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(r.exited)
		started <- r.cmd.Start()
		r.err = r.cmd.Wait()
	}()
	err = <-started
	p.run = r
	return errors.Join(err, log.Close())
}

func (p *Process) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = p.Dir, p.env, processAttributes(p.owner)
	return cmd
}

// Running reports whether the server has been started and has not exited.
func (p *Process) Running() bool {
	if p.run == nil {
		return false
	}
	select {
	case <-p.run.exited:
		return false
	default:
		return true
	}
}

// PIDs lists the server's main process and then its children.
func (p *Process) PIDs() []int {
	if !p.Running() {
		return nil
	}
	pid := p.run.cmd.Process.Pid
	return append([]int{pid}, childrenOf(pid)...)
}

// Signal sends a signal to the main process and does not wait.
func (p *Process) Signal(signal syscall.Signal) error {
	return p.run.cmd.Process.Signal(signal)
}

// Wait waits for the server to exit, and fails unless its status is zero.
func (p *Process) Wait() error {
	select {
	case <-p.run.exited:
		return p.run.err
	case <-time.After(patience):
		return fmt.Errorf("%s is still running after %s", p.program, patience)
	}
}

// Stop asks for a clean shutdown (SIGTERM, for tandian) and waits for it.
func (p *Process) Stop() error {
	if !p.Running() {
		return nil
	}
	if err := p.Signal(p.stopSignal); err != nil {
		return err
	}
	return p.Wait()
}

// Kill crashes the server and its children with SIGKILL.
func (p *Process) Kill() error {
	if !p.Running() {
		return nil
	}
	if err := killTree(p.run.cmd.Process); err != nil {
		return err
	}
	<-p.run.exited
	return nil
}

// Restart is Stop and then Start.
func (p *Process) Restart() error {
	if err := p.Stop(); err != nil {
		return err
	}
	return p.Start()
}

// Freeze suspends the server and its children: connections stay open and
// nothing answers.
func (p *Process) Freeze() error { return freezeTree(p.run.cmd.Process) }

// Thaw undoes Freeze.
func (p *Process) Thaw() error { return thawTree(p.run.cmd.Process) }

// Log returns all that the server has printed, over all its restarts.
func (p *Process) Log() string {
	log, err := os.ReadFile(p.logPath())
	if err != nil {
		return err.Error()
	}
	return string(log)
}

func (p *Process) logPath() string { return filepath.Join(p.Dir, "output.log") }

// Close kills the server and removes its folder.
func (p *Process) Close() error {
	return errors.Join(p.Kill(), os.RemoveAll(p.Dir))
}

// waitFor polls until condition holds, or gives up when exited closes.
func waitFor(exited <-chan struct{}, condition func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for {
		err := condition(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-exited:
			return errors.New("it exited")
		case <-ctx.Done():
			return fmt.Errorf("after %s: %w", patience, err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

var takenPorts sync.Map

// FreePort returns an unused loopback port. It lies below the range that the
// kernel gives to outgoing connections, one of which could otherwise take the
// port while its server is down.
func FreePort() (int, error) {
	const lowest, count = 10000, 6000
	for range count {
		port := lowest + rand.IntN(count)
		if _, taken := takenPorts.LoadOrStore(port, true); taken {
			continue
		}
		if listener, err := net.Listen("tcp", loopback(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, errors.New("no free loopback port")
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }
