-- +goose Up
-- An instance of release 1 or 2 that was left running would write by the old rules. Its writes all need one of these
-- columns, so it fails instead.
ALTER TABLE "outbox_entries" RENAME COLUMN "stale_keys" TO "redis_keys";
ALTER TABLE "events" RENAME COLUMN "items" TO "payload";
-- disable the enforcement of foreign-keys constraints
PRAGMA foreign_keys = off;
-- create "new_orders" table
CREATE TABLE `new_orders` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `flash` bool NOT NULL, `status` text NOT NULL, `price` integer NOT NULL, `created_at` integer NOT NULL, `pay_by` integer NOT NULL, `payment_reference` text NULL, `redeem_code` text NULL, `buyer_id` integer NOT NULL, `voucher_id` integer NOT NULL, CONSTRAINT `orders_users_buyer` FOREIGN KEY (`buyer_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `orders_vouchers_voucher` FOREIGN KEY (`voucher_id`) REFERENCES `vouchers` (`id`) ON DELETE NO ACTION);
-- copy rows from old table "orders" to new temporary table "new_orders"
INSERT INTO `new_orders` (`id`, `flash`, `status`, `price`, `created_at`, `pay_by`, `payment_reference`, `redeem_code`, `buyer_id`, `voucher_id`) SELECT `id`, `flash`, `status`, `price`, `created_at`, `pay_by`, `payment_reference`, `redeem_code`, `buyer_id`, `voucher_id` FROM `orders`;
-- drop "orders" table after copying rows
DROP TABLE `orders`;
-- rename temporary table "new_orders" to "orders"
ALTER TABLE `new_orders` RENAME TO `orders`;
-- create index "order_one_live_per_buyer" to table: "orders"
CREATE UNIQUE INDEX `order_one_live_per_buyer` ON `orders` (`voucher_id`, `buyer_id`) WHERE flash AND status IN ('UNPAID', 'PAID', 'REDEEMED');
-- create index "order_payment_reference" to table: "orders"
CREATE UNIQUE INDEX `order_payment_reference` ON `orders` (`payment_reference`) WHERE payment_reference IS NOT NULL;
-- create index "order_redeem_code" to table: "orders"
CREATE UNIQUE INDEX `order_redeem_code` ON `orders` (`redeem_code`) WHERE redeem_code IS NOT NULL;
-- create index "order_status_created_at_id" to table: "orders"
CREATE INDEX `order_status_created_at_id` ON `orders` (`status`, `created_at`, `id`);
-- create index "order_voucher_id_status_created_at_id" to table: "orders"
CREATE INDEX `order_voucher_id_status_created_at_id` ON `orders` (`voucher_id`, `status`, `created_at`, `id`);
-- create index "order_buyer_id_created_at_id" to table: "orders"
CREATE INDEX `order_buyer_id_created_at_id` ON `orders` (`buyer_id`, `created_at`, `id`);
-- create index "order_pay_by" to table: "orders"
CREATE INDEX `order_pay_by` ON `orders` (`pay_by`) WHERE status = 'UNPAID';
-- create "new_shops" table
CREATE TABLE `new_shops` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `image_urls` json NULL, `area` text NULL, `address` text NULL, `latitude` real NOT NULL, `longitude` real NOT NULL, `strip` integer NOT NULL, `average_price` integer NULL, `open_hours` text NULL, `phone` text NULL, `website` text NULL, `tags` json NULL, `closed` bool NOT NULL DEFAULT (false), `revision` integer NOT NULL DEFAULT (0), `rating_count` integer NOT NULL DEFAULT (0), `rating_tenths` integer NOT NULL DEFAULT (0), `rating_rank` integer NOT NULL DEFAULT (0), `votes_of_1` integer NOT NULL DEFAULT (0), `votes_of_2` integer NOT NULL DEFAULT (0), `votes_of_3` integer NOT NULL DEFAULT (0), `votes_of_4` integer NOT NULL DEFAULT (0), `votes_of_5` integer NOT NULL DEFAULT (0), `sold_count` integer NOT NULL DEFAULT (0), `base_rating_count` integer NOT NULL DEFAULT (0), `base_rating_tenths` integer NOT NULL DEFAULT (0), `base_sold_count` integer NOT NULL DEFAULT (0), `edited_fields` json NULL, `unsure_fields` json NULL, `source_key` text NULL, `type_id` integer NOT NULL, CONSTRAINT `shops_shop_types_type` FOREIGN KEY (`type_id`) REFERENCES `shop_types` (`id`) ON DELETE NO ACTION, CONSTRAINT `shops_counts` CHECK (rating_count >= 0 AND sold_count >= 0));
-- copy rows from old table "shops" to new temporary table "new_shops"
INSERT INTO `new_shops` (`id`, `name`, `image_urls`, `area`, `address`, `latitude`, `longitude`, `strip`, `average_price`, `open_hours`, `phone`, `website`, `tags`, `closed`, `revision`, `rating_count`, `rating_tenths`, `rating_rank`, `votes_of_1`, `votes_of_2`, `votes_of_3`, `votes_of_4`, `votes_of_5`, `sold_count`, `base_rating_count`, `base_rating_tenths`, `base_sold_count`, `edited_fields`, `unsure_fields`, `source_key`, `type_id`) SELECT `id`, `name`, `image_urls`, `area`, `address`, `latitude`, `longitude`, `strip`, `average_price`, `open_hours`, `phone`, `website`, `tags`, `closed`, `revision`, `rating_count`, `rating_tenths`, `rating_rank`, `votes_of_1`, `votes_of_2`, `votes_of_3`, `votes_of_4`, `votes_of_5`, `sold_count`, `base_rating_count`, `base_rating_tenths`, `base_sold_count`, `edited_fields`, `unsure_fields`, `source_key`, `type_id` FROM `shops`;
-- drop "shops" table after copying rows
DROP TABLE `shops`;
-- rename temporary table "new_shops" to "shops"
ALTER TABLE `new_shops` RENAME TO `shops`;
-- create index "shops_source_key_key" to table: "shops"
CREATE UNIQUE INDEX `shops_source_key_key` ON `shops` (`source_key`);
-- create index "shop_revision_id" to table: "shops"
CREATE INDEX `shop_revision_id` ON `shops` (`revision`, `id`);
-- create index "shop_rating_count_id" to table: "shops"
CREATE INDEX `shop_rating_count_id` ON `shops` (`rating_count`, `id`);
-- create index "shop_type_id" to table: "shops"
CREATE INDEX `shop_type_id` ON `shops` (`type_id`);
-- create index "shop_strip_longitude_latitude_id" to table: "shops"
CREATE INDEX `shop_strip_longitude_latitude_id` ON `shops` (`strip`, `longitude`, `latitude`, `id`);
-- enable back the enforcement of foreign-keys constraints
PRAGMA foreign_keys = on;
