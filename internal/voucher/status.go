package voucher

// Status is the API's OrderStatus.
type Status string

// Pending alone is never stored.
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

// step is something that happens to an order: from each status that allows it,
// to the next. These are all of them; docs/orders.md draws them.
type step struct {
	// done completes "cannot be …".
	done string
	next map[Status]Status
}

var (
	paying     = step{"paid", map[Status]Status{Unpaid: Paid, Cancelled: RefundDue, Expired: RefundDue}}
	cancelling = step{"cancelled", map[Status]Status{Unpaid: Cancelled}}
	expiring   = step{"expired", map[Status]Status{Unpaid: Expired}}
	redeeming  = step{"redeemed", map[Status]Status{Paid: Redeemed}}
	refunding  = step{"refunded", map[Status]Status{Paid: Refunded, RefundDue: Refunded}}
)

// holdsStock is the condition of the unique index on a sale's orders.
const holdsStock = `flash AND status IN ('UNPAID', 'PAID', 'REDEEMED')`

// IsLive reports whether an order in this status holds its stock.
func (s Status) IsLive() bool { return s == Unpaid || s.IsSold() }

// IsSold reports whether an order in this status counts as a sale of its shop.
func (s Status) IsSold() bool { return s == Paid || s == Redeemed }
