package account

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/ratelimit"
)

const (
	codeTTL  = 5 * time.Minute
	maxTries = 5
)

var (
	resends        = ratelimit.Rule{Name: "resend", What: "codes for this phone", Count: 1, Per: time.Minute}
	codesByPhone   = ratelimit.Rule{Name: "codes-to", What: "codes for this phone", Count: 10, Per: 24 * time.Hour}
	codesByAddress = ratelimit.Rule{Name: "codes-from", What: "codes from this address", Count: 30, Per: time.Hour}

	//go:embed issue.lua
	issueSource string
	issue       = kv.NewScript(issueSource)
	//go:embed verify.lua
	verifySource string
	verify       = kv.NewScript(verifySource)
)

// SentCode is the answer to a request for a login code.
type SentCode struct {
	ResendAfter time.Duration
	// DevCode is set with Settings.Dev only.
	DevCode *string
}

// SendCode issues a login code, which replaces the phone's last one.
func (s *Service) SendCode(ctx context.Context, by actor.Actor, typedPhone string) (sent SentCode, err error) {
	phone, err := ParsePhone(typedPhone, s.settings.Region)
	if err != nil {
		return sent, err
	}
	if !s.settings.Dev && s.settings.Webhook == nil {
		return sent, &fault.Error{
			Code: fault.Unavailable, Message: "this server is not set up to send login codes",
			Cause: errors.New("login codes have nowhere to go: start with --sms-webhook-url, or with --dev to try things out"),
		}
	}
	if err := s.limitCodes(ctx, by.Address, phone); err != nil {
		return sent, err
	}
	number, _ := rand.Int(rand.Reader, big.NewInt(1_000_000)) // never fails
	code := fmt.Sprintf("%06d", number)
	if _, err := issue.Run(ctx, s.redis, s.codeKey(phone), code, int(codeTTL.Seconds())); err != nil {
		return sent, err
	}
	if s.limiter.Enabled() {
		sent.ResendAfter = resends.Per
	}
	if s.settings.Dev {
		sent.DevCode = &code
	}
	if s.settings.Webhook != nil {
		err = s.settings.Webhook.deliver(ctx, phone, code)
	}
	return sent, err
}

func (s *Service) limitCodes(ctx context.Context, address, phone string) error {
	if err := s.limiter.Take(ctx, codesByAddress, address, 1); err != nil {
		return err
	}
	if err := s.limiter.Take(ctx, resends, phone, 1); err != nil {
		return err
	}
	return s.limiter.Take(ctx, codesByPhone, phone, 1)
}

// Login spends a code and starts a session.
func (s *Service) Login(ctx context.Context, typedPhone, typedCode string) (token string, user actor.Actor, err error) {
	phone, err := ParsePhone(typedPhone, s.settings.Region)
	if err != nil {
		return "", user, err
	}
	guess := strings.Join(strings.Fields(width.Narrow.String(typedCode)), "")
	verdict, err := verify.Run(ctx, s.redis, s.codeKey(phone), guess, maxTries)
	if err != nil {
		return "", user, err
	}
	problem := "no code is waiting for this phone: it expired or was used; ask for a new one"
	switch verdict.Val() {
	case "right":
		return s.StartSession(ctx, phone)
	case "wrong":
		problem = "the code is wrong"
	case "spent":
		problem = "the code is wrong, and that was the last try; ask for a new one"
	}
	return "", user, fault.Refuse(fault.WrongCode, "code", "%s", problem)
}

func (s *Service) codeKey(phone string) []string { return []string{s.redis.Key("code:" + phone)} }
