package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/samber/lo"
	"github.com/vektah/gqlparser/v2/formatter"

	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/api"
	"github.com/tandian/tandian/internal/platform/audit"
)

// With opens the stores for the length of a command.
func With(ctx context.Context, settings Settings, console Console, command func(*App) error) error {
	a, err := Open(ctx, settings, console.Observers())
	if err != nil {
		return err
	}
	err = command(a)
	a.Writer.AwaitReplay()
	return errors.Join(err, a.Close())
}

// gcPercent is twice Go's default for a usual heap, which is small beside its garbage. It is half for a heap that is
// mostly a large search index, which makes no garbage.
func gcPercent(shops int) int { return lo.Ternary(shops > 100_000, 50, 200) }

type serveCommand struct{ ServeSettings }

func (c *serveCommand) Run(ctx context.Context, settings *Settings, console Console) error {
	server, err := Start(ctx, *settings, c.ServeSettings, console.Observers())
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent(server.Search.Size()))
	}
	_, _ = fmt.Fprint(console.Out, server.greeting()) // The server can run with nobody reading this.
	select {
	case <-ctx.Done():
		server.Log.Info("stopping")
	case <-server.failed.Done():
		err = context.Cause(server.failed)
	}
	return errors.Join(err, server.Close())
}

type tokenCommand struct {
	Phone string `arg:"" help:"The account's phone number."`
}

func (c *tokenCommand) Run(ctx context.Context, settings *Settings, console Console) error {
	return With(ctx, *settings, console, func(a *App) error {
		phone, err := account.ParsePhone(c.Phone, a.Site.PhoneRegion)
		if err != nil {
			return err
		}
		token, err := a.Accounts.IssueToken(ctx, phone)
		if err == nil {
			_, err = fmt.Fprintln(console.Out, token)
		}
		return err
	})
}

type checkCommand struct {
	Repair     bool `help:"Set counters and Redis from the rows, and exit 0 if that worked."`
	EmptyRedis bool `env:"-" help:"After restoring a backup: first delete this site's keys from Redis, and have payments looked at again."`
}

// checkTimeout replaces the deadline of a request, since a check reads whole tables.
const checkTimeout = 6 * time.Hour

func (c *checkCommand) Run(ctx context.Context, settings *Settings, console Console) error {
	return With(ctx, *settings, console, func(a *App) error {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		if c.EmptyRedis {
			if err := errors.Join(a.Redis.DeletePrefixed(ctx, ""), a.Caches.DropAll(ctx), a.Payments.AskAgain(ctx)); err != nil {
				return err
			}
		}
		report := &audit.Report{Out: console.Out, Repair: c.Repair}
		err := a.Audit(ctx, report)
		switch {
		case err != nil:
		case report.Differences == 0:
			_, err = fmt.Fprintln(console.Out, "no differences")
		case report.Unmendable > 0:
			err = fmt.Errorf("differences found: %d; %d are in the books, which --repair leaves alone", report.Differences, report.Unmendable)
		case c.Repair:
			_, err = fmt.Fprintln(console.Out, "differences repaired:", report.Differences)
		default:
			err = fmt.Errorf("differences found: %d; tandian check --repair mends them", report.Differences)
		}
		return err
	})
}

type migrateCommand struct{}

func (migrateCommand) Run(ctx context.Context, settings *Settings, console Console) error {
	if err := settings.normalise(); err != nil {
		return err
	}
	db, err := openSQL(ctx, *settings, console.Observers())
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(console.Out, "the database is up to date")
	return errors.Join(err, db.Close())
}

type schemaCommand struct{}

func (schemaCommand) Run(console Console) error {
	formatter.NewFormatter(console.Out, formatter.WithIndent("  ")).FormatSchema(api.Schema())
	return nil
}

type webhookSecretCommand struct{}

func (webhookSecretCommand) Run(ctx context.Context, settings *Settings, console Console) error {
	return With(ctx, *settings, console, func(a *App) error {
		_, err := fmt.Fprintln(console.Out, a.webhookSecret())
		return err
	})
}
