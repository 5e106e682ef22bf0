package model

import (
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/payment"
	"github.com/tandian/tandian/internal/platform/slice"
)

// LedgerEntry is one movement of money.
type LedgerEntry struct {
	Sibling[LedgerEntry]
	At        time.Time
	Kind      order.Kind
	Amount    int
	Order     *Order
	Reference *string
	UserID    int64
}

// LedgerEntries makes a family, and another of their orders.
func LedgerEntries(entries ...*order.Entry) []*LedgerEntry {
	family := wrap(entries, func(e *order.Entry) LedgerEntry {
		return LedgerEntry{At: e.At, Kind: e.Kind, Amount: e.Amount, Reference: e.Reference, UserID: e.By}
	})
	for i, ordered := range Orders(slice.Map(entries, func(e *order.Entry) *ent.Order { return e.Order })...) {
		family[i].Order = ordered
	}
	return family
}

// ShopSales is the money that moved at one shop.
type ShopSales struct {
	*order.ShopSales
	Sibling[ShopSales]
}

// SalesOfShops makes a family.
func SalesOfShops(rows ...*order.ShopSales) []*ShopSales {
	return wrap(rows, func(row *order.ShopSales) ShopSales { return ShopSales{ShopSales: row} })
}

// FailedRefund is a payment that is still owed.
type FailedRefund struct {
	*payment.Failure
	Sibling[FailedRefund]
}

// FailedRefunds makes a family.
func FailedRefunds(rows ...*payment.Failure) []*FailedRefund {
	return wrap(rows, func(row *payment.Failure) FailedRefund { return FailedRefund{Failure: row} })
}
