package standin

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/samber/lo"
	"github.com/stripe/stripe-go/v85"
)

// Pay is a buyer on a session's page. change, if given, alters the session before anyone hears of it. It returns nil if
// the page has closed.
func (s *Stripe) Pay(page string, change func(*Session)) (session *Session) {
	s.With(func() {
		if session = s.find(page); session.Status != "open" {
			session = nil
			return
		}
		session.Status, session.PaymentStatus, session.PaymentIntent = "complete", "paid", "pi_"+session.ID
		if change != nil {
			change(session)
		}
		s.announce("checkout.session.completed", session)
	})
	return session
}

// ByBank is a change for Pay, after which the money comes only with Clear.
func ByBank(session *Session) { session.PaymentStatus = "unpaid" }

// Clear brings that money.
func (s *Stripe) Clear(session *Session) {
	s.With(func() {
		session.PaymentStatus = "paid"
		s.announce("checkout.session.async_payment_succeeded", session)
	})
}

// Refund adds a refund, as the API or the dashboard does. Call it within With.
func (s *Stripe) Refund(session *Session, status string) *Refund {
	refund := &Refund{ID: fmt.Sprintf("re_%d", rand.Int64()), PaymentIntent: session.PaymentIntent, Amount: session.Amount, Status: status}
	session.Refunds = append(session.Refunds, refund)
	s.announce("refund.created", refund)
	return refund
}

// Turn gives a refund another status. Call it within With.
func (s *Stripe) Turn(refund *Refund, status string) {
	refund.Status = status
	s.announce(lo.Ternary(status == "failed", "refund.failed", "refund.updated"), refund)
}

// announce queues a callback, in an older version of the API than the SDK's.
func (s *Stripe) announce(kind string, object any) {
	event := map[string]any{"object": "event", "api_version": "2023-10-16", "type": kind, "data": map[string]any{"object": object}}
	s.callbacks = append(s.callbacks, lo.Must(json.Marshal(event)))
}

// TakeCallbacks empties the queue of callbacks.
func (s *Stripe) TakeCallbacks() (bodies [][]byte) {
	s.With(func() { bodies, s.callbacks = s.callbacks, nil })
	return bodies
}

// Requeue puts a callback back, to be late or to be repeated.
func (s *Stripe) Requeue(body []byte) { s.With(func() { s.callbacks = append(s.callbacks, body) }) }

// CallBack signs a callback and posts it to a server. It returns the status, or 0 for no answer.
func CallBack(ctx context.Context, server string, body []byte, secret string, signedAt time.Time) int {
	request := lo.Must(http.NewRequestWithContext(ctx, http.MethodPost, server+"/payments/stripe", bytes.NewReader(body)))
	request.Header.Set("Stripe-Signature", fmt.Sprintf("t=%d,v1=%x", signedAt.Unix(), stripe.ComputeSignature(signedAt, body, secret)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}
