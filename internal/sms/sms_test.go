package sms_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

// provider starts a site whose texts go to a stand-in, which answers as it is told.
func provider(t *testing.T, address string, answer func(*http.Request) (int, string)) *testkit.Site {
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, body := answer(r)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(standIn.Close)
	return testkit.Start(t, func(s *testkit.Settings) {
		s.SMSURL, s.SiteName = strings.Replace(address, "HOST", standIn.Listener.Addr().String(), 1), "Eat Here"
	})
}

func TestTwilioGetsAShortLivedText(t *testing.T) {
	t.Parallel()
	requests := make(chan *http.Request, 1)
	site := provider(t, "twilio://AC123:hush@HOST?from=+15005550006", func(r *http.Request) (int, string) {
		assert.NoError(t, r.ParseForm())
		requests <- r
		return http.StatusCreated, `{"status":"queued"}`
	})
	code := site.Guest().LoginCode("+61 412 345 678")
	sent := <-requests
	user, password, _ := sent.BasicAuth()
	assert.Equal(t, []string{"/2010-04-01/Accounts/AC123/Messages.json", "AC123", "hush"}, []string{sent.URL.Path, user, password})
	assert.Equal(t, url.Values{
		"To": {"+61412345678"}, "From": {"+15005550006"}, "ValidityPeriod": {"300"},
		"Body": {code + " is your Eat Here code. It works for 5 minutes. Tell it to nobody."},
	}, sent.PostForm)
}

func TestARefusalIsClearToThePersonAndToTheOperator(t *testing.T) {
	t.Parallel()
	const twilio, aliyun = "twilio://AC123:hush@HOST?from=Town", "aliyun://key:hush@HOST?sign=探店&template=SMS_1"
	for _, c := range []struct {
		address            string
		status             int
		body, code, logged string
	}{
		{twilio, 400, `{"code":21211,"message":"Invalid 'To' Phone Number: +8613900000000"}`, "INVALID", "21211"},
		{twilio, 429, `{"code":20429,"message":"Too Many Requests"}`, "RATE_LIMITED", "Too Many Requests"},
		{twilio, 401, `{"code":20003,"message":"Authenticate hush"}`, "UNAVAILABLE", "20003"},
		{aliyun, 200, `{"Code":"isv.BUSINESS_LIMIT_CONTROL","Message":"触发小时级流控"}`, "RATE_LIMITED", "触发小时级流控"},
		{aliyun, 200, `{"Code":"isv.AMOUNT_NOT_ENOUGH","Message":"账户余额不足"}`, "UNAVAILABLE", "AMOUNT_NOT_ENOUGH"},
		{aliyun, 502, `<html>`, "UNAVAILABLE", "502"},
	} {
		site := provider(t, c.address, func(*http.Request) (int, string) { return c.status, c.body })
		refused := site.Guest().Try(`sendLoginCode(phone:"13900000000")`, "devCode")
		assert.Equal(t, c.code, refused.Code(), c.body)
		assert.NotContains(t, refused.Body, c.logged)
		assert.Contains(t, site.Log.String(), c.logged)
		assert.NotRegexp(t, "hush|13900000000", site.Log.String())
	}
}
