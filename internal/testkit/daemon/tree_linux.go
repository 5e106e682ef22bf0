package daemon

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
)

func processAttributes(as *owner) *syscall.SysProcAttr {
	// Its own process group keeps a terminal's Ctrl-C for the caller to handle.
	attributes := &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if as != nil {
		attributes.Credential = &syscall.Credential{Uid: uint32(as.uid), Gid: uint32(as.gid)}
	}
	return attributes
}

// childrenOf reads /proc, because each PostgreSQL backend leaves its parent's
// process group.
func childrenOf(parent int) []int {
	entries, _ := os.ReadDir("/proc")
	var children []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		status, err := os.ReadFile("/proc/" + entry.Name() + "/status")
		if err == nil && strings.Contains(string(status), "\nPPid:\t"+strconv.Itoa(parent)+"\n") {
			children = append(children, pid)
		}
	}
	return children
}

// freezeTree stops the parent first, so that it forks no child unseen.
func freezeTree(parent *os.Process) error {
	if err := parent.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	return signalChildren(parent, syscall.SIGSTOP)
}

func thawTree(parent *os.Process) error {
	return errors.Join(signalChildren(parent, syscall.SIGCONT), parent.Signal(syscall.SIGCONT))
}

func killTree(parent *os.Process) error {
	err := errors.Join(freezeTree(parent), signalChildren(parent, syscall.SIGKILL), parent.Kill())
	if errors.Is(err, os.ErrProcessDone) {
		return nil
	}
	return err
}

func signalChildren(parent *os.Process, signal syscall.Signal) error {
	for _, pid := range childrenOf(parent.Pid) {
		if err := syscall.Kill(pid, signal); err != nil && !errors.Is(err, syscall.ESRCH) {
			return err
		}
	}
	return nil
}
