package upgrade

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tandian/tandian/internal/platform/shortcode"
)

const orderBatch = 2000

// oldOrder is a row as releases 1 and 2 kept it.
type oldOrder struct {
	id, buyer, price, payBy  int64
	status, history, records string
	paidAt, redeemedAt       sql.NullTime
	code                     sql.NullString
}

// orderStep has a zero At if its time is unknown.
type orderStep struct {
	status string
	At, By int64
}

// moveOrderSteps gives each order its rows in order_steps, and a PAID one its code if it has none.
func moveOrderSteps(ctx context.Context, tx *sql.Tx) error {
	columns := func(o *oldOrder) []any {
		return []any{&o.id, &o.buyer, &o.price, &o.payBy, &o.status, &o.history, &o.records, &o.paidAt, &o.redeemedAt, &o.code}
	}
	for after := int64(math.MinInt64); ; {
		orders, err := collect(ctx, tx, columns, `
			SELECT id, buyer_id, price, pay_by, status, history, steps, paid_at, redeemed_at, redeem_code
			FROM orders WHERE id > $1 AND status NOT IN ('UNPAID', 'FAILED') ORDER BY id LIMIT $2`, after, orderBatch)
		if err != nil || len(orders) == 0 {
			return err
		}
		var values []string
		for _, o := range orders {
			steps, err := o.steps()
			if err != nil {
				return fmt.Errorf("the steps of order %d: %w", o.id, err)
			}
			for _, step := range steps { // A status is a word that a release wrote, so it needs no escaping.
				values = append(values, fmt.Sprintf("(%d, '%s', %d, %d)", o.id, step.status, step.At, step.By))
			}
			if o.status == "PAID" && !o.code.Valid {
				if err := exec(ctx, tx, `UPDATE orders SET redeem_code = $1 WHERE id = $2`, shortcode.New(2), o.id); err != nil {
					return err
				}
			}
			after = o.id
		}
		if err := exec(ctx, tx, `INSERT INTO order_steps (order_id, status, at, user_id) VALUES `+strings.Join(values, ", ")); err != nil {
			return err
		}
	}
}

func (o oldOrder) steps() (steps []orderStep, err error) {
	recorded := map[string]orderStep{}
	if err := json.Unmarshal([]byte(cmp.Or(o.records, "{}")), &recorded); err != nil {
		return nil, err
	}
	history := strings.Fields(o.history)
	switch history[0] {
	case "UNPAID":
		history = history[1:]
	case "REDEEMED", "REFUND_DUE", "REFUNDED": // An imported order began at its last status.
		history = slices.Insert(history, 0, "PAID")
	}
	for _, status := range history {
		step, found := recorded[status]
		switch {
		case found:
		case status == "PAID", status == "REFUND_DUE" && !slices.Contains(history, "PAID"):
			step.At = microseconds(o.paidAt)
		case status == "REDEEMED":
			step.At = microseconds(o.redeemedAt)
		case status == "EXPIRED":
			step.At = o.payBy
		}
		if isClaim := status == "PAID" && o.price == 0 && strings.HasPrefix(o.history, "PAID"); isClaim {
			step.By = o.buyer
		}
		step.status = status
		steps = append(steps, step)
	}
	return steps, nil
}

func microseconds(at sql.NullTime) int64 {
	if !at.Valid {
		return 0
	}
	return at.Time.UnixMicro()
}
