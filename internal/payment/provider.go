package payment

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/tandian/tandian/ent"
)

// Provider takes money and gives it back. Every call is safe to repeat.
type Provider interface {
	// Name is stored with each payment.
	Name() string
	// CheckPrice refuses a price that cannot be charged, and blames the argument at path.
	CheckPrice(path string, price int) error
	// Open makes the page on which the buyer pays.
	Open(ctx context.Context, row *ent.Payment, bill Bill) (checkout, page string, err error)
	// Ask says what has become of that page. Close first ends it, unless it is too late for that.
	Ask(ctx context.Context, row *ent.Payment) (Outcome, error)
	Close(ctx context.Context, row *ent.Payment) (Outcome, error)
	// Refunds sums up what has been returned of the money. Refund asks for all the rest.
	Refunds(ctx context.Context, row *ent.Payment) (Refunds, error)
	Refund(ctx context.Context, row *ent.Payment, earlier Refunds) (Refunds, error)
	// Handler answers what comes to PathPrefix and the provider's name.
	Handler(to *Service) http.Handler
}

// ErrRefused marks a provider's own error. Asking again in the same way would only repeat it.
var ErrRefused = errors.New("the provider answered with an error")

// Bill is what a buyer is asked to pay.
type Bill struct {
	Title, Number string
	Price         int
	PayBy         time.Time
	// ReturnTo is the order's page in the app.
	ReturnTo string
}

// Outcome is what has become of a checkout. With neither Closed nor Reference, it may yet be paid.
type Outcome struct {
	Closed bool
	// Reference names the money that came. Charged is how much in the provider's units, and Amount in the site's, or 0 if
	// it is in another currency.
	Reference       string
	Charged, Amount int64
	// ReturnTo is the bill's, if the provider repeats it.
	ReturnTo string
}

// Refunds sums up those of one payment.
type Refunds struct {
	// Returned is in the provider's units.
	Returned      int64
	Count, Failed int
	Pending       bool
}
