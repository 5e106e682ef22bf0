package order

import "github.com/tandian/tandian/ent"

// Status is the API's OrderStatus.
type Status string

// Every status but Pending is stored. A Pending order is a ticket that has no row yet.
const (
	Pending   Status = "PENDING"
	Failed    Status = "FAILED"
	Unpaid    Status = "UNPAID"
	Paid      Status = "PAID"
	Redeemed  Status = "REDEEMED"
	Cancelled Status = "CANCELLED"
	Expired   Status = "EXPIRED"
	RefundDue Status = "REFUND_DUE"
	Refunded  Status = "REFUNDED"
)

// placedStatuses are those of tickets that became orders.
var placedStatuses = []Status{Unpaid, Paid, Redeemed, Cancelled, Expired, RefundDue, Refunded}

// transition is something that happens to an order: from each status that allows it, to the next. These are all of
// them, and docs/orders.md draws them.
type transition struct {
	// done completes "cannot be …".
	done string
	next map[Status]Status
}

var (
	paying     = transition{"paid", map[Status]Status{Unpaid: Paid, Cancelled: RefundDue, Expired: RefundDue}}
	cancelling = transition{"cancelled", map[Status]Status{Unpaid: Cancelled}}
	expiring   = transition{"expired", map[Status]Status{Unpaid: Expired}}
	redeeming  = transition{"redeemed", map[Status]Status{Paid: Redeemed}}
	undoing    = transition{"made unused again", map[Status]Status{Redeemed: Paid}}
	returning  = transition{"given back", map[Status]Status{Paid: RefundDue}}
	refunding  = transition{"refunded", map[Status]Status{Paid: Refunded, RefundDue: Refunded}}
	owingAgain = transition{"owed again", map[Status]Status{Refunded: RefundDue}}
)

// HoldsStock is the condition of a partial index, which a database uses only if a query spells it out.
const HoldsStock = `flash AND status IN ('UNPAID', 'PAID', 'REDEEMED')`

// IsLive reports whether an order in this status holds its stock.
func (s Status) IsLive() bool { return s == Unpaid || s.IsSold() }

// IsSold reports whether an order in this status counts as a sale of its shop.
func (s Status) IsSold() bool { return s == Paid || s == Redeemed }

// WasPaid reports whether money has come in for an order in this status.
func (s Status) WasPaid() bool { return s.IsSold() || s == RefundDue || s == Refunded }

// StatusOf returns the status that an order has now.
func StatusOf(row *ent.Order) Status { return Status(row.Status) }
