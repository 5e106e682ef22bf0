package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/store"
)

// loadSite lets only a server replace the remembered zone and region: a command's flags are for that command.
func (a *App) loadSite(ctx context.Context, settings Settings, serving bool) (site.Site, error) {
	choice := site.Choice{
		Currency: settings.Currency, TimeZone: settings.TimeZone, PhoneRegion: settings.PhoneRegion,
		Replace: serving, HasPrices: hasPrices,
	}
	if !settings.dryRun {
		return site.Load(ctx, a.DB, choice, a.Log)
	}
	return site.Preview(ctx, a.DB, choice)
}

// hasPrices need not look at orders, since each has a voucher.
func hasPrices(ctx context.Context, db *ent.Client) (bool, error) {
	if sold, err := db.Voucher.Query().Exist(ctx); sold || err != nil {
		return sold, err
	}
	return db.Shop.Query().Where(entshop.AveragePriceNotNil()).Exist(ctx)
}

// WithoutStoring is With for a dry run: opening the stores creates, migrates and remembers nothing. Where there is
// no site yet, the command runs on an empty one in a temporary folder.
func WithoutStoring(ctx context.Context, settings Settings, console Console, command func(*App) error) error {
	if err := settings.normalise(); err != nil {
		return err
	}
	settings.dryRun = true
	exists, err := hasSite(ctx, settings, console.Observers())
	if err != nil {
		return err
	}
	if exists {
		return With(ctx, settings, console, command)
	}
	folder, err := os.MkdirTemp("", "tandian-dry-run-")
	if err != nil {
		return err
	}
	settings.DataDir, settings.DatabaseURL, settings.RedisURL, settings.dryRun = folder, "", "", false
	return errors.Join(With(ctx, settings, console, command), os.RemoveAll(folder))
}

func hasSite(ctx context.Context, settings Settings, observers Observers) (bool, error) {
	if settings.DatabaseURL == "" {
		if _, err := os.Stat(filepath.Join(settings.DataDir, databaseFile)); errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
	}
	db, err := openSQL(ctx, settings, observers)
	if err != nil {
		return false, err
	}
	defer db.Close()
	if err := db.CheckVersion(ctx); errors.Is(err, store.ErrNoTables) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return db.Ent().Site.Query().Exist(ctx)
}
