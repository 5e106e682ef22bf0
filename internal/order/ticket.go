package order

import (
	"math/rand/v2"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
)

// pendingLife is how long a ticket may still become an order. It leaves room within the minute that the API promises.
const pendingLife = 45 * time.Second

// Ticket names an order, also before it has a row. The API's order ID is a signed ticket, so a buyer's place in the
// queue outlives Redis.
type Ticket struct {
	// Key becomes the row's ID, so a ticket can be stored only once.
	Key, Buyer, Voucher int64
	// At is when it was issued, in microseconds.
	At int64
}

// NewTicket names an order that is yet to be placed.
func NewTicket(buyer, voucher int64) Ticket {
	return Ticket{Key: rand.Int64() | 1, Buyer: buyer, Voucher: voucher, At: time.Now().UnixMicro()}
}

// TicketOf names an order.
func TicketOf(row *ent.Order) Ticket {
	return Ticket{row.ID, row.BuyerID, row.VoucherID, row.CreatedAt}
}

// ID is the order's ID in the API.
func (t Ticket) ID(ids *ident.Codec) string {
	return ids.Sign(ident.Order, t.Key, t.Buyer, t.Voucher, t.At)
}

// ParseTicket returns the zero Ticket, which names no order, for a false ID.
func ParseTicket(ids *ident.Codec, id string) Ticket {
	if n := ids.Verify(ident.Order, id); len(n) == 4 {
		return Ticket{n[0], n[1], n[2], n[3]}
	}
	return Ticket{}
}

// IsOverdue reports whether it is too late for the ticket to become an order.
func (t Ticket) IsOverdue() bool { return time.Since(time.UnixMicro(t.At)) > pendingLife }

func (t Ticket) isVisibleTo(by actor.Actor) bool {
	return t.Key != 0 && (by.UserID == t.Buyer || by.Can(actor.ReadOrders))
}

// Row returns the ticket as an order of a flash sale that is not stored yet.
func (t Ticket) Row(status Status, price int) *ent.Order {
	return &ent.Order{ID: t.Key, BuyerID: t.Buyer, VoucherID: t.Voucher, CreatedAt: t.At, Flash: true, Status: string(status), Price: price}
}
