package account_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
)

const phone = "13800000001"

func sendCode(guest *testkit.Client) string {
	return guest.Must("sendLoginCode(phone:?)", "devCode", phone).Get("devCode").Str
}

func login(guest *testkit.Client, code string) testkit.Answer {
	return guest.Try("login(phone:?, code:?)", "token", phone, code)
}

func isSignedIn(c *testkit.Client) bool { return c.Get("viewer{id}").IsObject() }

func TestEverySpellingOfAPhoneIsOneAccount(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	first := guest.SignIn(phone)
	for _, typed := range []string{"138 0000 0001", "+86 13800000001", "１３８００００００01", " 138-0000-0001 ", "0086 138 0000 0001"} {
		assert.Equal(t, first.ID, guest.SignIn(typed).ID, typed)
	}
	assert.Equal(t, "+8613800000001", first.Get("viewer{phone}").Get("phone").Str)
	for _, typed := range []string{"", "138", "call me", "1380000000100000"} {
		assert.Equal(t, `INVALID phone`, guest.Try("sendLoginCode(phone:?)", "", typed).Refusal(), typed)
	}
}

func TestACodeWorksOnceEvenInARace(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	code := sendCode(guest)
	var wins atomic.Int32
	testkit.AtOnce(20, func(int) {
		if refusal := login(guest, code).Code(); refusal == "" {
			wins.Add(1)
		} else {
			assert.Equal(t, "WRONG_CODE", refusal)
		}
	})
	assert.EqualValues(t, 1, wins.Load())
}

func TestACodeDiesAfterFiveWrongTries(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	for wrongTries, want := range map[int]string{4: "", 5: "WRONG_CODE"} {
		code := sendCode(guest)
		for range wrongTries {
			assert.Equal(t, "WRONG_CODE", login(guest, "x").Code())
		}
		assert.Equal(t, want, login(guest, code).Code())
	}
}

func TestCodesAreRandomAndLiveFiveMinutes(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	codes := map[string]bool{}
	for range 20 {
		codes[sendCode(site.Guest())] = true
	}
	assert.Greater(t, len(codes), 17)
	assert.InDelta(t, 300, kv.Direct(site.Redis).TTL(t.Context(), site.Keys("code:*")[0]).Val().Seconds(), 30)
}

func TestTokensAreStoredHashed(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	require.True(t, isSignedIn(ann))
	_, secret, _ := strings.Cut(ann.Token, ".")
	hash := sha256.Sum256([]byte(secret))
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM sessions WHERE token_hash = $1`, hash[:]))
	assert.NotContains(t, kv.Direct(site.Redis).Get(t.Context(), site.Keys("session:*")[0]).Val(), secret)

	ann.Token += "A"
	assert.False(t, isSignedIn(ann))
}

func TestASessionSlidesWithUseAndEndsWhenIdle(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	expireIn := func(left time.Duration) {
		site.Exec(`UPDATE sessions SET expires_at = $1`, time.Now().Add(left))
		site.FlushRedis()
	}
	expireIn(time.Minute)
	require.True(t, isSignedIn(ann))
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM sessions WHERE expires_at > $1`, time.Now().Add(59*time.Minute)))
	assert.Zero(t, site.Measure(func() { isSignedIn(ann) }).Matching("UPDATE"), "a fresh session is not written again")

	expireIn(-time.Second)
	assert.False(t, isSignedIn(ann))
}

func TestLogoutEndsOneSessionOrAll(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	laptop, mobile, tablet, other := site.User(1), site.User(1), site.User(1), site.User(2)
	signedIn := func() []bool {
		return []bool{isSignedIn(laptop), isSignedIn(mobile), isSignedIn(tablet), isSignedIn(other)}
	}
	require.Equal(t, []bool{true, true, true, true}, signedIn())
	laptop.Must("logout", "")
	assert.Equal(t, []bool{false, true, true, true}, signedIn())
	mobile.Must("logout(everywhere:true)", "")
	assert.Equal(t, []bool{false, false, false, true}, signedIn())
}

