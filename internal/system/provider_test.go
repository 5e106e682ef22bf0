package system

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

// provider stands in for a payment provider. It keeps its own ledger, repeats its callbacks, and often fails a refund.
type provider struct {
	mu       sync.Mutex
	random   *rand.Rand
	payments []*payment
	// failedRefunds counts those that were refused, or made without saying so.
	failedRefunds int
}

type payment struct {
	reference, order string
	amount           int64
	// callbacks is how many more the service must acknowledge.
	callbacks int
	returned  bool
}

var errProvider = errors.New("the provider did not answer")

// charge takes a buyer's money.
func (p *provider) charge(order string, amount int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	reference := fmt.Sprint("payment ", len(p.payments))
	p.payments = append(p.payments, &payment{reference: reference, order: order, amount: amount, callbacks: 1 + p.random.IntN(3)})
}

// callBack sends a round of the callbacks that are not acknowledged, several at once and in no order.
func (p *provider) callBack(handle func(payment) error) (waiting int) {
	p.mu.Lock()
	due := lo.Filter(p.payments, func(paid *payment, _ int) bool { return paid.callbacks > 0 })
	p.random.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
	notices := lo.FromSlicePtr(due)
	p.mu.Unlock()
	testkit.InParallel(len(due), 4, func(i int) {
		if handle(notices[i]) == nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			due[i].callbacks--
		}
	})
	return len(due)
}

// refund is safe to repeat. One call in five fails, and another works but loses its answer.
func (p *provider) refund(reference string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	paid, found := lo.Find(p.payments, func(paid *payment) bool { return paid.reference == reference })
	if !found {
		return fmt.Errorf("no payment is called %q", reference)
	}
	luck := p.random.IntN(5)
	paid.returned = paid.returned || luck > 0
	if luck < 2 {
		p.failedRefunds++
		return errProvider
	}
	return nil
}

// paymentService is the operator's service, exactly as "Your own service" in docs/payments.md describes it.
type paymentService struct {
	t        *testing.T
	provider *provider
	// ask sends a request as an admin, once, to a server that may be dead.
	ask func(document string, values ...any) testkit.Answer
}

// open is step 1.
func (s *paymentService) open(order string) (price int64, opened bool) {
	found := s.ask("{order(id:?){status price}}", order).Payload()
	return found.Get("price").Int(), found.Get("status").Str == "UNPAID"
}

// handleCallback is step 2. An error means that the callback is not acknowledged.
func (s *paymentService) handleCallback(paid payment) error {
	price := s.ask("{order(id:?){price}}", paid.order).Payload().Get("price")
	if !price.Exists() {
		return errors.New("the order could not be read")
	}
	if price.Int() != paid.amount {
		return s.provider.refund(paid.reference)
	}
	switch answer := s.ask("mutation{confirmOrderPayment(id:?, reference:?){userErrors{code}}}", paid.order, paid.reference); answer.Code() {
	case "":
		return nil
	case "WRONG_STATUS", "NOT_FOUND":
		return s.provider.refund(paid.reference)
	default:
		assert.Contains(s.t, []string{testkit.NoAnswer, "UNAVAILABLE"}, answer.Code(), answer.Body)
		return errors.New(answer.Code())
	}
}

// returnWhatIsOwed is step 3. It reports whether it saw that nothing is owed.
func (s *paymentService) returnWhatIsOwed() (nothing bool) {
	for after := (*string)(nil); ; {
		answer := s.ask(`{orders(filter:{statuses:[REFUND_DUE]}, first:10, after:?){
			edges{node{id price paymentReference}} pageInfo{hasNextPage endCursor}}}`, after)
		owed := answer.Payload().Get("edges.#.node").Array()
		for _, order := range owed {
			if order.Get("price").Int() == 0 || s.provider.refund(order.Get("paymentReference").Str) == nil {
				s.ask("mutation{refundOrder(id:?){userErrors{code}}}", order.Get("id").Str)
			}
		}
		if !answer.Payload().Get("pageInfo.hasNextPage").Bool() {
			return after == nil && len(owed) == 0 && answer.Code() == ""
		}
		after = new(answer.Payload().Get("pageInfo.endCursor").Str)
	}
}
