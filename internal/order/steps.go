package order

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/staff"
)

// Step is one status that an order has had.
type Step struct {
	Status Status
	At     time.Time
	// By is 0 for the server, if it is not known, or if the viewer may not know.
	By int64
}

// stepRecord is a step as the order's row holds it, under its status. The first step needs none, so a sale stays cheap.
type stepRecord struct {
	At int64 `json:"at"`
	By int64 `json:"by,omitempty"`
}

func recordedSteps(row *ent.Order) map[Status]stepRecord {
	records := map[Status]stepRecord{}
	_ = json.Unmarshal([]byte(row.Steps), &records) // The column is empty until recordStep writes it.
	return records
}

func recordStep(row *ent.Order, status Status, record stepRecord) {
	records := recordedSteps(row)
	records[status] = record
	text, _ := json.Marshal(records) // Numbers always marshal.
	row.Steps = string(text)
}

// Steps returns the steps of orders that the actor may see, oldest first. Only managers and admins learn who took them.
func (s *Service) Steps(ctx context.Context, by actor.Actor, rows []*ent.Order) ([][]*Step, error) {
	manages, err := s.staff.Holds(ctx, by, staff.Manager)
	if err != nil {
		return nil, err
	}
	vouchers, err := s.vouchers.Read(ctx, by, slice.Map(rows, func(row *ent.Order) int64 { return row.VoucherID }))
	if err != nil {
		return nil, err
	}
	lists := slice.Map(rows, stepsOf)
	for i, steps := range lists {
		if manages(vouchers[i].ShopID) {
			continue
		}
		for _, step := range steps {
			step.By = 0
		}
	}
	return lists, nil
}

// stepsOf leaves out the steps that release 1, or an import, stored no time for.
func stepsOf(row *ent.Order) []*Step {
	history := slice.Map(strings.Fields(row.History), func(status string) Status { return Status(status) })
	steps := []*Step{{Status: history[0], At: time.UnixMicro(row.CreatedAt), By: row.BuyerID}}
	switch first := history[0]; {
	case first == Failed:
		steps[0].By = byServer
		return steps
	case first == Pending || first == Unpaid || first == Paid && row.Price == 0:
		history = history[1:]
	default: // An imported order begins at its last status.
		steps[0].Status = Unpaid
		if first.wasPaid() && first != Paid {
			history = slices.Insert(history, 0, Paid)
		}
	}
	records := recordedSteps(row)
	for _, status := range history {
		if record, found := records[status]; found {
			steps = append(steps, &Step{Status: status, At: time.UnixMicro(record.At), By: record.By})
		} else if at := timeOfUnrecorded(row, status, history); at != nil {
			steps = append(steps, &Step{Status: status, At: *at})
		}
	}
	return steps
}

func timeOfUnrecorded(row *ent.Order, status Status, history []Status) *time.Time {
	switch {
	case status == Paid, status == RefundDue && !slices.Contains(history, Paid):
		return row.PaidAt
	case status == Redeemed:
		return row.RedeemedAt
	case status == Expired:
		return new(time.UnixMicro(row.PayBy))
	}
	return nil
}
