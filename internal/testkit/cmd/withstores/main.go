// Command withstores runs a command against a PostgreSQL and a Redis that live
// only as long as it does:
//
//	go run ./internal/testkit/cmd/withstores [-cluster] go test ./...
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/tandian/tandian/internal/testkit/daemon"
)

func main() {
	cluster := flag.Bool("cluster", false, "start a three-node Redis Cluster instead of one Redis")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: withstores [-cluster] COMMAND [ARG...]\n\n"+
			"Runs COMMAND with TANDIAN_TEST_DATABASE_URL and TANDIAN_TEST_REDIS_URL naming temporary stores.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*cluster, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "withstores:", err)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
			os.Exit(exit.ExitCode())
		}
		os.Exit(1)
	}
}

func run(cluster bool, command []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	postgres, err := daemon.StartPostgres(daemon.PostgresOptions{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, postgres.Close()) }()
	redisURL, closeRedis, err := startRedis(cluster)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeRedis()) }()

	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "TANDIAN_TEST_DATABASE_URL="+postgres.URL, "TANDIAN_TEST_REDIS_URL="+redisURL)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd.Run()
}

func startRedis(cluster bool) (url string, closeRedis func() error, err error) {
	if cluster {
		nodes, err := daemon.StartCluster()
		if err != nil {
			return "", nil, err
		}
		return nodes.URL, nodes.Close, nil
	}
	server, err := daemon.StartRedis()
	if err != nil {
		return "", nil, err
	}
	return server.URL, server.Close, nil
}