func TestAProfileChangesOnlyWhereAsked(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	profile := func() string { return site.Guest().Get("user(id:?){nickname bio city}", ann.ID).Raw }
	assert.NotContains(t, profile(), "0000001", "the first nickname gives nothing of the phone away")

	ann.Must(`updateProfile(input:{nickname:"安", bio:"Eats out", city:"杭州"})`, "")
	ann.Must(`updateProfile(input:{bio:null})`, "")
	assert.JSONEq(t, `{"nickname":"安","bio":null,"city":"杭州"}`, profile())

	for _, input := range []string{`nickname:" "`, `nickname:"` + strings.Repeat("安", 33) + `"`, `avatarUrl:"javascript:alert(1)"`, `city:"a\u0000b"`} {
		refused := ann.Try("updateProfile(input:{"+input+"})", "")
		assert.Equal(t, "INVALID", refused.Code(), input)
		assert.Contains(t, refused.Payload().Get("userErrors.0.field").Raw, strings.Split(input, ":")[0])
	}
	assert.JSONEq(t, `{"nickname":"安","bio":null,"city":"杭州"}`, profile())
}

func TestCheckInsCountDaysInTheSitesZone(t *testing.T) {
	t.Parallel()
	// These zones are 25 hours apart, so they never share a date.
	for _, name := range []string{"Pacific/Kiritimati", "Pacific/Pago_Pago"} {
		site := testkit.Start(t, func(s *testkit.Settings) { s.TimeZone = name })
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		ann := site.User(1)
		checkIn := func() int64 { return ann.Must("checkIn", "viewer{checkInStreak}").Get("viewer.checkInStreak").Int() }
		lastCheckedIn := func(daysAgo int) string {
			site.Exec(`UPDATE users SET checked_in_on = $1, check_in_streak = 4`, time.Now().In(zone).AddDate(0, 0, -daysAgo).Format(time.DateOnly))
			site.FlushRedis()
			return ann.Get("viewer{checkedInToday checkInStreak}").Raw
		}
		testkit.AtOnce(10, func(int) { assert.EqualValues(t, 1, checkIn()) })
		assert.JSONEq(t, `{"checkedInToday":true,"checkInStreak":4}`, lastCheckedIn(0))
		assert.JSONEq(t, `{"checkedInToday":false,"checkInStreak":4}`, lastCheckedIn(1))
		assert.EqualValues(t, 5, checkIn())
		assert.JSONEq(t, `{"checkedInToday":false,"checkInStreak":0}`, lastCheckedIn(2))
		assert.EqualValues(t, 1, checkIn())
	}
}

func withWebhook(t *testing.T, handler http.HandlerFunc) testkit.Option {
	provider := httptest.NewServer(handler)
	t.Cleanup(provider.Close)
	return func(s *testkit.Settings) {
		s.Dev, s.SMSWebhookURL, s.SMSWebhookSecret = false, provider.URL+"/send?key=provider-key", "shared secret"
	}
}

func TestCodesGoToTheWebhookSignedAndNeverToTheLog(t *testing.T) {
	t.Parallel()
	delivered := make(chan gjson.Result, 1)
	site := testkit.Start(t, withWebhook(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mac := hmac.New(sha256.New, []byte("shared secret"))
		mac.Write([]byte(r.Header.Get("Tandian-Timestamp") + "." + string(body)))
		assert.Equal(t, fmt.Sprintf("sha256=%x", mac.Sum(nil)), r.Header.Get("Tandian-Signature"))
		delivered <- gjson.ParseBytes(body)
	}))
	require.Empty(t, sendCode(site.Guest()))
	message := <-delivered
	assert.Equal(t, "+86"+phone, message.Get("phone").Str)
	token := login(site.Guest(), message.Get("code").Str).Payload().Get("token").Str
	require.NotEmpty(t, token)
	for _, secret := range []string{phone, token, `"` + message.Get("code").Str} {
		assert.NotContains(t, site.Log.String(), secret)
	}
}

func TestAFailingOrSilentWebhookIsUnavailable(t *testing.T) {
	t.Parallel()
	for name, handler := range map[string]http.HandlerFunc{
		"failing": func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(500); _, _ = io.Copy(w, r.Body) },
		"silent":  func(_ http.ResponseWriter, r *http.Request) { _, _ = io.ReadAll(r.Body); <-r.Context().Done() },
	} {
		site := testkit.Start(t, withWebhook(t, handler))
		assert.Equal(t, "UNAVAILABLE", site.Guest().Try("sendLoginCode(phone:?)", "", phone).Code(), name)
		assert.Contains(t, site.Log.String(), "webhook")
		assert.NotContains(t, site.Log.String(), phone)
		assert.NotContains(t, site.Log.String(), "provider-key")
	}
}

func TestWithNowhereToSendCodesTheLogNamesBothFlags(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) { s.Dev = false })
	assert.Equal(t, "UNAVAILABLE", site.Guest().Try("sendLoginCode(phone:?)", "", phone).Code())
	assert.Regexp(t, "nowhere to go.*--sms-webhook-url.*--dev", site.Log.String())
}
