package voucher

import (
	"context"
	_ "embed"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/kv"
)

const (
	// patience is how long a buyer waits for the commit before hearing PENDING.
	patience = 2 * time.Second
	// maxAttempts bounds the retries after Redis proves cold or wrong.
	maxAttempts = 10
)

var (
	//go:embed admit.lua
	admitSource string
	admit       = kv.NewScript(admitSource)
	//go:embed release.lua
	releaseSource string
	release       = kv.NewScript(releaseSource)

	refusals = map[string]error{
		"early": fault.Refuse(fault.SaleNotStarted, "id", "the sale has not begun"),
		"late":  fault.Refuse(fault.SaleEnded, "id", "the sale has ended"),
		"gone":  fault.Refuse(fault.SoldOut, "id", "sold out"),
	}
	errAlreadyOrdered = fault.Refuse(fault.AlreadyOrdered, "id", "you already have an order in this sale")
)

// A sale in Redis is one hash, so that it is lost whole or not at all: its
// terms, its stock, and each buyer's ticket under the buyer's ID.
func (s *Service) saleKey(id int64) string {
	return s.redis.Key("sale:{" + strconv.FormatInt(id, 10) + "}")
}

func (s *Service) queueKey(id int64) string { return s.saleKey(id) + ":queue" }

// stub is a ticket as Redis holds it, beside its buyer and under its voucher.
func (t Ticket) stub() string {
	return strconv.FormatInt(t.Key, 10) + ":" + strconv.FormatInt(t.At, 10)
}

func parseStub(stub string, buyer, voucher int64) (Ticket, error) {
	key, at, _ := strings.Cut(stub, ":")
	t := Ticket{Buyer: buyer, Voucher: voucher}
	var badKey, badTime error
	t.Key, badKey = strconv.ParseInt(key, 10, 64)
	t.At, badTime = strconv.ParseInt(at, 10, 64)
	return t, errors.Join(badKey, badTime)
}

// Seckill tries for a flash-sale voucher. With ALREADY_ORDERED it returns the
// existing order too.
func (s *Service) Seckill(ctx context.Context, by actor.Actor, id int64) (*ent.Order, error) {
	if err := by.RequireUser(); err != nil {
		return nil, err
	}
	for range maxAttempts {
		if order, err := s.attempt(ctx, mint(by.UserID, id)); order != nil || err != nil {
			return order, err
		}
	}
	return nil, fault.Outage(errors.New("a sale's state in Redis does not hold"))
}

// attempt returns neither order nor error when it has mended Redis and should be repeated.
func (s *Service) attempt(ctx context.Context, ticket Ticket) (*ent.Order, error) {
	keys := []string{s.saleKey(ticket.Voucher), s.queueKey(ticket.Voucher)}
	reply, err := admit.Run(ctx, s.redis, keys, ticket.Buyer, ticket.stub(), ticket.At/1000, int(kv.MaxTTL.Seconds()))
	if err != nil {
		return nil, err
	}
	if verdict, refused := reply.Val().(string); refused {
		if verdict == "cold" {
			return nil, s.rebuild(ctx, ticket.Voucher)
		}
		return nil, refusals[verdict]
	}
	parts, _ := reply.StringSlice()
	price, _ := strconv.Atoi(parts[1])
	if parts[0] == "admitted" {
		return liveOrNil(s.await(ctx, queued{Ticket: ticket, entry: parts[2]}, price)), nil
	}
	held, err := parseStub(parts[2], ticket.Buyer, ticket.Voucher)
	if err != nil {
		return nil, s.redis.Delete(ctx, keys[0])
	}
	return s.repeat(ctx, held, price)
}

// repeat answers a buyer whom Redis already holds.
func (s *Service) repeat(ctx context.Context, held Ticket, price int) (*ent.Order, error) {
	order, err := s.orders.One(ctx, held.Key)
	if err != nil {
		return nil, err
	}
	if order == nil {
		order = s.await(ctx, queued{Ticket: held}, price)
	}
	if liveOrNil(order) == nil {
		s.release(ctx, held)
		return nil, nil
	}
	return order, errAlreadyOrdered
}

// await settles a ticket. If that is slow or fails, the stream still holds it.
func (s *Service) await(ctx context.Context, entry queued, price int) *ent.Order {
	call := s.settler.Submit(context.WithoutCancel(ctx), entry)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if order, err := call.Wait(ctx); err == nil {
		return order
	}
	return entry.order(Pending, price)
}

func liveOrNil(order *ent.Order) *ent.Order {
	if order == nil || !Status(order.Status).IsLive() && Status(order.Status) != Pending {
		return nil
	}
	return order
}

// release returns stock to Redis. If it cannot, tend finds the difference.
func (s *Service) release(ctx context.Context, tickets ...Ticket) {
	if len(tickets) == 0 {
		return
	}
	_ = s.redis.Run(ctx, func(pipe redis.Pipeliner) {
		for _, t := range tickets {
			release.Queue(ctx, pipe, []string{s.saleKey(t.Voucher)}, t.Buyer, t.stub())
		}
	})
}
