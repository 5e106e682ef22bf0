// Package standin plays outside providers for tests.
package standin

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
)

// These are the credentials that Stripe accepts.
const (
	StripeKey    = "sk_test_standin4eC39HqLyjWDarjtT1"
	StripeSecret = "whsec_standinNotASecret"
)

// Session is a Checkout session, and the payment that it may have led to.
type Session struct {
	ID            string `json:"id"`
	URL           string `json:"url,omitempty"`
	Number        string `json:"client_reference_id"`
	SuccessURL    string `json:"success_url"`
	Status        string `json:"status"`
	PaymentStatus string `json:"payment_status"`
	PaymentIntent string `json:"payment_intent,omitempty"`
	Amount        int64  `json:"amount_total"`
	Currency      string `json:"currency"`

	Refunds []*Refund `json:"-"`
}

// Refund is always of a whole payment.
type Refund struct {
	ID            string `json:"id"`
	PaymentIntent string `json:"payment_intent"`
	Amount        int64  `json:"amount"`
	Status        string `json:"status"`
}

// Count returns how many of the session's refunds have one of some statuses.
func (s *Session) Count(statuses ...string) int {
	return lo.CountBy(s.Refunds, func(refund *Refund) bool { return slices.Contains(statuses, refund.Status) })
}

type answer struct {
	request string
	status  int
	body    []byte
}

// Stripe keeps the rules that Stripe documents for sessions, refunds and idempotency keys. Change its exported fields
// only within With.
type Stripe struct {
	URL      string
	Sessions []*Session
	// RefundStatus gives each new refund's.
	RefundStatus func() string
	// Trouble may turn a write into a 500, which its key then replays, or lose its answer after it has been done.
	Trouble func() (fails, isLost bool)
	// IsUnreachable may drop a request before anything is done.
	IsUnreachable func() bool

	t         testing.TB
	mock      string
	mu        sync.Mutex
	answers   map[string]answer
	callbacks [][]byte
}

// NewStripe starts the stand-in. If mock is the URL of a stripe-mock, every request must also pass that.
func NewStripe(t testing.TB, mock string) *Stripe {
	s := &Stripe{
		t: t, mock: mock, answers: map[string]answer{},
		RefundStatus: func() string { return "succeeded" }, Trouble: func() (bool, bool) { return false, false },
		IsUnreachable: func() bool { return false },
	}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// With runs a function while no request does.
func (s *Stripe) With(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	work()
}

func (s *Stripe) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // Its server has been killed.
	}
	s.checkShape(r, body)
	form, _ := url.ParseQuery(string(body) + "&" + r.URL.RawQuery)
	var given answer
	var isLost bool
	s.With(func() { given, isLost = s.answer(r, form) })
	if isLost {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(given.status)
	_, _ = w.Write(given.body)
}

func (s *Stripe) checkShape(r *http.Request, body []byte) {
	if s.mock == "" {
		return
	}
	request := lo.Must(http.NewRequestWithContext(context.WithoutCancel(r.Context()), r.Method, s.mock+r.URL.RequestURI(), bytes.NewReader(body)))
	request.Header = r.Header.Clone()
	if response, err := http.DefaultClient.Do(request); assert.NoError(s.t, err) {
		defer response.Body.Close()
		complaint, _ := io.ReadAll(response.Body)
		assert.Equal(s.t, http.StatusOK, response.StatusCode, "stripe-mock on %s %s: %.500s", r.Method, r.URL, complaint)
	}
}

func refusal(status int, code, message string) answer {
	return answer{status: status, body: fmt.Appendf(nil, `{"error":{"type":"invalid_request_error","code":%q,"message":%q}}`, code, message)}
}

func success(object any) answer {
	return answer{status: http.StatusOK, body: lo.Must(json.Marshal(object))}
}

func (s *Stripe) answer(r *http.Request, form url.Values) (given answer, isLost bool) {
	if s.IsUnreachable() {
		return given, true
	}
	if key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); key != StripeKey {
		return refusal(http.StatusUnauthorized, "", "Invalid API Key provided: "+key), false
	}
	if r.Method == http.MethodGet {
		return s.read(r.URL.Path, form), false
	}
	key, request := r.Header.Get("Idempotency-Key"), r.URL.Path+"?"+form.Encode()
	if earlier, used := s.answers[key]; used {
		assert.Equal(s.t, earlier.request, request, "one key was used for two requests")
		return earlier, false
	}
	fails, isLost := s.Trouble()
	if given = refusal(http.StatusInternalServerError, "", "Something went wrong."); !fails {
		given = s.write(r.URL.Path, form)
	}
	given.request = request
	s.answers[key] = given
	return given, isLost
}

func (s *Stripe) find(text string) *Session {
	found, _ := lo.Find(s.Sessions, func(session *Session) bool {
		return session.ID == text || session.URL == text || session.PaymentIntent == text
	})
	return found
}

func (s *Stripe) read(path string, form url.Values) answer {
	if path == "/v1/refunds" {
		return success(map[string]any{"object": "list", "data": s.find(form.Get("payment_intent")).Refunds})
	}
	return success(s.find(strings.TrimPrefix(path, "/v1/checkout/sessions/")))
}

func (s *Stripe) write(path string, form url.Values) answer {
	switch path {
	case "/v1/checkout/sessions":
		return s.open(form)
	case "/v1/refunds":
		session := s.find(form.Get("payment_intent"))
		if session.Count("succeeded", "pending") > 0 {
			return refusal(http.StatusBadRequest, "charge_already_refunded", "The charge has already been refunded.")
		}
		return success(s.Refund(session, s.RefundStatus()))
	}
	session := s.find(strings.TrimSuffix(strings.TrimPrefix(path, "/v1/checkout/sessions/"), "/expire"))
	if session.Status != "open" {
		return refusal(http.StatusBadRequest, "", "Only Checkout Sessions with a status in [open] can be expired.")
	}
	session.Status = "expired"
	s.announce("checkout.session.expired", session)
	return success(session)
}

func (s *Stripe) open(form url.Values) answer {
	amount, _ := strconv.ParseInt(form.Get("line_items[0][price_data][unit_amount]"), 10, 64)
	expiry, _ := strconv.ParseInt(form.Get("expires_at"), 10, 64)
	if life := time.Until(time.Unix(expiry, 0)); life < 30*time.Minute || life > 24*time.Hour {
		return refusal(http.StatusBadRequest, "", "expires_at must be from 30 minutes to 24 hours away.")
	}
	if amount < 50 || amount > 99_999_999 {
		return refusal(http.StatusBadRequest, "amount_too_small", "The amount cannot be charged.")
	}
	id := fmt.Sprintf("cs_test_%d", rand.Int64())
	session := &Session{
		ID: id, URL: s.URL + "/pay/" + id, Number: form.Get("client_reference_id"), Status: "open", PaymentStatus: "unpaid",
		Amount: amount, Currency: form.Get("line_items[0][price_data][currency]"), SuccessURL: form.Get("success_url"),
	}
	s.Sessions = append(s.Sessions, session)
	return success(session)
}
