package app

import (
	"cmp"
	"context"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/site"
)

type exportLedgerCommand struct {
	From string `env:"-" required:"" help:"The first day, by the site's time zone, such as 2030-01-31." placeholder:"DAY"`
	To   string `env:"-" required:"" help:"The last day, which is included." placeholder:"DAY"`
}

func (c *exportLedgerCommand) Run(ctx context.Context, settings *Settings, console Console) error {
	from, badFrom := site.ParseDay("--from", c.From)
	to, badTo := site.ParseDay("--to", c.To)
	if err := cmp.Or(badFrom, badTo); err != nil {
		return err
	}
	return With(ctx, *settings, console, func(a *App) error {
		return a.Orders.WriteLedger(ctx, actor.Operator, from, to, nil, console.Out)
	})
}
