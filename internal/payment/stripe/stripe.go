// Package stripe takes payments through Stripe Checkout.
package stripe

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/samber/lo"
	api "github.com/stripe/stripe-go/v85"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/payment"
	"github.com/tandian/tandian/internal/platform/site"
)

// callTimeout leaves a buyer's request the time to say that Stripe did not answer.
const callTimeout = 4 * time.Second

// Settings name an account. APIURL may be empty.
type Settings struct{ Key, WebhookSecret, APIURL string }

// Provider is a payment.Provider.
type Provider struct {
	settings Settings
	site     site.Site
	client   *api.Client
	log      *slog.Logger
}

// New makes no request.
func New(settings Settings, site site.Site, log *slog.Logger) *Provider {
	backends := api.NewBackendsWithConfig(&api.BackendConfig{
		URL: lo.EmptyableToPtr(settings.APIURL), HTTPClient: &http.Client{Timeout: callTimeout}, EnableTelemetry: new(false),
		LeveledLogger: &api.LeveledLogger{Level: api.LevelNull}, MaxNetworkRetries: new(int64(1)),
	})
	return &Provider{settings: settings, site: site, client: api.NewClient(settings.Key, api.WithBackends(backends)), log: log}
}

func (p *Provider) Name() string { return "stripe" }

// keyOf returns an idempotency key that no other site has, nor this one after a backup is restored.
func (p *Provider) keyOf(row *ent.Payment, purpose string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %d %d %s", row.OrderID, row.ID, row.CreatedAt, purpose)))
}

// Open sends the same request at each attempt, as Stripe requires of one key.
func (p *Provider) Open(ctx context.Context, row *ent.Payment, bill payment.Bill) (checkout, page string, err error) {
	// Stripe wants from 30 minutes to 24 hours, by its own clock.
	const shortest, longest = 35 * time.Minute, 23 * time.Hour
	created := time.UnixMicro(row.CreatedAt)
	amount, _ := p.units(bill.Price)
	params := &api.CheckoutSessionCreateParams{
		Mode: new("payment"), ClientReferenceID: &bill.Number, SuccessURL: &bill.ReturnTo, CancelURL: &bill.ReturnTo,
		ExpiresAt:         new(created.Add(min(max(bill.PayBy.Sub(created), shortest), longest)).Unix()),
		AdaptivePricing:   &api.CheckoutSessionCreateAdaptivePricingParams{Enabled: new(false)},
		PaymentIntentData: &api.CheckoutSessionCreatePaymentIntentDataParams{Description: &bill.Number},
		LineItems: []*api.CheckoutSessionCreateLineItemParams{{
			Quantity: new(int64(1)),
			PriceData: &api.CheckoutSessionCreateLineItemPriceDataParams{
				Currency: new(strings.ToLower(p.site.Currency)), UnitAmount: &amount,
				ProductData: &api.CheckoutSessionCreateLineItemPriceDataProductDataParams{Name: &bill.Title},
			},
		}},
	}
	params.SetIdempotencyKey(p.keyOf(row, "checkout"))
	session, err := p.client.V1CheckoutSessions.Create(ctx, params)
	if err != nil {
		return "", "", p.failure("opening a checkout", err)
	}
	return session.ID, session.URL, nil
}

func (p *Provider) Ask(ctx context.Context, row *ent.Payment) (payment.Outcome, error) {
	params := &api.CheckoutSessionRetrieveParams{Expand: []*string{new("payment_intent")}}
	session, err := p.client.V1CheckoutSessions.Retrieve(ctx, row.Checkout, params)
	if err != nil {
		return payment.Outcome{}, p.failure("asking about a checkout", err)
	}
	return p.outcomeOf(session), nil
}

func (p *Provider) Close(ctx context.Context, row *ent.Payment) (payment.Outcome, error) {
	session, err := p.client.V1CheckoutSessions.Expire(ctx, row.Checkout, nil)
	if err == nil {
		return p.outcomeOf(session), nil
	}
	// Only an open session can be expired.
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.HTTPStatusCode == http.StatusBadRequest {
		return p.Ask(ctx, row)
	}
	return payment.Outcome{}, p.failure("closing a checkout", err)
}

// outcomeOf knows that a session can be complete and not yet paid, while a bank works on it.
func (p *Provider) outcomeOf(session *api.CheckoutSession) payment.Outcome {
	intent := lo.FromPtr(session.PaymentIntent)
	if session.PaymentStatus == api.CheckoutSessionPaymentStatusPaid {
		return payment.Outcome{Reference: intent.ID, Charged: session.AmountTotal, Amount: p.stored(session.AmountTotal, session.Currency)}
	}
	bankRefused := session.Status == api.CheckoutSessionStatusComplete &&
		(intent.Status == api.PaymentIntentStatusRequiresPaymentMethod || intent.Status == api.PaymentIntentStatusCanceled)
	return payment.Outcome{Closed: bankRefused || session.Status == api.CheckoutSessionStatusExpired}
}

func (p *Provider) Refunds(ctx context.Context, row *ent.Payment) (all payment.Refunds, err error) {
	params := &api.RefundListParams{PaymentIntent: &row.Reference, ListParams: api.ListParams{Limit: new(int64(100))}}
	for refund, err := range p.client.V1Refunds.List(ctx, params).All(ctx) {
		if err != nil {
			return all, p.failure("listing refunds", err)
		}
		all = with(all, refund)
	}
	return all, nil
}

// Refund names no amount, so Stripe itself refuses to return a payment twice. A key replays even a failure, so each
// attempt after one has a new key.
func (p *Provider) Refund(ctx context.Context, row *ent.Payment, earlier payment.Refunds) (payment.Refunds, error) {
	params := &api.RefundCreateParams{PaymentIntent: &row.Reference}
	params.SetIdempotencyKey(p.keyOf(row, fmt.Sprint("refund ", earlier.Count, row.RefusedRefunds)))
	refund, err := p.client.V1Refunds.Create(ctx, params)
	if err != nil {
		return earlier, p.failure("asking for a refund", err)
	}
	return with(earlier, refund), nil
}

func with(all payment.Refunds, refund *api.Refund) payment.Refunds {
	all.Count++
	switch refund.Status {
	case api.RefundStatusSucceeded:
		all.Returned += refund.Amount
	case api.RefundStatusFailed, api.RefundStatusCanceled:
		all.Failed++
	default:
		all.Pending = true
	}
	return all
}

// keyInText matches the part of a key that Stripe quotes when it refuses one.
var keyInText = regexp.MustCompile(`\b[sr]k_\S+`)

func (p *Provider) failure(doing string, err error) error {
	refusal, ok := errors.AsType[*api.Error](err)
	if !ok {
		return fmt.Errorf("%s at Stripe: %w", doing, err)
	}
	message := keyInText.ReplaceAllString(strings.ReplaceAll(refusal.Msg, p.settings.Key, "KEY"), "KEY")
	err = fmt.Errorf("%s at Stripe: %d %s: %s", doing, refusal.HTTPStatusCode, refusal.Code, message)
	if isBusy := refusal.HTTPStatusCode == http.StatusConflict || refusal.HTTPStatusCode == http.StatusTooManyRequests; isBusy {
		return err
	}
	return fmt.Errorf("%w: %w", payment.ErrRefused, err)
}
