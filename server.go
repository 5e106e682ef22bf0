// Command tandian is a GraphQL server for a local-review app.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/tandian/tandian/internal/app"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(app.Main(ctx, os.Args[1:], app.Console{Out: os.Stdout, Err: os.Stderr}))
}
