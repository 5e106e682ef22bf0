// Package payment sends buyers to pay, and keeps each order in step with what its provider has done with the money.
package payment

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

// PathPrefix begins the routes that providers and their pages use.
const PathPrefix = "/payments/"

// orderPage begins the path in the app to which a buyer comes back.
const orderPage = "/app/orders/"

// The states of a payment. Money that has come is taken by its order or, if that wants no more, is a stray. A stray
// is byHand once a person has taken over its refund.
const (
	open   = "OPEN"
	closed = "CLOSED"
	taken  = "TAKEN"
	stray  = "STRAY"
	byHand = "BY_HAND"
)

// Settings say where buyers pay. At most one of Provider and Checkout is set.
type Settings struct {
	Provider Provider
	Checkout CheckoutURL
	// PublicURL has no trailing slash, and may be empty.
	PublicURL string
}

// Service is the feature.
type Service struct {
	Settings
	db       *store.DB
	ids      *ident.Codec
	log      *slog.Logger
	orders   *order.Service
	vouchers *voucher.Service
	due      job.Signal
}

// New returns the feature.
func New(on feature.Platform, ids *ident.Codec, vouchers *voucher.Service, orders *order.Service, settings Settings) *Service {
	s := &Service{Settings: settings, db: on.DB, ids: ids, log: on.Log, orders: orders, vouchers: vouchers, due: job.NewSignal()}
	if s.Provider != nil {
		vouchers.CheckPrice = s.Provider.CheckPrice
	}
	orders.Changed.Inline(s.followOrders)
	return s
}

// Hooks ask the provider about payments, and audit them against the ledger.
func (s *Service) Hooks() feature.Hooks {
	hooks := feature.Hooks{Audit: s.audit}
	if s.Provider != nil {
		hooks.Jobs = []job.Job{{
			Name: "follow payments", Wake: s.due, Timeout: claimFor, Pass: s.followDue,
			When: fmt.Sprintf(`(SELECT min(check_at) FROM payments WHERE check_at IS NOT NULL AND provider = '%s') <= $1`, s.Provider.Name()),
		}}
	}
	return hooks
}

// TakesPayments reports whether Start has somewhere to send a buyer.
func (s *Service) TakesPayments() bool { return s.Provider != nil || s.Checkout != "" }

// Routes adds the provider's routes.
func (s *Service) Routes(routes *http.ServeMux) {
	if s.Provider != nil {
		routes.Handle(PathPrefix+s.Provider.Name(), s.Provider.Handler(s))
	}
}

// followOrders has the provider asked about an order that has ended, so that its checkout closes or its money goes back.
func (s *Service) followOrders(ctx context.Context, tx *outbox.Tx, events []order.Event) error {
	var ended []int64
	for _, e := range events {
		if e.Status == order.Refunded && e.By != 0 {
			if err := s.checkRefundByHand(ctx, tx, e.Key); err != nil {
				return err
			}
		}
		// A free order is PAID by its buyer, and has no payments.
		if e.Status != order.Redeemed && (e.Status != order.Paid || e.By != e.Buyer) {
			ended = append(ended, e.Key)
		}
	}
	if len(ended) == 0 {
		return nil
	}
	marked, err := tx.Exec(ctx, `UPDATE payments SET check_at = $2 WHERE order_id = ANY($1) AND state IN ('OPEN', 'TAKEN')`,
		ended, time.Now().UnixMicro())
	if err != nil {
		return fmt.Errorf("marking the payments of orders: %w", err)
	}
	if marked > 0 {
		tx.AfterCommit(s.due.Raise)
	}
	return nil
}

func failures(row *ent.Payment) int { return row.FailedRefunds + row.RefusedRefunds }
