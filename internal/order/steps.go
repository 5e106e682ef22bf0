package order

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorderstep "github.com/tandian/tandian/ent/orderstep"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

// Step is one status that an order has had.
type Step struct {
	Status Status
	At     time.Time
	// By is 0 for the server, if it is not known, or if the viewer may not know.
	By int64
	// Reason is nil unless one was given, and the viewer may know who took the step.
	Reason *string
}

// History is an order's past.
type History struct {
	// Steps are oldest first, and leave out those whose time is unknown.
	Steps              []*Step
	PaidAt, RedeemedAt *time.Time
}

func insertSteps(ctx context.Context, tx *outbox.Tx, steps []*ent.OrderStep) error {
	for chunk := range slices.Chunk(steps, 1000) {
		err := tx.Ent().OrderStep.MapCreateBulk(chunk, func(row *ent.OrderStepCreate, i int) {
			step := chunk[i]
			row.SetOrderID(step.OrderID).SetStatus(step.Status).SetAt(step.At).SetUserID(step.UserID).SetNillableReason(step.Reason).
				SetKind(step.Kind).SetAmount(step.Amount).SetBookedAt(step.BookedAt).SetVoucherID(step.VoucherID).
				SetNillableStrayReference(step.StrayReference)
		}).Exec(ctx)
		if err != nil {
			return fmt.Errorf("recording the steps of orders: %w", err)
		}
	}
	return nil
}

func (s *Service) loadSteps(ctx context.Context, orderIDs []int64) (map[int64][]*ent.OrderStep, error) {
	rows, err := s.db.Ent().OrderStep.Query().Where(store.In(entorderstep.FieldOrderID, orderIDs), entorderstep.StatusNEQ("")).
		Order(entorderstep.ByID()).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading the steps of orders: %w", err)
	}
	return lo.GroupBy(rows, func(row *ent.OrderStep) int64 { return row.OrderID }), nil
}

// Histories returns the pasts of orders that the actor may see. Only those who manage the shop learn who took a step.
func (s *Service) Histories(ctx context.Context, by actor.Actor, rows []*ent.Order) ([]History, error) {
	manages, err := s.staff.Holds(ctx, by, staff.Manager, actor.ReadOrders)
	if err != nil {
		return nil, err
	}
	vouchers, err := s.vouchers.Read(ctx, by, slice.Map(rows, func(row *ent.Order) int64 { return row.VoucherID }))
	if err != nil {
		return nil, err
	}
	stored, err := scope.Once(ctx, s.steps, slice.Map(rows, orderID), s.steps.Load)
	if err != nil {
		return nil, err
	}
	histories := make([]History, len(rows))
	for i, row := range rows {
		histories[i] = historyOf(row, stored[i])
		for _, step := range histories[i].Steps {
			if !manages(vouchers[i].ShopID) {
				step.By, step.Reason = 0, nil
			}
		}
	}
	return histories, nil
}

// historyOf begins with the placing, which the order's own row records.
func historyOf(row *ent.Order, stored []*ent.OrderStep) History {
	placed := &Step{Status: Unpaid, At: time.UnixMicro(row.CreatedAt), By: row.BuyerID}
	switch StatusOf(row) {
	case Pending:
		placed.Status = Pending
	case Failed:
		placed.Status, placed.By = Failed, byServer
	}
	history := History{Steps: []*Step{placed}}
	// The steps were read after the row, and may have gone further.
	_, reached, _ := lo.FindLastIndexOf(stored, func(step *ent.OrderStep) bool { return step.Status == row.Status })
	from := Unpaid
	for i, step := range stored[:reached+1] {
		status, at := Status(step.Status), time.UnixMicro(step.At)
		if isClaim := i == 0 && status == Paid && row.Price == 0 && step.UserID == row.BuyerID; isClaim {
			placed.Status = Paid
		} else if step.At != 0 {
			history.Steps = append(history.Steps, &Step{Status: status, At: at, By: step.UserID, Reason: step.Reason})
		}
		if step.At != 0 && status.WasPaid() && !from.WasPaid() {
			history.PaidAt = &at
		}
		if step.At != 0 && status == Redeemed {
			history.RedeemedAt = &at
		}
		if from == Redeemed {
			history.RedeemedAt = nil
		}
		from = status
	}
	return history
}
