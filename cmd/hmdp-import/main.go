// Command hmdp-import moves an hmdp installation into Tandian, from its MySQL
// dump. It is a program of its own so that the server links no MySQL parser.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/importer/hmdp"
	"github.com/tandian/tandian/internal/importer/shopfile"
)

type command struct {
	app.Settings

	File      string    `arg:"" help:"The dump, from mysqldump, Navicat or the like."`
	LikesFrom string    `help:"The old Redis, to read who liked what." placeholder:"REDIS_URL"`
	ImageBase string    `help:"Where the old site's images are served, to make their paths full URLs." placeholder:"URL"`
	Datum     geo.Datum `help:"Datum of the shops' coordinates: WGS84 (GPS), GCJ02 (Amap, Tencent) or BD09 (Baidu)." default:"WGS84"`
	Encoding  string    `help:"Encoding of a dump that is not UTF-8, such as gbk." placeholder:"NAME"`

	IncludeOlder bool `help:"On a site that was imported into before an upgrade, also bring what is missing and older than the upgrade, though people may have deleted it."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], app.Console{Out: os.Stdout, Err: os.Stderr})
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, console app.Console) int {
	return app.Run(ctx, &command{}, args, console, kong.Name("hmdp-import"),
		kong.Description("Load the MySQL dump of an hmdp installation into Tandian. Running it again adds only what is new."))
}

func (c *command) Run(ctx context.Context, console app.Console) error {
	dump, err := c.readDump()
	if err != nil {
		return err
	}
	return app.With(ctx, c.Settings, console, func(a *app.App) error {
		target := hmdp.Target{
			DB: a.DB, Writer: a.Writer, Site: a.Site, Accounts: a.Accounts, Shops: a.Shops, Orders: a.Orders, Feed: a.Feed,
			Discover: a.Discover, DropCopies: a.DropCopies,
		}
		return hmdp.Import(ctx, target, dump, hmdp.Options{
			PhoneRegion: a.Site.PhoneRegion, OrderTTL: c.OrderTTL, ImageBase: c.ImageBase, LikesFrom: c.LikesFrom,
			Datum: c.Datum, IncludeOlder: c.IncludeOlder, Counts: console.Out, Notes: console.Err,
		})
	})
}

func (c *command) readDump() (string, error) {
	file, err := os.Open(c.File)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := shopfile.Decode(file, c.Encoding)
	if err != nil {
		return "", err
	}
	var dump strings.Builder
	if _, err := io.Copy(&dump, text); err != nil {
		return "", fmt.Errorf("%s: %w", c.File, err)
	}
	return dump.String(), nil
}
