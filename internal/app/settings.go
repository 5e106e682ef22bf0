package app

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // for --time-zone on a machine that has no zone files

	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/site"
)

// Settings are the flags that every command takes.
type Settings struct {
	DataDir     string `default:"./data" help:"Folder for the embedded database and uploaded images."`
	DatabaseURL string `env:"DATABASE_URL" help:"PostgreSQL, as postgres://USER:PASSWORD@HOST/NAME. Give both URLs, or neither for the embedded stores." placeholder:"URL"`
	RedisURL    string `env:"REDIS_URL" help:"Redis, as redis://, rediss://, redis+cluster:// or redis+sentinel://." placeholder:"URL"`

	DatabaseConnections int `help:"Most connections that this instance opens to the database. 16 unless given." placeholder:"N"`
	SearchConnections   int `help:"How many of those connections searches may hold. An eighth unless given." placeholder:"N"`

	AdminPhones []string      `help:"Phones of the admins, comma-separated." placeholder:"PHONE"`
	SessionTTL  time.Duration `default:"168h" help:"Idle time after which a session ends."`
	OrderTTL    time.Duration `default:"15m" help:"Time to pay for an order."`
	PhoneRegion string        `help:"Region of phone numbers typed without a country code. The site remembers it; CN at first." placeholder:"CODE"`
	Currency    string        `help:"ISO 4217 code of all prices, fixed once the site holds one. The site remembers it; CNY at first." placeholder:"CODE"`
	TimeZone    string        `help:"Zone in which days begin, for check-ins and visitor counts. The site remembers it; Asia/Shanghai at first." placeholder:"ZONE"`

	// dryRun opens a site that exists, without migrating it or remembering anything.
	dryRun bool
}

// normalise checks the settings and gives them their canonical spelling.
func (s *Settings) normalise() error {
	s.PhoneRegion = strings.ToUpper(strings.TrimSpace(s.PhoneRegion))
	s.Currency = strings.ToUpper(strings.TrimSpace(s.Currency))
	s.TimeZone = strings.TrimSpace(s.TimeZone)
	switch {
	case (s.DatabaseURL == "") != (s.RedisURL == ""):
		return errors.New("give both --database-url (DATABASE_URL) and --redis-url (REDIS_URL), or neither")
	case s.DatabaseConnections < 0 || s.DatabaseConnections == 1:
		return errors.New("--database-connections must be at least 2")
	case s.SearchConnections < 0:
		return errors.New("--search-connections must be at least 1")
	case s.SessionTTL <= 0:
		return errors.New("--session-ttl must be longer than zero")
	case s.OrderTTL <= 0:
		return errors.New("--order-ttl must be longer than zero")
	case s.PhoneRegion != "" && !account.IsRegion(s.PhoneRegion):
		return fmt.Errorf("--phone-region %q is not a two-letter region such as CN or AU", s.PhoneRegion)
	}
	if zone, err := time.LoadLocation(s.TimeZone); err != nil || zone == time.Local {
		return fmt.Errorf("--time-zone %q is not a zone name such as Asia/Shanghai", s.TimeZone)
	}
	return nil
}

// adopt completes the settings with what the site remembers.
func (s *Settings) adopt(site site.Site) (err error) {
	s.PhoneRegion, s.Currency, s.TimeZone = site.PhoneRegion, site.Currency, site.Zone.String()
	s.AdminPhones = entries(s.AdminPhones)
	for i, typed := range s.AdminPhones {
		if s.AdminPhones[i], err = account.ParsePhone(typed, s.PhoneRegion); err != nil {
			return fmt.Errorf("--admin-phones, number %d: %w", i+1, err)
		}
	}
	return nil
}

// entries trims the items of a list flag and drops the empty ones.
func entries(list []string) []string {
	var kept []string
	for _, item := range strings.Split(strings.ReplaceAll(strings.Join(list, ","), "，", ","), ",") {
		if item = strings.TrimSpace(item); item != "" {
			kept = append(kept, item)
		}
	}
	return kept
}
