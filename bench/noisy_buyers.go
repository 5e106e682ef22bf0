package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

const buyersEachSecond = 50

// steadySales holds flash sales whose buyers are all new people, each at an address of their own.
type steadySales struct {
	*tandian
	buyersSoFar int
}

// saleResult is what one sale's buyers met.
type saleResult struct {
	buyers int
	// outcomes has one for each buyer: the order's status, or the code that stopped them.
	outcomes   tally
	peakMemory uint64

	mu        sync.Mutex
	latencies []time.Duration
}

// hold has buyers arrive at a fixed pace, however slow the answers are. There is stock for nine in ten.
func (s *steadySales) hold(ctx context.Context, length time.Duration) (*saleResult, error) {
	result := &saleResult{buyers: max(int(length.Seconds()*buyersEachSecond), 2)}
	voucher, err := s.createSale(ctx, result.buyers*9/10)
	if err != nil {
		return nil, err
	}
	var buying sync.WaitGroup
	began := time.Now()
	for i := 0; i < result.buyers && ctx.Err() == nil; i++ {
		time.Sleep(time.Until(began.Add(time.Duration(i) * time.Second / buyersEachSecond)))
		s.buyersSoFar++
		number := s.buyersSoFar
		buying.Go(func() { result.outcomes.add(result.signInAndBuy(ctx, s.process.URL, number, voucher)) })
	}
	buying.Wait()

	stored, err := s.storedOrders(ctx, voucher)
	if err != nil {
		return nil, err
	}
	if stored < result.outcomes.counts["UNPAID"] {
		return nil, fmt.Errorf("%d orders are stored, and the buyers got: %s", stored, &result.outcomes)
	}
	result.peakMemory, err = s.peakMemory()
	return result, errors.Join(err, ctx.Err())
}

func (r *saleResult) signInAndBuy(ctx context.Context, url string, number int, voucher string) (outcome string) {
	buyer := visitor{url: url, address: fmt.Sprintf("10.%d.%d.%d", number>>16&255, number>>8&255, number&255)}
	timed := func(p post) (gjson.Result, string) {
		began := time.Now()
		payload, outcome := buyer.ask(ctx, p)
		latency := time.Since(began)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.latencies = append(r.latencies, latency)
		return payload, outcome
	}
	phone := fmt.Sprintf("137%08d", number)
	sent, outcome := timed(document(`mutation{sendLoginCode(phone:%q){devCode userErrors{code}}}`, phone))
	if outcome != answered {
		return outcome
	}
	login, outcome := timed(document(`mutation{login(phone:%q, code:%q){token userErrors{code}}}`, phone, sent.Get("devCode").Str))
	if outcome != answered {
		return outcome
	}
	buyer.authorization = "Bearer " + login.Get("token").Str
	bought, outcome := timed(document(`mutation{seckillVoucher(id:%q){order{status} userErrors{code}}}`, voucher))
	if outcome != answered {
		return outcome
	}
	return bought.Get("order.status").Str
}

func (r *saleResult) print(name string) {
	counts := r.outcomes.counts
	others := r.buyers - counts["UNPAID"] - counts["SOLD_OUT"] - counts["UNAVAILABLE"] - counts["PENDING"]
	if others > 0 {
		log.Printf("%s: the buyers got %s", name, &r.outcomes)
	}
	fmt.Printf("| %s | %d | %d | %d | %d | %.1f | %.1f | %d MB |\n", name, r.buyers, counts["UNAVAILABLE"], counts["PENDING"], others,
		percentile(r.latencies, 50), percentile(r.latencies, 99), r.peakMemory>>20)
}

// askHonestly has another person send a costly request each second, until noise ends.
func askHonestly(noise context.Context, t *tandian, p post, outcomes *tally) {
	var asking sync.WaitGroup
	for i := neighbourCount + 1; noise.Err() == nil; i++ {
		person := visitor{url: t.process.URL, address: "198.51.100.2", authorization: bearer(i % t.data.users)}
		asking.Go(func() {
			_, outcome := person.ask(context.WithoutCancel(noise), p)
			outcomes.add(outcome)
		})
		sleep(noise, time.Second)
	}
	asking.Wait()
}
