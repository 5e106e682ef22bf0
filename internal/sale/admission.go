package sale

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/kv"
)

const (
	// pendingAfter is how long a buyer waits for the commit before hearing PENDING.
	pendingAfter = 2 * time.Second
	// maxAttempts bounds the retries after Redis proves empty or wrong.
	maxAttempts = 10
)

var (
	admit   = kv.NewScript(scripts, "admit.lua")
	release = kv.NewScript(scripts, "release.lua")

	// refusals maps the answers of admit.lua to what the buyer is told.
	refusals = map[string]error{
		"early": fault.Refuse(fault.SaleNotStarted, "id", "the sale has not begun"),
		"late":  fault.Refuse(fault.SaleEnded, "id", "the sale has ended"),
		"gone":  fault.Refuse(fault.SoldOut, "id", "sold out"),
	}
	errAlreadyOrdered = fault.Refuse(fault.AlreadyOrdered, "id", "you already have an order in this sale")
)

// saleKey is one hash, so that a sale is lost whole or not at all: its terms, its stock, and each buyer's ticket under
// the buyer's ID.
func (s *Service) saleKey(id int64) string {
	return s.redis.Key("sale:{" + strconv.FormatInt(id, 10) + "}")
}

// queueKey is a stream of the tickets that were admitted and may not be stored yet.
func (s *Service) queueKey(id int64) string { return s.saleKey(id) + ":queue" }

// Seckill tries for a flash-sale voucher. With ALREADY_ORDERED it returns the existing order too.
func (s *Service) Seckill(ctx context.Context, by actor.Actor, id int64) (*ent.Order, error) {
	if err := by.RequireActive(); err != nil {
		return nil, err
	}
	for range maxAttempts {
		if row, err := s.seekAdmission(ctx, order.NewTicket(by.UserID, id)); row != nil || err != nil {
			return row, err
		}
	}
	return nil, fault.Outage(errors.New("a sale's copy in Redis keeps being lost or wrong"))
}

// seekAdmission returns neither order nor error when it has mended Redis and should be repeated.
func (s *Service) seekAdmission(ctx context.Context, ticket order.Ticket) (*ent.Order, error) {
	keys := []string{s.saleKey(ticket.Voucher), s.queueKey(ticket.Voucher)}
	reply, err := admit.Run(ctx, s.redis, keys, ticket.Buyer, redisValue(ticket), ticket.At/1000, int(kv.MaxTTL.Seconds()))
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
		return liveOrNil(s.awaitSettling(ctx, queued{Ticket: ticket, entry: parts[2]}, price)), nil
	}
	held, err := parseRedisValue(parts[2], ticket.Buyer, ticket.Voucher)
	if err != nil {
		return nil, s.redis.Delete(ctx, keys[0])
	}
	return s.answerHolder(ctx, held, price)
}

// answerHolder answers a buyer who already has a ticket in Redis. If its order is no longer live, they may try again.
func (s *Service) answerHolder(ctx context.Context, held order.Ticket, price int) (*ent.Order, error) {
	row, err := s.orders.Stored(ctx, held)
	if err != nil {
		return nil, err
	}
	if row == nil {
		row = s.awaitSettling(ctx, queued{Ticket: held}, price)
	}
	isLive, isEarlierAccounts := liveOrNil(row) != nil, row != nil && row.BuyerID != held.Buyer
	switch {
	case isEarlierAccounts && isLive:
		return nil, errAlreadyOrdered // The order is not this account's to see.
	case isEarlierAccounts:
		return nil, s.redis.Delete(ctx, s.saleKey(held.Voucher)) // A release might return its stock a second time.
	case !isLive:
		s.release(ctx, held)
		return nil, nil
	}
	return row, errAlreadyOrdered
}

// awaitSettling stores a ticket. If that is slow or fails the order is PENDING, and repairSales finds it in the stream.
func (s *Service) awaitSettling(ctx context.Context, entry queued, price int) *ent.Order {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pendingAfter)
	defer cancel()
	row, err := s.settler.Do(ctx, entry.Voucher, entry)
	if err != nil {
		return entry.Row(order.Pending, price)
	}
	return row
}

func liveOrNil(row *ent.Order) *ent.Order {
	if row != nil && (order.StatusOf(row).IsLive() || order.StatusOf(row) == order.Pending) {
		return row
	}
	return nil
}

// release returns stock to Redis. If it cannot, repairSales finds the difference.
func (s *Service) release(ctx context.Context, tickets ...order.Ticket) {
	_ = kv.Run(ctx, s.redis, func(pipe redis.Pipeliner) {
		for _, t := range tickets {
			release.Queue(ctx, pipe, []string{s.saleKey(t.Voucher)}, t.Buyer, redisValue(t))
		}
	})
}

// redisValue is a ticket as Redis holds it. Its buyer and its voucher are in the field and the key.
func redisValue(t order.Ticket) string {
	return strconv.FormatInt(t.Key, 10) + ":" + strconv.FormatInt(t.At, 10)
}

func parseRedisValue(value string, buyer, voucher int64) (order.Ticket, error) {
	t := order.Ticket{Buyer: buyer, Voucher: voucher}
	_, err := fmt.Sscanf(value, "%d:%d", &t.Key, &t.At)
	return t, err
}
