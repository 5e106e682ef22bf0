package app

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/realclientip/realclientip-go"

	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/search/lexicon"
)

// ServeSettings are the flags of the server alone.
type ServeSettings struct {
	Listen        string `default:"127.0.0.1:8080" help:"Address of the API and the pages."`
	MetricsListen string `help:"Address of /metrics and /debug/pprof/. Keep it private. Off unless given." placeholder:"HOST:PORT"`

	Dev            bool `help:"Return each login code to whoever asks, so anyone can be anyone."`
	Demo           bool `help:"--dev, plus a sample town when the database is empty. 13800000000 is its admin."`
	AllowPublicDev bool `help:"Allow --dev or --demo on an address that others can reach."`

	ProviderSettings
	PageSettings
	SMSCountries []string `help:"Countries whose phones get login codes, as two-letter codes, comma-separated. All unless given." name:"sms-countries" placeholder:"CODE"`
	S3URL        string   `env:"TANDIAN_S3_URL" help:"Keep images in https://KEY:SECRET@HOST/BUCKET?region=NAME, not in the data folder." name:"s3-url" placeholder:"URL"`

	ImageHosts []string `help:"Hosts whose image URLs may be saved beside uploads, comma-separated. None unless given." placeholder:"HOST"`
	WebhookSettings

	RateLimits     bool          `default:"true" help:"Apply rate limits. --rate-limits=false is for tests and benchmarks."`
	RateLimit      []string      `help:"Set one limit, such as codes-from=300/1h or requests=off. Repeat it for others." placeholder:"NAME=COUNT/PERIOD"`
	CORSOrigins    []string      `help:"Origins of other web pages that may call the API, comma-separated, or *." name:"cors-origins" placeholder:"ORIGIN"`
	TrustedProxies []string      `help:"Addresses or ranges of proxies whose X-Forwarded-For is believed, comma-separated." placeholder:"CIDR"`
	BlockedWords   string        `help:"A file of words that posts and profiles must not hold, one on each line." placeholder:"FILE"`
	Synonyms       string        `help:"A file of words that find each other in a search of shops, a group on each line." placeholder:"FILE"`
	KeepAlive      time.Duration `default:"15s" help:"Time between pings to a subscriber, and how long one may stall."`
	CacheMegabytes uint          `default:"128" help:"Memory in which this instance keeps rows."`

	proxies       []net.IPNet
	rateOverrides ratelimit.Overrides
	blockedWords  *blockedwords.List
	synonyms      *lexicon.Lexicon
	imageHosts    media.Hosts
}

func (s *ServeSettings) normalise() (err error) {
	s.Dev = s.Dev || s.Demo
	if s.CacheMegabytes == 0 {
		return errors.New("--cache-megabytes must be at least 1")
	}
	if s.KeepAlive <= 0 {
		return errors.New("--keep-alive must be longer than zero")
	}
	if err := cmp.Or(s.checkProviders(), s.checkPages(), s.checkWebhook()); err != nil {
		return err
	}
	s.CORSOrigins = entries(s.CORSOrigins)
	for i, typed := range s.CORSOrigins {
		if origin, ok := webURL(typed); ok && strings.Trim(origin.Path, "/") == "" {
			s.CORSOrigins[i] = origin.Scheme + "://" + origin.Host
		} else if typed != "*" {
			return fmt.Errorf("--cors-origins: %q is not an origin such as https://app.example.com", typed)
		}
	}
	if s.proxies, err = realclientip.AddressesAndRangesToIPNets(entries(s.TrustedProxies)...); err != nil {
		return fmt.Errorf("--trusted-proxies must be addresses or ranges such as 10.0.0.0/8: %w", err)
	}
	if s.imageHosts, err = media.ParseHosts(entries(s.ImageHosts)); err != nil {
		return fmt.Errorf("--image-hosts: %w", err)
	}
	if s.BlockedWords != "" {
		if s.blockedWords, err = blockedwords.Read(s.BlockedWords); err != nil {
			return fmt.Errorf("--blocked-words: %w", err)
		}
	}
	if s.synonyms, err = lexicon.Read(s.Synonyms); err != nil {
		return fmt.Errorf("--synonyms: %w", err)
	}
	return s.normaliseLimits()
}

func (s *ServeSettings) normaliseLimits() (err error) {
	s.SMSCountries = entries(s.SMSCountries)
	for i, typed := range s.SMSCountries {
		if s.SMSCountries[i] = strings.ToUpper(typed); !account.IsRegion(s.SMSCountries[i]) {
			return fmt.Errorf("--sms-countries: %q is not a two-letter country such as CN or AU", typed)
		}
	}
	var limits []string
	if s.Demo && !s.textsCodes() { // no text is sent, and whoever tries the demo changes person often
		limits = []string{"resend=off", "codes-to=off", "codes-from=off"}
	}
	if s.rateOverrides, err = ratelimit.ParseOverrides(append(limits, entries(s.RateLimit)...)); err != nil {
		return fmt.Errorf("--rate-limit: %w", err)
	}
	return nil
}

func webURL(text string) (*url.URL, bool) {
	parsed, err := url.Parse(text)
	return parsed, err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
