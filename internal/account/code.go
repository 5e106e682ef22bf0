package account

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/text/width"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/sms"
)

const (
	codeTTL  = 5 * time.Minute
	maxTries = 5
)

//go:embed *.lua
var scripts embed.FS

var (
	resends        = ratelimit.Declare(ratelimit.Rule{Name: "resend", What: "codes for this phone", Count: 1, Per: time.Minute})
	codesByPhone   = ratelimit.Declare(ratelimit.Rule{Name: "codes-to", What: "codes for this phone", Count: 10, Per: 24 * time.Hour})
	codesByAddress = ratelimit.Declare(ratelimit.Rule{Name: "codes-from", What: "codes from this address", Count: 30, Per: time.Hour})

	issue  = kv.NewScript(scripts, "issue.lua")
	verify = kv.NewScript(scripts, "verify.lua")

	// codesAbroad bounds the bill that fraud can run up, by asking from many addresses for texts to costly countries.
	codesAbroad = ratelimit.Declare(ratelimit.Rule{Name: "codes-abroad", What: "codes for phones abroad", Count: 500, Per: 24 * time.Hour})

	errNoDelivery = &fault.Error{
		Code: fault.Unavailable, Message: "this server is not set up to send login codes",
		Cause: errors.New("login codes have nowhere to go: start with --sms-url or --sms-webhook-url, or with --dev to try things out"),
	}
)

// SentCode is the answer to a request for a login code.
type SentCode struct {
	ResendAfter time.Duration
	// DevCode is set with Settings.Dev only.
	DevCode *string
}

// SendCode issues a login code, which replaces the phone's last one. An attempt that sends nothing costs no allowance.
func (s *Service) SendCode(ctx context.Context, by actor.Actor, typedPhone string) (sent SentCode, err error) {
	phone, err := ParsePhone(typedPhone, s.settings.Region)
	if err != nil {
		return sent, err
	}
	if !s.settings.Dev && s.settings.Texts == nil {
		return sent, errNoDelivery
	}
	if err := s.checkServed(ctx, phone); err != nil {
		return sent, err
	}
	digest := s.phoneDigest(phone)
	claims := []ratelimit.Claim{resends.For(digest, 1), codesByPhone.For(digest, 1), codesByAddress.For(by.Address, 1)}
	giveBack, err := s.limiter.Reserve(ctx, append(claims, s.claimsAbroad(phone)...)...)
	if err != nil {
		return sent, err
	}
	number, _ := rand.Int(rand.Reader, big.NewInt(1_000_000)) // never fails
	code := fmt.Sprintf("%06d", number)

	// The code is stored only after it is sent. Otherwise each failure, being free, would buy five more guesses.
	delivery := s.deliver(ctx, phone, code)
	if delivery != nil && !errors.Is(delivery, sms.ErrUnconfirmed) {
		giveBack()
		return sent, delivery
	}
	if _, err := issue.Run(ctx, s.redis, s.codeKey(phone), code, int(codeTTL.Seconds())); err != nil {
		s.limiter.Charge(ctx, resends, digest, -1)
		return sent, err
	}
	if delivery != nil {
		// The text may yet arrive, so the code works and is counted. Only the wait for another is waived.
		s.limiter.Charge(ctx, resends, digest, -1)
		return sent, delivery
	}
	sent.ResendAfter = s.limiter.Interval(resends)
	if s.settings.Dev {
		sent.DevCode = &code
	}
	return sent, nil
}

// deliver first makes sure that Redis takes writes, so that no text is paid for whose code cannot be stored.
func (s *Service) deliver(ctx context.Context, phone, code string) error {
	err := kv.Run(ctx, s.redis, func(pipe redis.Pipeliner) { pipe.Set(ctx, s.redis.Key("code-probe"), "", time.Second) })
	if err != nil || s.settings.Texts == nil {
		return err
	}
	err = s.settings.Texts.Send(ctx, sms.Text{Phone: phone, Code: code, Life: codeTTL})
	if err != nil && fault.Public(err).Code != fault.Unavailable { // An outage is logged with its request.
		s.log.Warn("a login code was not texted", "cause", err.Error())
	}
	return err
}

// claimsAbroad counts a text to a mobile outside the site's region, unless the operator has named the countries.
func (s *Service) claimsAbroad(phone string) []ratelimit.Claim {
	if s.settings.Texts == nil || len(s.settings.SMSCountries) > 0 || checkMobile(phone, []string{s.settings.Region}) == nil {
		return nil
	}
	return []ratelimit.Claim{codesAbroad.For("site", 1)}
}

// Login spends a code and starts a session.
func (s *Service) Login(ctx context.Context, typedPhone, typedCode string) (token string, user actor.Actor, err error) {
	phone, err := ParsePhone(typedPhone, s.settings.Region)
	if err != nil {
		return "", user, err
	}
	if err := s.checkCode(ctx, phone, "code", typedCode, spendCode); err != nil {
		return "", user, err
	}
	return s.StartSession(ctx, phone)
}

// These say what checkCode does with a code that is right.
const (
	spendCode = "spend"
	keepCode  = "keep"
)

// checkCode refuses a wrong code, which uses up one of the tries, and blames the argument at path.
func (s *Service) checkCode(ctx context.Context, phone, path, typedCode, ifRight string) error {
	guess := strings.ReplaceAll(input.Visible(width.Narrow.String(typedCode)), " ", "")
	verdict, err := verify.Run(ctx, s.redis, s.codeKey(phone), guess, maxTries, ifRight)
	if err != nil {
		return err
	}
	problem := "no code is waiting for this phone: it expired or was used; ask for a new one"
	switch verdict.Val() {
	case "right":
		return nil
	case "wrong":
		problem = "the code is wrong"
	case "spent":
		problem = "the code is wrong, and that was the last try; ask for a new one"
	}
	return fault.Refuse(fault.WrongCode, path, "%s", problem)
}

func (s *Service) codeKey(phone string) []string {
	return []string{s.redis.Key("code:" + s.phoneDigest(phone))}
}
