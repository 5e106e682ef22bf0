package sms

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

type twilio struct {
	account
	// accountSID is the account's own ID, also when the credentials are an API key's.
	accountSID, from, siteName string
}

func newTwilio(at account, options url.Values, siteName string) (Sender, error) {
	if options.Get("from") == "" {
		return nil, errors.New("needs ?from=, with a number, a sender's name or a messaging service's SID")
	}
	if strings.HasPrefix(at.id, "SK") && !options.Has("account") {
		return nil, errors.New("has an API key, so it needs &account= with the account's SID")
	}
	return twilio{at, cmp.Or(options.Get("account"), at.id), options.Get("from"), siteName}, nil
}

var (
	messagingService = regexp.MustCompile(`^MG[0-9a-fA-F]{32}$`)
	// These are a number that is not valid, one whose owner has opted out, one out of reach, and one that is no mobile.
	twilioBadPhones = []int{21211, 21610, 21612, 21614}
)

func (t twilio) Send(ctx context.Context, text Text) error {
	words := "%[1]s is your %[2]s code. It works for %[3]d minutes. Tell it to nobody."
	if strings.HasPrefix(text.Phone, "+86") {
		words = "【%[2]s】验证码 %[1]s，%[3]d 分钟内有效，请勿告诉他人。"
	}
	form := url.Values{
		"To": {text.Phone}, "Body": {fmt.Sprintf(words, text.Code, t.siteName, int(text.Life.Minutes()))},
		// Twilio would otherwise go on trying for hours after the code has expired.
		"ValidityPeriod": {strconv.Itoa(int(text.Life.Seconds()))},
	}
	form.Set(lo.Ternary(messagingService.MatchString(t.from), "MessagingServiceSid", "From"), t.from)
	address := t.origin("api.twilio.com") + "/2010-04-01/Accounts/" + url.PathEscape(t.accountSID) + "/Messages.json"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.SetBasicAuth(t.id, t.secret)

	status, body, err := call(request, "Twilio")
	if err != nil || status/100 == 2 {
		return err
	}
	var answer struct {
		Code    int
		Message string
	}
	_ = json.Unmarshal(body, &answer) // A proxy's error is no JSON, and leaves only its status.
	why := ourFault
	if slices.Contains(twilioBadPhones, answer.Code) {
		why = badPhone
	} else if status == http.StatusTooManyRequests {
		why = tooMany
	}
	return t.refused(why, fmt.Sprintf("Twilio answered %d, error %d: %s", status, answer.Code, answer.Message))
}
