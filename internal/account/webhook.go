package account

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ratelimit"
)

// A redirect would hand the code to an address that the operator did not name.
var webhookClient = &http.Client{
	Timeout:       3 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// errUnconfirmed means that the webhook may have sent the text all the same.
var errUnconfirmed = errors.New("the SMS webhook did not answer")

// codesAbroad bounds the bill that fraud can run up, by asking from many addresses for texts to costly countries.
var codesAbroad = ratelimit.Declare(ratelimit.Rule{Name: "codes-abroad", What: "codes for phones abroad", Count: 500, Per: 24 * time.Hour})

// claimsAbroad counts a text to a mobile outside the site's region, unless the operator has named the countries.
func (s *Service) claimsAbroad(phone string) []ratelimit.Claim {
	if s.settings.Webhook == nil || len(s.settings.SMSCountries) > 0 || checkMobile(phone, []string{s.settings.Region}) == nil {
		return nil
	}
	return []ratelimit.Claim{codesAbroad.For("site", 1)}
}

// Webhook is the operator's service that texts login codes.
type Webhook struct{ URL, Secret string }

func (w *Webhook) deliver(ctx context.Context, phone, code string) error {
	body, err := json.Marshal(struct {
		Phone     string `json:"phone"`
		Code      string `json:"code"`
		ExpiresIn int    `json:"expiresInSeconds"`
	}{phone, code, int(codeTTL.Seconds())})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, []byte(w.Secret))
	mac.Write(append([]byte(timestamp+"."), body...))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Tandian-Timestamp", timestamp)
	request.Header.Set("Tandian-Signature", fmt.Sprintf("sha256=%x", mac.Sum(nil)))

	response, err := webhookClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// The full error quotes the URL, which may hold a key.
		if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
			return fault.Outage(fmt.Errorf("connecting to the SMS webhook: %w", failure.Err))
		}
		return fault.Outage(fmt.Errorf("%w: %w", errUnconfirmed, failure.Err))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fault.Outage(fmt.Errorf("the SMS webhook answered %d", response.StatusCode))
	}
	return nil
}
