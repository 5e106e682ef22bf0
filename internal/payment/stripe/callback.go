package stripe

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	api "github.com/stripe/stripe-go/v85"
	"golang.org/x/time/rate"

	"github.com/tandian/tandian/internal/payment"
)

const (
	maxCallback     = 512 << 10
	callbackTimeout = 8 * time.Second
)

// event is the few fields that every version of Stripe's API sends alike, so that the endpoint may have any version.
type event struct {
	Type api.EventType
	Data struct {
		Object struct {
			ID            string
			Status        api.CheckoutSessionStatus
			PaymentStatus api.CheckoutSessionPaymentStatus `json:"payment_status"`
			PaymentIntent *api.PaymentIntent               `json:"payment_intent"`
			AmountTotal   int64                            `json:"amount_total"`
			Currency      api.Currency
			SuccessURL    string `json:"success_url"`
		}
	}
}

// Handler takes Stripe's callbacks. Stripe repeats one until it is answered with 200.
func (p *Provider) Handler(to *payment.Service) http.Handler {
	warning := &rate.Sometimes{Interval: time.Minute}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCallback))
		if err != nil {
			http.Error(w, "the body is too large, or was cut off", http.StatusRequestEntityTooLarge)
			return
		}
		if err := api.ValidatePayload(body, r.Header.Get("Stripe-Signature"), p.settings.WebhookSecret); err != nil {
			warning.Do(func() { p.log.Warn("a callback was not signed with --stripe-webhook-secret", "cause", err.Error()) })
			http.Error(w, "the signature is wrong or old", http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), callbackTimeout)
		defer cancel()
		if err := p.hear(ctx, to, body); err != nil {
			p.log.Warn("a callback from Stripe could not be stored, and will come again", "cause", err.Error())
			http.Error(w, "try again", http.StatusServiceUnavailable)
		}
	})
}

func (p *Provider) hear(ctx context.Context, to *payment.Service, body []byte) error {
	var e event
	if err := json.Unmarshal(body, &e); err != nil {
		return fmt.Errorf("reading the event: %w", err)
	}
	object := e.Data.Object
	switch kind := string(e.Type); {
	case strings.HasPrefix(kind, "checkout.session."):
		outcome := p.outcomeOf(&api.CheckoutSession{
			Status: object.Status, PaymentStatus: object.PaymentStatus, PaymentIntent: object.PaymentIntent,
			AmountTotal: object.AmountTotal, Currency: object.Currency,
		})
		outcome.Closed = outcome.Closed || e.Type == api.EventTypeCheckoutSessionAsyncPaymentFailed
		outcome.ReturnTo = object.SuccessURL
		return to.Hear(ctx, object.ID, outcome)
	case strings.Contains(kind, "refund") && object.PaymentIntent != nil:
		return to.HearOfRefund(ctx, object.PaymentIntent.ID)
	}
	return nil
}
