// Package sms texts login codes: through Twilio, Aliyun, or the operator's own service.
package sms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
)

// Sender texts one code. Its errors are fit for the person, and keep the provider's own words for the log.
type Sender interface {
	Send(ctx context.Context, text Text) error
}

// Text is a login code on its way.
type Text struct {
	// Phone is in E.164 form.
	Phone, Code string
	Life        time.Duration
}

// ErrUnconfirmed means that the text may have been sent all the same.
var ErrUnconfirmed = errors.New("there was no answer")

// A redirect would hand the code to an address that the operator did not name.
var client = &http.Client{
	Timeout:       3 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Open reads a provider's URL. Its errors do not quote that, since it holds a secret.
func Open(typed, siteName string) (Sender, error) {
	address, err := url.Parse(strings.TrimSpace(typed))
	if err != nil || address.Scheme != "twilio" && address.Scheme != "aliyun" {
		return nil, errors.New("must be twilio://SID:TOKEN@?from=NUMBER or aliyun://KEY:SECRET@?sign=NAME&template=CODE")
	}
	secret, _ := address.User.Password()
	if address.User.Username() == "" || secret == "" {
		return nil, errors.New("needs an ID and a secret before its @, with a colon between")
	}
	// The plus of a phone number is no space.
	options, err := url.ParseQuery(strings.ReplaceAll(address.RawQuery, "+", "%2B"))
	if err != nil {
		return nil, fmt.Errorf("has options that cannot be read: %w", err)
	}
	at := account{id: address.User.Username(), secret: secret, host: address.Host}
	if address.Scheme == "twilio" {
		return newTwilio(at, options, siteName)
	}
	return newAliyun(at, options)
}

// account is a provider's credentials. host is empty unless the operator has named one.
type account struct{ id, secret, host string }

// origin is HTTPS, except for a stand-in on this machine.
func (a account) origin(usualHost string) string {
	name := (&url.URL{Host: a.host}).Hostname()
	if name == "localhost" || net.ParseIP(name).IsLoopback() {
		return "http://" + a.host
	}
	return "https://" + cmp.Or(a.host, usualHost)
}

// call returns an answer's status, and the start of its body.
func call(request *http.Request, provider string) (status int, body []byte, err error) {
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// The full error quotes the URL, which may hold a key or the code.
		if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
			return 0, nil, fault.Outage(fmt.Errorf("connecting to %s: %w", provider, failure.Err))
		}
		return 0, nil, fault.Outage(fmt.Errorf("%w from %s: %w", ErrUnconfirmed, provider, failure.Err))
	}
	defer response.Body.Close()
	body, _ = io.ReadAll(io.LimitReader(response.Body, 16<<10)) // Without a body, the status still says enough.
	return response.StatusCode, body, nil
}

// verdict is why a provider refused a text.
type verdict int

const (
	ourFault verdict = iota
	badPhone
	tooMany
)

// private matches phones and codes, which a provider may quote.
var private = regexp.MustCompile(`\d{6,}`)

// refused keeps the cause for the log, without the secret.
func (a account) refused(why verdict, cause string) error {
	logged := errors.New(private.ReplaceAllString(strings.ReplaceAll(cause, a.secret, "SECRET"), "…"))
	switch why {
	case badPhone:
		return errors.Join(input.Refuse("phone", "cannot receive texts from this site; check the number"), logged)
	case tooMany:
		return &fault.Error{Code: fault.RateLimited, Message: "too many texts have been sent; try again later", RetryAfter: time.Minute, Cause: logged}
	default:
		return &fault.Error{Code: fault.Unavailable, Message: "the code could not be texted, through no fault of yours; try again later", Cause: logged}
	}
}
