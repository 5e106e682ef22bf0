// Package site holds what a database remembers of its installation: a secret, a currency, a zone and a region.
package site

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/platform/fault"
)

// Site is one installation.
type Site struct {
	Secret []byte
	// Currency is an ISO 4217 code.
	Currency string
	// CurrencyDigits is the number of decimals in a price: with 2, a stored 1999 is 19.99.
	CurrencyDigits int
	Zone           *time.Location
	// PhoneRegion is where a number without a country code is, such as CN.
	PhoneRegion string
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

// Days returns every date of a range that a client asked for, both ends included.
func Days(from, to time.Time) (days []time.Time, err error) {
	const maxDays = 366
	if to.Before(from) {
		return nil, fault.New(fault.BadUserInput, "from must not be later than to")
	}
	if !to.Before(from.AddDate(0, 0, maxDays)) {
		return nil, fault.New(fault.BadUserInput, "from and to may span at most %d days", maxDays)
	}
	for date := from; !date.After(to); date = date.AddDate(0, 0, 1) {
		days = append(days, date)
	}
	return days, nil
}

// Major writes a stored amount in the major unit, such as 19.99.
func (s Site) Major(amount int) string {
	return strconv.FormatFloat(float64(amount)/math.Pow10(s.CurrencyDigits), 'f', s.CurrencyDigits, 64)
}

// ParseDay reads a day that begins with its year, and blames the named argument. With the year last, 01/02 has two readings.
func ParseDay(name, typed string) (time.Time, error) {
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "20060102"} {
		if day, err := time.Parse(layout, strings.TrimSpace(typed)); err == nil {
			return day, nil
		}
	}
	return time.Time{}, fault.New(fault.BadUserInput, "%s must be a day with its year first, such as 2030-01-31, not %.40q", name, typed)
}
