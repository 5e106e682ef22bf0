// Package site holds what is fixed at a database's first start.
package site

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/tandian/tandian/internal/platform/store"
)

// Site is one installation.
type Site struct {
	Secret   []byte
	Currency string
	Zone     *time.Location
}

// Load reads the site, and creates it at the first start. An empty currency
// means the stored one, or CNY.
func Load(ctx context.Context, db *store.DB, currency string, zone *time.Location) (Site, error) {
	row, err := store.Found(db.Ent().Site.Get(ctx, 1))
	if err == nil && row == nil {
		if err = create(ctx, db, currency); err == nil {
			row, err = db.Ent().Site.Get(ctx, 1)
		}
	}
	if err != nil {
		return Site{}, err
	}
	if currency != "" && currency != row.Currency {
		return Site{}, fmt.Errorf("--currency is %s, but this database keeps its prices in %s", currency, row.Currency)
	}
	return Site{Secret: row.Secret, Currency: row.Currency, Zone: zone}, nil
}

func create(ctx context.Context, db *store.DB, currency string) error {
	if currency == "" {
		currency = "CNY"
	}
	secret := make([]byte, 32)
	_, _ = rand.Read(secret) // never fails
	return db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Exec(ctx, `INSERT INTO sites (id, secret, currency) VALUES (1, $1, $2) ON CONFLICT DO NOTHING`, secret, currency)
		return err
	})
}

// RedisPrefix keeps apart the keys of sites that share a Redis.
func (s Site) RedisPrefix() string {
	return fmt.Sprintf("tandian:%.4x:", sha256.Sum256(s.Secret))
}

// Day names, as YYYY-MM-DD, the site's day that lies offset days from now.
func (s Site) Day(offset int) string {
	year, month, day := time.Now().In(s.Zone).Date()
	return time.Date(year, month, day+offset, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}
