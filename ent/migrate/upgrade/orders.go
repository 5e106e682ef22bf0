package upgrade

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

func fixOrderedTerms(ctx context.Context, tx *sql.Tx) error {
	return exec(ctx, tx, `UPDATE vouchers SET ordered = true WHERE id IN (SELECT voucher_id FROM orders WHERE status <> 'FAILED')`)
}

// refundFreeOrders ends the orders that were waiting for a refund of nothing.
func refundFreeOrders(ctx context.Context, tx *sql.Tx) error {
	return exec(ctx, tx, `
		UPDATE orders SET status = 'REFUNDED', history = history || ' REFUNDED',
			steps = CASE WHEN steps = '' THEN '{' ELSE substr(steps, 1, length(steps) - 1) || ',' END || $1
		WHERE status = 'REFUND_DUE' AND price = 0`, fmt.Sprintf(`"REFUNDED":{"at":%d}}`, time.Now().UnixMicro()))
}

// refundClosedShops leaves the work to the server, so that stock returns and buyers and webhooks are told.
func refundClosedShops(ctx context.Context, tx *sql.Tx) error {
	return exec(ctx, tx, `
		INSERT INTO events (consumer, items, occurred_at, due_at)
		SELECT 'refund closed shops', '[{"Closed":true,"ShopID":' || id || '}]', CAST($1 AS bigint), CAST($1 AS bigint)
		FROM shops WHERE closed AND id IN (SELECT shop_id FROM vouchers WHERE ordered)`, time.Now().UnixMicro())
}
