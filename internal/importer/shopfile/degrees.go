package shopfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var typography = strings.NewReplacer("−", "-", "–", "-", "º", "°", "″", `"`, "”", `"`, "′", "'", "’", "'")

// plain respells a number with ASCII digits and signs, in upper case.
func plain(number string) string {
	return strings.ToUpper(norm.NFKC.String(typography.Replace(number)))
}

var (
	decimalNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)(E[-+]?\d{1,2})?$`)
	// Spreadsheets and accounting systems write -30.5 as (30.5) or 30.5-.
	accountingNegative = regexp.MustCompile(`^\( ?([\d.]+) ?\)$|^([\d.]+) ?-$`)
	// 37.81 S, S37.81° and 37°48'39.2"S
	compassDegrees = regexp.MustCompile(`^([-+NSEW]?) ?(\d+(?:\.\d+)?) ?(?:° ?(?:([0-5]?\d(?:\.\d+)?) ?' ?(?:([0-5]?\d(?:\.\d+)?) ?(?:"|''))?)?)? ?([NSEW]?)$`)
)

// parseDegrees takes a comma for the decimal mark: degrees have no thousands.
func parseDegrees(axis field, text string) (float64, error) {
	if text == "" {
		return 0, fmt.Errorf("%s is empty", axis)
	}
	number := strings.Replace(plain(text), ",", ".", 1)
	number = accountingNegative.ReplaceAllString(number, "-$1$2")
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
