package shopfile

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
)

// Currency is an ISO 4217 code, and the number of decimals of its minor unit.
type Currency struct {
	Code   string
	Digits int
}

var (
	amountWithUnit = regexp.MustCompile(`^([^\d.,]*)([\d.,' ]*\d(?:E[-+]?\d{1,2})?)(?:[.,]-?)?([^\d]*)$`)
	// Groups of two are India's: 1,23,456.
	groupedDigits = regexp.MustCompile(`^[1-9]\d{0,2}([.,' ]\d{2,3})*[.,' ]\d{3}$`)
	perPerson     = strings.NewReplacer("/人", "", "/位", "", "人均", "", "+", "", " ", "")
)

// parsePrice turns an amount in major units into minor units, rounding half
// up. decimalMark is the one that the rest of the row uses, if known.
func parsePrice(text string, decimalMark byte, unit Currency) (int, error) {
	notAmount := func() error { return fmt.Errorf("price %.40q is not an amount", text) }
	parts := amountWithUnit.FindStringSubmatch(plain(text))
	if parts == nil || len(parts[2]) > 40 {
		return 0, notAmount()
	}
	if strings.ContainsAny(parts[1]+parts[3], "-(") {
		return 0, fmt.Errorf("price %.40q is negative", text)
	}
	if !unit.isNamedBy(parts[1]) || !unit.isNamedBy(parts[3]) {
		return 0, fmt.Errorf("price %.40q is not an amount in %s, the site's currency", text, unit.Code)
	}
	digits := unit.Digits
	number := strings.TrimSpace(parts[2])
	whole, fraction := number, ""
	if i := strings.LastIndexAny(number, ".,"); i >= 0 && strings.Count(number, number[i:i+1]) == 1 {
		mayBeThousands := groupedDigits.MatchString(number) && strings.IndexAny(number, ".,' ") == i
		switch {
		case !mayBeThousands, number[i] == decimalMark && digits >= 3:
			whole, fraction = number[:i], "."+number[i+1:]
		case number[i] == decimalMark || decimalMark == 0:
			return 0, fmt.Errorf("price %.40q may have decimals or thousands; "+
				"write it without a thousands separator and with at most %d decimals", text, digits)
		}
	}
	if groupedDigits.MatchString(whole) {
		whole = strings.NewReplacer(".", "", ",", "", "'", "", " ", "").Replace(whole)
	}
	if !decimalNumber.MatchString(whole + fraction) {
		return 0, notAmount()
	}
	amount, _ := new(big.Rat).SetString(whole + fraction) // exact, unlike a float: 19.99 * 100
	amount.Mul(amount, big.NewRat(int64(math.Pow10(digits)), 1))
	minor, err := strconv.ParseInt(amount.FloatString(0), 10, 32)
	if err != nil {
		return 0, fmt.Errorf("price %.40q is too large", text)
	}
	return int(minor), nil
}

// localNames are the words for a currency that x/text does not know.
var localNames = map[string][]string{
	"CNY": {"元", "块", "RMB", "人民币", "YUAN"},
	"TWD": {"元"},
	"HKD": {"元"},
	"JPY": {"円", "YEN"},
}

// isNamedBy reports whether label is blank or one of the currency's signs.
func (c Currency) isNamedBy(label string) bool {
	label = perPerson.Replace(plain(label))
	if label == "" || label == c.Code || slices.Contains(localNames[c.Code], label) {
		return true
	}
	unit, err := currency.ParseISO(c.Code)
	if err != nil { // x/text lacks the newest currencies, and so their signs.
		return false
	}
	return label == plain(fmt.Sprint(currency.Symbol(unit))) || label == plain(fmt.Sprint(currency.NarrowSymbol(unit)))
}
