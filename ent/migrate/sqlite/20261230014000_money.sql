-- +goose Up
-- disable the enforcement of foreign-keys constraints
PRAGMA foreign_keys = off;
-- create index "dailysale_day" to table: "daily_sales"
CREATE INDEX `dailysale_day` ON `daily_sales` (`day`);
-- create "new_order_steps" table
CREATE TABLE `new_order_steps` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `status` text NOT NULL, `at` integer NOT NULL, `user_id` integer NOT NULL, `reason` text NULL, `kind` text NOT NULL DEFAULT (''), `amount` integer NOT NULL DEFAULT (0), `booked_at` integer NOT NULL DEFAULT (0), `voucher_id` integer NOT NULL DEFAULT (0), `stray_reference` text NULL, `order_id` integer NOT NULL, CONSTRAINT `order_steps_orders_steps` FOREIGN KEY (`order_id`) REFERENCES `orders` (`id`) ON DELETE NO ACTION);
-- copy rows from old table "order_steps" to new temporary table "new_order_steps"
INSERT INTO `new_order_steps` (`id`, `status`, `at`, `user_id`, `order_id`) SELECT `id`, `status`, `at`, `user_id`, `order_id` FROM `order_steps`;
-- drop "order_steps" table after copying rows
DROP TABLE `order_steps`;
-- rename temporary table "new_order_steps" to "order_steps"
ALTER TABLE `new_order_steps` RENAME TO `order_steps`;
-- create index "orderstep_order_id_id" to table: "order_steps"
CREATE INDEX `orderstep_order_id_id` ON `order_steps` (`order_id`, `id`);
-- create index "orderstep_booked_at_id" to table: "order_steps"
CREATE INDEX `orderstep_booked_at_id` ON `order_steps` (`booked_at`, `id`) WHERE booked_at <> 0;
-- create index "orderstep_voucher_id_booked_at_id" to table: "order_steps"
CREATE INDEX `orderstep_voucher_id_booked_at_id` ON `order_steps` (`voucher_id`, `booked_at`, `id`) WHERE booked_at <> 0;
-- create index "orderstep_user_id_at_id" to table: "order_steps"
CREATE INDEX `orderstep_user_id_at_id` ON `order_steps` (`user_id`, `at`, `id`) WHERE user_id <> 0;
-- create "payments" table
CREATE TABLE `payments` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `provider` text NOT NULL, `state` text NOT NULL, `created_at` integer NOT NULL, `checkout` text NULL, `page` text NOT NULL DEFAULT (''), `reference` text NULL, `charged` integer NOT NULL DEFAULT (0), `amount` integer NOT NULL DEFAULT (0), `returned` bool NOT NULL DEFAULT (false), `refund_pending` bool NOT NULL DEFAULT (false), `failed_refunds` integer NOT NULL DEFAULT (0), `refused_refunds` integer NOT NULL DEFAULT (0), `changed_at` integer NOT NULL, `check_at` integer NULL, `claimed_until` integer NOT NULL DEFAULT (0), `order_id` integer NOT NULL, CONSTRAINT `payments_orders_order` FOREIGN KEY (`order_id`) REFERENCES `orders` (`id`) ON DELETE NO ACTION);
-- create index "payments_checkout_key" to table: "payments"
CREATE UNIQUE INDEX `payments_checkout_key` ON `payments` (`checkout`);
-- create index "payments_reference_key" to table: "payments"
CREATE UNIQUE INDEX `payments_reference_key` ON `payments` (`reference`);
-- create index "payment_order_id" to table: "payments"
CREATE INDEX `payment_order_id` ON `payments` (`order_id`);
-- create index "payment_one_open" to table: "payments"
CREATE UNIQUE INDEX `payment_one_open` ON `payments` (`order_id`) WHERE state = 'OPEN';
-- create index "payment_check_at" to table: "payments"
CREATE INDEX `payment_check_at` ON `payments` (`check_at`) WHERE check_at IS NOT NULL;
-- create index "payment_failures" to table: "payments"
CREATE INDEX `payment_failures` ON `payments` (`changed_at`) WHERE failed_refunds > 0 OR refused_refunds > 0;
-- enable back the enforcement of foreign-keys constraints
PRAGMA foreign_keys = on;
