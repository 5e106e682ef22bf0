package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/tandian/tandian/internal/platform/ident"
)

const neighbourCount = 10

// nuisance is one costly request, which each neighbour repeats on a connection of its own.
type nuisance struct {
	name string
	post post
	// signedIn spends the allowance of the neighbour's account, and not that of its address.
	signedIn bool
	// unread leaves each answer waiting in the server.
	unread bool
	// extra is how many more connections each neighbour sends it on.
	extra    int
	outcomes tally
}

// repeat sends the request again as soon as it is answered or, after a refusal, as soon as the server allows.
func (n *nuisance) repeat(ctx context.Context, url string, neighbour int) {
	from := visitor{url: url, address: fmt.Sprint("192.0.2.", 1+neighbour)}
	if n.signedIn {
		from.authorization = bearer(neighbour)
	}
	for {
		outcome, wait := n.sendOnce(ctx, from)
		if ctx.Err() != nil {
			return
		}
		n.outcomes.add(outcome)
		sleep(ctx, wait)
	}
}

func (n *nuisance) sendOnce(ctx context.Context, from visitor) (outcome string, wait time.Duration) {
	const afterRefusal, unreadFor = 100 * time.Millisecond, 5 * time.Second
	response, err := from.send(ctx, n.post)
	if err != nil {
		return noAnswer, afterRefusal
	}
	defer response.Body.Close()

	// A refusal is short. Nothing else is parsed or unzipped, since that would take the server's share of the CPU.
	const longestRefusal = 16 << 10
	start, err := io.ReadAll(io.LimitReader(response.Body, longestRefusal))
	switch {
	case err != nil:
		return noAnswer, afterRefusal
	case len(start) < longestRefusal && response.Header.Get("Content-Encoding") == "":
		if outcome = outcomeOf(response, start); outcome == answered {
			return answered, 0
		}
		return outcome, max(retryAfter(response), afterRefusal)
	case n.unread:
		sleep(ctx, unreadFor)
		return answered, 0
	}
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return noAnswer, afterRefusal
	}
	return answered, 0
}

func retryAfter(response *http.Response) time.Duration {
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // It is 0 if the server names no time.
	return time.Duration(seconds) * time.Second
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// loadHistories gives each neighbour 50,000 unread notifications, and returns a sale of one voucher that everyone watches.
func loadHistories(ctx context.Context, t *tandian, scale float64) (sale string, err error) {
	if sale, err = t.createSale(ctx, 1); err != nil {
		return "", err
	}
	_, err = t.stores.DB.Write(ctx, `
		WITH clocks AS (INSERT INTO notification_clocks SELECT u, $2::bigint, 0 FROM generate_series(1, $1::int) u),
			watches AS (INSERT INTO sale_watches (voucher_id, user_id, watched_at) SELECT $3::bigint, id, 0 FROM users)
		INSERT INTO notifications (user_id, kind, cause, blog_id, happened_at)
		SELECT u, 'LIKED', 'likes ' || n, 1, $4::bigint + n FROM generate_series(1, $1::int) u, generate_series(1, $5::int) n`,
		neighbourCount, time.Now().UnixMicro(), t.stores.IDs.Decode(ident.Voucher, sale), time.Now().Add(-time.Hour).UnixMicro(), int(50_000*min(scale, 1)))
	return sale, err
}

// takeAndCancel makes a sale's last voucher come back again and again.
func takeAndCancel(ctx context.Context, t *tandian, sale string, outcomes *tally) {
	pest := visitor{url: t.process.URL, address: "192.0.2.99", authorization: bearer(neighbourCount)}
	for ; ctx.Err() == nil; sleep(ctx, 100*time.Millisecond) {
		won, outcome := pest.ask(ctx, document(`mutation{seckillVoucher(id:%q){order{id} userErrors{code}}}`, sale))
		if id := won.Get("order.id").Str; id != "" {
			_, outcome = pest.ask(ctx, document(`mutation{cancelOrder(id:%q){userErrors{code}}}`, id))
		}
		outcomes.add(outcome)
	}
}
