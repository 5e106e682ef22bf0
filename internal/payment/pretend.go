package payment

import (
	"context"
	"crypto/rand"
	_ "embed"
	"html/template"
	"net/http"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entpayment "github.com/tandian/tandian/ent/payment"
	"github.com/tandian/tandian/internal/platform/site"
)

//go:embed pretend.html
var pretendHTML string

var pretendPage = template.Must(template.New("").Parse(pretendHTML))

// Pretend is a Provider that takes no money. Its page has a button to pay and one to decline, and its refunds succeed.
type Pretend struct {
	Site                site.Site
	SiteName, PublicURL string
}

func (Pretend) Name() string                 { return "pretend" }
func (Pretend) CheckPrice(string, int) error { return nil }

func (p Pretend) Open(context.Context, *ent.Payment, Bill) (checkout, page string, err error) {
	checkout = "pretend_" + rand.Text()
	return checkout, p.PublicURL + PathPrefix + p.Name() + "?checkout=" + checkout, nil
}

func (Pretend) Ask(context.Context, *ent.Payment) (Outcome, error) { return Outcome{}, nil }
func (Pretend) Close(context.Context, *ent.Payment) (Outcome, error) {
	return Outcome{Closed: true}, nil
}

func (Pretend) Refunds(_ context.Context, row *ent.Payment) (Refunds, error) {
	return Refunds{Returned: lo.Ternary(row.Returned, row.Charged, 0)}, nil
}

func (Pretend) Refund(_ context.Context, row *ent.Payment, _ Refunds) (Refunds, error) {
	return Refunds{Returned: row.Charged}, nil
}

func (p Pretend) Handler(to *Service) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := p.serve(w, r, to); ent.IsNotFound(err) {
			http.NotFound(w, r)
		} else if err != nil {
			to.log.Warn("the page that takes no money failed", "cause", err.Error())
			http.Error(w, "The server is unavailable for now. Try again.", http.StatusServiceUnavailable)
		}
	})
}

func (p Pretend) serve(w http.ResponseWriter, r *http.Request, to *Service) error {
	ctx, checkout := r.Context(), strings.ToValidUTF8(strings.ReplaceAll(r.URL.Query().Get("checkout"), "\x00", ""), "")
	row, err := to.db.Ent().Payment.Query().Where(entpayment.Checkout(checkout), entpayment.Provider(p.Name())).WithOrder().Only(ctx)
	if err != nil {
		return err
	}
	bill, err := to.billOf(ctx, row.Edges.Order)
	if err != nil {
		return err
	}
	if r.Method == http.MethodPost && row.State == open {
		outcome := Outcome{Closed: true}
		if r.PostFormValue("answer") == "pay" {
			outcome = Outcome{Reference: checkout, Charged: int64(bill.Price), Amount: int64(bill.Price)}
		}
		if err := to.settle(ctx, row, outcome); err != nil {
			return err
		}
	}
	if r.Method == http.MethodPost || row.State != open {
		http.Redirect(w, r, bill.ReturnTo, http.StatusSeeOther)
		return nil
	}
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	w.Header().Set("Cache-Control", "no-store")
	return pretendPage.Execute(w, struct {
		Bill
		Site, Amount string
	}{bill, p.SiteName, p.Site.Major(bill.Price) + " " + p.Site.Currency})
}
