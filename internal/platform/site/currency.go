package site

import (
	"context"
	"fmt"
	"log/slog"

	iso "github.com/bojanz/currency"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/store"
)

// digits returns the decimals of the site's prices in a currency, or an error if the site cannot have that currency.
func (c Choice) digits(ctx context.Context, db store.Querier, row *ent.Site, currency string) (int, error) {
	unchanged := currency == row.Currency
	if unchanged && row.CurrencyDigits != nil {
		return *row.CurrencyDigits, nil
	}
	standard, isCurrent := iso.GetDigits(currency)
	if !isCurrent {
		return 0, fmt.Errorf("--currency %q is not a current ISO 4217 code such as CNY or AUD", currency)
	}
	priced, err := c.HasPrices(ctx, db.Ent())
	switch {
	case err != nil:
		return 0, fmt.Errorf("looking for prices: %w", err)
	case priced && !unchanged:
		return 0, fmt.Errorf("--currency is %s, but this database keeps its prices in %s", currency, row.Currency)
	}
	return int(standard), nil
}

func warnOfOldDigits(site Site, log *slog.Logger) {
	if standard, ok := iso.GetDigits(site.Currency); ok && int(standard) != site.CurrencyDigits {
		log.Warn("this site imports prices with other decimals than ISO 4217's; docs/hosting.md says how to convert them",
			"currency", site.Currency, "decimals", site.CurrencyDigits, "iso", standard)
	}
}
