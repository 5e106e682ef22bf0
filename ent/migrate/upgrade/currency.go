package upgrade

import (
	"context"
	"database/sql"
	"fmt"

	iso "github.com/bojanz/currency"
	cldr "golang.org/x/text/currency"
)

// keepCurrencyDigits stores the decimals with which release 1 imported prices. They are those that people use, which
// are fewer than ISO 4217's for IDR, COP, PKR and some others. A site with no prices takes the standard's.
func keepCurrencyDigits(ctx context.Context, tx *sql.Tx) error {
	type site struct {
		currency string
		priced   bool
	}
	sites, err := collect(ctx, tx, func(s *site) []any { return []any{&s.currency, &s.priced} }, `
		SELECT currency, EXISTS (SELECT 1 FROM vouchers) OR EXISTS (SELECT 1 FROM shops WHERE average_price IS NOT NULL)
		FROM sites WHERE currency_digits IS NULL`)
	if err != nil || len(sites) == 0 {
		return err
	}
	if _, isCurrent := iso.GetDigits(sites[0].currency); isCurrent && !sites[0].priced {
		return nil
	}
	unit, err := cldr.ParseISO(sites[0].currency)
	if err != nil {
		return fmt.Errorf("reading the site's currency %q: %w", sites[0].currency, err)
	}
	digits, _ := cldr.Standard.Rounding(unit)
	return exec(ctx, tx, `UPDATE sites SET currency_digits = $1`, digits)
}
