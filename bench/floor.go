package main

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/testkit/daemon"
)

// floorVariable makes this program the floor: a bare handler, in a process of its own.
const floorVariable = "TANDIAN_BENCH_FLOOR"

const connections = 64

var kilobyte = []byte(strings.Repeat(".", 1024))

func serveFloor(address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Println(listener.Addr())
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(kilobyte) }))
}

type floor struct {
	server  server
	process *exec.Cmd
}

func startFloor(ctx context.Context) (*floor, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f := &floor{process: exec.CommandContext(ctx, self)}
	f.process.Env = []string{floorVariable + "=127.0.0.1:0"}
	out, err := f.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := f.process.Start(); err != nil {
		return nil, err
	}
	address, err := bufio.NewReader(out).ReadString('\n')
	f.server = server{"net/http, 1 KB", strings.TrimSpace(address), connections, func() [3]time.Duration {
		return [3]time.Duration{daemon.CPUTime(f.process.Process.Pid)}
	}}
	return f, err
}

func (f *floor) pass() (pass, error) {
	get := request(http.MethodGet, "/", "", "")
	return pass{count: 100_000, step: func(_ int, send sender) error { return same("bytes", len(send(get)), len(kilobyte)) }}, nil
}

func (f *floor) stop() {
	_ = f.process.Process.Kill()
	_ = f.process.Wait()
}
