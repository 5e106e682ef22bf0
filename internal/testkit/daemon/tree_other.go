//go:build !linux

package daemon

import (
	"errors"
	"os"
	"syscall"
)

var errNeedsLinux = errors.New("freezing a server needs Linux")

func processAttributes(*owner) *syscall.SysProcAttr { return nil }
func childrenOf(int) []int                          { return nil }
func freezeTree(*os.Process) error                  { return errNeedsLinux }
func thawTree(*os.Process) error                    { return errNeedsLinux }
func killTree(parent *os.Process) error             { return parent.Kill() }
