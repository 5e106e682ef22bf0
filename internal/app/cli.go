package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"
)

// Console is where a command writes: results to Out, all else to Err.
type Console struct{ Out, Err io.Writer }

// Observers logs JSON lines to Err.
func (c Console) Observers() Observers {
	return Observers{Log: slog.New(slog.NewJSONHandler(c.Err, nil))}
}

type commandLine struct {
	Settings

	Serve  serveCommand `cmd:"" default:"withargs" help:"Serve the API, the app, the console and the playground. This is the default."`
	Import struct {
		Shops importShopsCommand `cmd:"" help:"Load shops from a file."`
	} `cmd:"" help:"Load data from a file."`
	Export struct {
		Ledger exportLedgerCommand `cmd:"" help:"Print every movement of money on some days, as CSV."`
	} `cmd:"" help:"Print data for a spreadsheet."`
	Token          tokenCommand          `cmd:"" help:"Print a bearer token for a phone, creating its account if need be."`
	Check          checkCommand          `cmd:"" help:"Compare counters and Redis with the rows. Exits 1 on a difference."`
	Migrate        migrateCommand        `cmd:"" help:"Apply the database migrations and exit."`
	Schema         schemaCommand         `cmd:"" help:"Print the GraphQL schema."`
	WebhookSecret  webhookSecretCommand  `cmd:"" help:"Print the secret that signs the SMS webhook's requests by default."`
	ResendWebhooks resendWebhooksCommand `cmd:"" help:"Queue again the messages for --webhook-url that were given up."`
}

// Main runs the tandian command and returns its exit status.
func Main(ctx context.Context, args []string, console Console) int {
	var line commandLine
	return Run(ctx, &line, args, console, kong.Name("tandian"), kong.Bind(&line.Settings),
		kong.Description("A GraphQL server for a local-review app. To look around: tandian --demo\n\n"+
			"The server's own flags: tandian serve --help"))
}

// exit carries the status out of kong, which expects its exit function not to return.
type exit struct{ status int }

// Run parses args into a kong grammar and runs the command. A failure is one
// line, with the status 2 for a bad command line and otherwise 1.
func Run(ctx context.Context, grammar any, args []string, console Console, options ...kong.Option) (status int) {
	defer func() {
		cause := recover()
		if wanted, ok := cause.(exit); ok {
			status = wanted.status
		} else if cause != nil {
			panic(cause)
		}
	}()
	parser, chosen, err := parse(ctx, grammar, args, console, options)
	complain := func(err error) {
		_, _ = fmt.Fprintf(console.Err, "%s: %s\n", parser.Model.Name, strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	if err != nil {
		complain(err)
		return 2
	}
	if err := chosen.Run(); err != nil {
		complain(err)
		return 1
	}
	return 0
}

func parse(ctx context.Context, grammar any, args []string, console Console, options []kong.Option) (*kong.Kong, *kong.Context, error) {
	var flags struct {
		Version kong.VersionFlag `env:"-" help:"Print the version."`
	}
	parser := kong.Must(grammar, append(options,
		kong.Embed(&flags), kong.Vars{"version": version()}, kong.DefaultEnvars("TANDIAN"),
		kong.Writers(console.Out, console.Err), kong.Bind(console), kong.BindFor(ctx),
		kong.Exit(func(status int) { panic(exit{status}) }), // after --help or --version
	)...)
	chosen, err := parser.Parse(args)
	if err != nil {
		err = errors.Join(err, errors.New("see --help"))
	}
	return parser, chosen, err
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "tandian"
	}
	return "tandian " + info.Main.Version
}
