package upgrade

import (
	"context"
	"database/sql"
)

// bookSteps gives the old steps their money. The first step in which an order was paid for is its payment. One of
// unknown time is booked with the payment, or else with the order.
func bookSteps(ctx context.Context, tx *sql.Tx) error {
	return exec(ctx, tx, `
		UPDATE order_steps SET amount = paid.price, voucher_id = paid.voucher,
			kind = CASE WHEN order_steps.id = paid.step THEN 'PAID' ELSE order_steps.status END,
			booked_at = COALESCE(NULLIF(order_steps.at, 0), NULLIF(paid.paid_at, 0), paid.created_at)
		FROM (
			SELECT o.id AS purchase, o.price, o.voucher_id AS voucher, o.created_at, s.id AS step, s.at AS paid_at
			FROM orders o JOIN order_steps s ON s.id = (
				SELECT min(id) FROM order_steps WHERE order_id = o.id AND status IN ('PAID', 'REFUND_DUE'))
			WHERE o.price > 0
		) paid
		WHERE order_steps.order_id = paid.purchase AND (order_steps.id = paid.step OR order_steps.status IN ('REDEEMED', 'REFUNDED'))`)
}
