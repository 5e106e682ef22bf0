package stripe

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"
	api "github.com/stripe/stripe-go/v85"

	"github.com/tandian/tandian/internal/platform/input"
)

// Stripe's decimals are not all ISO 4217's: ISK and UGX have two, and MGA has none.
var (
	noDecimals    = strings.Fields("BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF")
	threeDecimals = strings.Fields("BHD JOD KWD OMR TND")
)

// leastCharges are in major units. Stripe names those of the first row; the others are about half a US dollar, which
// is its rule for an account that settles in dollars. Any other currency is taken to have 0.50.
var leastCharges = map[string]float64{
	"AED": 2, "CZK": 15, "DKK": 2.5, "GBP": 0.3, "HKD": 4, "HUF": 175, "JPY": 50, "MXN": 10, "MYR": 2, "NOK": 3, "PLN": 2, "RON": 2, "SEK": 3, "THB": 10,
	"CLP": 500, "CNY": 4, "IDR": 9000, "ISK": 70, "KRW": 750, "MGA": 2500, "PHP": 30, "TWD": 17, "UGX": 2000, "VND": 14000, "ZAR": 10,
}

const greatestCharge = 99_999_999

func (p *Provider) decimals() int {
	switch {
	case slices.Contains(noDecimals, p.site.Currency):
		return 0
	case slices.Contains(threeDecimals, p.site.Currency):
		return 3
	}
	return 2
}

// shift moves an amount's decimal point, and reports whether that loses nothing.
func shift(amount int64, places int) (int64, bool) {
	if places >= 0 {
		return amount * int64(math.Pow10(places)), true
	}
	divisor := int64(math.Pow10(-places))
	return amount / divisor, amount%divisor == 0
}

// units turns a stored price into Stripe's units, and reports whether Stripe can charge exactly that.
func (p *Provider) units(price int) (int64, bool) {
	amount, isExact := shift(int64(price), p.decimals()-p.site.CurrencyDigits)
	switch {
	case p.site.Currency == "ISK" || p.site.Currency == "UGX":
		return amount, isExact && amount%100 == 0
	case p.decimals() == 3:
		return amount, isExact && amount%10 == 0
	}
	return amount, isExact
}

// stored turns what Stripe charged into the site's units. It is 0 if it cannot be said in those.
func (p *Provider) stored(charged int64, currency api.Currency) int64 {
	amount, isExact := shift(charged, p.site.CurrencyDigits-p.decimals())
	return lo.Ternary(isExact && strings.EqualFold(string(currency), p.site.Currency), amount, 0)
}

func (p *Provider) CheckPrice(path string, price int) error {
	amount, isExact := p.units(price)
	least, unit := cmp.Or(leastCharges[p.site.Currency], 0.5), math.Pow10(p.decimals())
	switch {
	case float64(amount) < math.Round(least*unit):
		return input.Refuse(path, "is less than the %v %s that Stripe charges at least", least, p.site.Currency)
	case amount > greatestCharge:
		return input.Refuse(path, "is more than the %.*f %s that Stripe charges at most", p.decimals(), greatestCharge/unit, p.site.Currency)
	case !isExact:
		return input.Refuse(path, "has more decimals than Stripe charges in %s", p.site.Currency)
	}
	return nil
}
