package site

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"time"

	"github.com/tandian/tandian/ent"
	entsite "github.com/tandian/tandian/ent/site"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	rowID = 1

	defaultCurrency    = "CNY"
	defaultTimeZone    = "Asia/Shanghai"
	defaultPhoneRegion = "CN"
)

// Choice is what the flags ask for. An empty field means the remembered value, or else the default.
type Choice struct {
	Currency, TimeZone, PhoneRegion string
	// Replace has the zone and the region remembered even if others were. Without it they then hold for this run only.
	Replace bool
	// HasPrices reports whether anything is priced, which fixes the currency.
	HasPrices func(context.Context, *ent.Client) (bool, error)
}

// Load returns the site as chosen, and remembers the choice. It creates the site at the first start.
func Load(ctx context.Context, db *store.DB, choice Choice, log *slog.Logger) (site Site, err error) {
	var before *ent.Site
	err = db.Tx(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
		if before, err = lockOrCreate(ctx, tx); err != nil {
			return fmt.Errorf("reading the site: %w", err)
		}
		if site, err = choice.applyTo(ctx, tx, before); err != nil {
			return err
		}
		return tx.Ent().Site.UpdateOneID(rowID).
			SetCurrency(site.Currency).
			SetCurrencyDigits(site.CurrencyDigits).
			SetTimeZone(choice.remembered(before.TimeZone, choice.TimeZone)).
			SetPhoneRegion(choice.remembered(before.PhoneRegion, choice.PhoneRegion)).
			Exec(ctx)
	})
	if err != nil {
		return Site{}, err
	}
	for _, setting := range []struct{ name, from, to string }{
		{"currency", before.Currency, site.Currency},
		{"time zone", before.TimeZone, choice.remembered(before.TimeZone, choice.TimeZone)},
		{"phone region", before.PhoneRegion, choice.remembered(before.PhoneRegion, choice.PhoneRegion)},
	} {
		if setting.from != "" && setting.from != setting.to {
			log.Warn("the site's "+setting.name+" has changed; restart any instance that is running", "from", setting.from, "to", setting.to)
		}
	}
	warnOfOldDigits(site, log)
	return site, nil
}

// Preview returns what Load would for a site that exists, and stores nothing.
func Preview(ctx context.Context, db *store.DB, choice Choice) (Site, error) {
	row, err := db.Ent().Site.Get(ctx, rowID)
	if err != nil {
		return Site{}, fmt.Errorf("reading the site: %w", err)
	}
	return choice.applyTo(ctx, db, row)
}

func lockOrCreate(ctx context.Context, tx *store.Tx) (*ent.Site, error) {
	secret := make([]byte, 32)
	_, _ = rand.Read(secret) // It never fails.
	// Instances that start together conflict on the ID, and all but the first keep the row as it is.
	err := tx.Ent().Site.Create().SetID(rowID).SetSecret(secret).SetCurrency("").
		OnConflictColumns(entsite.FieldID).Ignore().Exec(ctx)
	if err != nil {
		return nil, err
	}
	return tx.Ent().Site.Query().Where(store.Locked).Only(ctx)
}

func (c Choice) applyTo(ctx context.Context, db store.Querier, row *ent.Site) (site Site, err error) {
	site = Site{Secret: row.Secret, PhoneRegion: cmp.Or(c.PhoneRegion, row.PhoneRegion, defaultPhoneRegion)}
	if site.Zone, err = time.LoadLocation(cmp.Or(c.TimeZone, row.TimeZone, defaultTimeZone)); err != nil {
		return Site{}, fmt.Errorf("--time-zone: %w", err)
	}
	site.Currency = cmp.Or(c.Currency, row.Currency, defaultCurrency)
	site.CurrencyDigits, err = c.digits(ctx, db, row, site.Currency)
	return site, err
}

func (c Choice) remembered(stored, given string) string {
	if c.Replace {
		return cmp.Or(given, stored)
	}
	return cmp.Or(stored, given)
}
