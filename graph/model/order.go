package model

import (
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/voucher"
)

// Voucher is an offer of a shop.
type Voucher struct {
	*ent.Voucher
	Sibling[Voucher]
}

// Vouchers makes a family.
func Vouchers(rows ...*ent.Voucher) []*Voucher {
	return wrap(rows, func(row *ent.Voucher) Voucher { return Voucher{Voucher: row} })
}

func (v *Voucher) MostPerUser() *int { return voucher.LimitPerUser(v.Voucher) }

// Order is a purchase. gqlgen.yml gives resolvers to the columns that not every viewer may see.
type Order struct {
	*ent.Order
	Sibling[Order]
}

// Orders makes a family.
func Orders(rows ...*ent.Order) []*Order {
	return wrap(rows, func(row *ent.Order) Order { return Order{Order: row} })
}

func (o *Order) Number() string       { return order.Number(o.Order) }
func (o *Order) Status() OrderStatus  { return OrderStatus(o.Order.Status) }
func (o *Order) CreatedAt() time.Time { return time.UnixMicro(o.Order.CreatedAt) }

func (o *Order) PayBy() *time.Time {
	if order.Status(o.Order.Status) != order.Unpaid {
		return nil
	}
	return new(time.UnixMicro(o.Order.PayBy))
}

// OrderStep is one status that an order has had.
type OrderStep struct {
	Sibling[OrderStep]
	Status OrderStatus
	At     time.Time
	UserID int64
	Reason *string
}

// OrderSteps makes a family.
func OrderSteps(steps ...*order.Step) []*OrderStep {
	return wrap(steps, func(step *order.Step) OrderStep {
		return OrderStep{Status: OrderStatus(step.Status), At: step.At, UserID: step.By, Reason: step.Reason}
	})
}

// StaffMember is a person's role at a shop.
type StaffMember struct {
	*ent.StaffMember
	Sibling[StaffMember]
}

// StaffMembers makes a family.
func StaffMembers(rows ...*ent.StaffMember) []*StaffMember {
	return wrap(rows, func(row *ent.StaffMember) StaffMember { return StaffMember{StaffMember: row} })
}

func (m *StaffMember) Role() StaffRole { return StaffRole(m.StaffMember.Role) }
