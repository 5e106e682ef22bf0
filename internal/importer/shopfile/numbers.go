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
	"golang.org/x/text/unicode/norm"
)

var typography = strings.NewReplacer("−", "-", "–", "-", "º", "°", "″", `"`, "”", `"`, "′", "'", "’", "'")

// plain respells a number with ASCII digits and signs, in upper case.
func plain(number string) string {
	return strings.ToUpper(norm.NFKC.String(typography.Replace(number)))
}

var (
	decimalNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)(E[-+]?\d{1,2})?$`)
	// 37.81 S, S37.81° and 37°48'39.2"S
	compassDegrees = regexp.MustCompile(`^([-+NSEW]?) ?(\d+(?:\.\d+)?) ?(?:° ?(?:([0-5]?\d(?:\.\d+)?) ?' ?(?:([0-5]?\d(?:\.\d+)?) ?(?:"|''))?)?)? ?([NSEW]?)$`)
)

// parseDegrees takes a comma for the decimal mark: degrees have no thousands.
func parseDegrees(axis field, text string) (float64, error) {
	if text == "" {
		return 0, fmt.Errorf("%s is empty", axis)
	}
	number := strings.Replace(plain(text), ",", ".", 1)
	if decimalNumber.MatchString(number) {
		return strconv.ParseFloat(number, 64)
	}
	parts := compassDegrees.FindStringSubmatch(number)
	if parts == nil || parts[1] != "" && parts[5] != "" {
		return 0, fmt.Errorf("%s %.40q is not a number of degrees", axis, text)
	}
	side := parts[1] + parts[5]
	if strings.ContainsAny(side, "EW") && axis == fieldLatitude || strings.ContainsAny(side, "NS") && axis == fieldLongitude {
		return 0, fmt.Errorf("%s %.40q is on the other axis; latitude and longitude are probably swapped", axis, text)
	}
	var degrees float64
	for i, perDegree := range []float64{1, 60, 3600} {
		part, _ := strconv.ParseFloat(parts[2+i], 64) // an absent part is 0
		degrees += part / perDegree
	}
	if strings.ContainsAny(side, "-SW") {
		degrees = -degrees
	}
	return degrees, nil
}

var (
	amountWithUnit = regexp.MustCompile(`^([^\d.,]*)([\d.,' ]*\d(?:E[-+]?\d{1,2})?)(?:[.,]-?)?([^\d]*)$`)
	// Groups of two are India's: 1,23,456.
	groupedDigits = regexp.MustCompile(`^[1-9]\d{0,2}([.,' ]\d{2,3})*[.,' ]\d{3}$`)
	perPerson     = strings.NewReplacer("/人", "", "/位", "", "人均", "", "+", "", " ", "")
)

// parsePrice turns an amount in major units into minor units, rounding half
// up. decimalMark is the one that the rest of the row uses, if known.
func parsePrice(text string, decimalMark byte, unit currency.Unit) (int, error) {
	notAmount := func() error { return fmt.Errorf("price %.40q is not an amount", text) }
	parts := amountWithUnit.FindStringSubmatch(plain(text))
	if parts == nil || len(parts[2]) > 40 {
		return 0, notAmount()
	}
	if strings.ContainsAny(parts[1]+parts[3], "-(") {
		return 0, fmt.Errorf("price %.40q is negative", text)
	}
	if !namesCurrency(parts[1], unit) || !namesCurrency(parts[3], unit) {
		return 0, fmt.Errorf("price %.40q is not an amount in %s, the site's currency", text, unit)
	}
	digits, _ := currency.Standard.Rounding(unit)
	number := strings.TrimSpace(parts[2])
	whole, fraction := number, ""
	if i := strings.LastIndexAny(number, ".,"); i >= 0 && strings.Count(number, number[i:i+1]) == 1 {
		mayBeThousands := groupedDigits.MatchString(number) && strings.IndexAny(number, ".,' ") == i
		switch {
		case !mayBeThousands, number[i] == decimalMark && digits >= 3:
			whole, fraction = number[:i], "."+number[i+1:]
		case number[i] == decimalMark || decimalMark == 0:
			return 0, fmt.Errorf("price %.40q may have decimals or thousands; write it without a thousands separator and with at most %d decimals", text, digits)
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
var localNames = map[currency.Unit][]string{
	currency.CNY: {"元", "块", "RMB", "人民币", "YUAN"},
	currency.TWD: {"元"},
	currency.HKD: {"元"},
	currency.JPY: {"円", "YEN"},
}

// namesCurrency reports whether label is blank or one of unit's signs.
func namesCurrency(label string, unit currency.Unit) bool {
	label = perPerson.Replace(plain(label))
	if label == "" || label == unit.String() || slices.Contains(localNames[unit], label) {
		return true
	}
	return label == plain(fmt.Sprint(currency.Symbol(unit))) || label == plain(fmt.Sprint(currency.NarrowSymbol(unit)))
}
