-- +goose Up
-- disable the enforcement of foreign-keys constraints
PRAGMA foreign_keys = off;
-- create index "blog_shop_id_like_count_id" to table: "blogs"
CREATE INDEX `blog_shop_id_like_count_id` ON `blogs` (`shop_id`, `like_count`, `id`);
-- create index "blog_image_urls" to table: "blogs"
CREATE INDEX `blog_image_urls` ON `blogs` (`image_urls`) WHERE image_urls IS NOT NULL;
-- create index "comment_author_id_created_at_id" to table: "comments"
CREATE INDEX `comment_author_id_created_at_id` ON `comments` (`author_id`, `created_at`, `id`);
-- add column "input_hash" to table: "idempotency_keys"
ALTER TABLE `idempotency_keys` ADD COLUMN `input_hash` blob NULL;
-- create "new_orders" table
CREATE TABLE `new_orders` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `flash` bool NOT NULL, `status` text NOT NULL, `history` text NOT NULL, `price` integer NOT NULL, `created_at` integer NOT NULL, `pay_by` integer NOT NULL, `paid_at` datetime NULL, `redeemed_at` datetime NULL, `payment_reference` text NULL, `redeem_code` text NULL, `steps` text NOT NULL DEFAULT (''), `booked_status` text NOT NULL DEFAULT (''), `buyer_id` integer NOT NULL, `voucher_id` integer NOT NULL, CONSTRAINT `orders_users_buyer` FOREIGN KEY (`buyer_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `orders_vouchers_voucher` FOREIGN KEY (`voucher_id`) REFERENCES `vouchers` (`id`) ON DELETE NO ACTION);
-- copy rows from old table "orders" to new temporary table "new_orders"
INSERT INTO `new_orders` (`id`, `flash`, `status`, `history`, `price`, `created_at`, `pay_by`, `paid_at`, `redeemed_at`, `payment_reference`, `buyer_id`, `voucher_id`) SELECT `id`, `flash`, `status`, `history`, `price`, `created_at`, `pay_by`, `paid_at`, `redeemed_at`, `payment_reference`, `buyer_id`, `voucher_id` FROM `orders`;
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
-- create index "order_unbooked" to table: "orders"
CREATE INDEX `order_unbooked` ON `orders` (`voucher_id`) WHERE status IN ('PAID', 'REDEEMED', 'REFUND_DUE', 'REFUNDED') AND status <> booked_status;
-- create index "order_status_created_at_id" to table: "orders"
CREATE INDEX `order_status_created_at_id` ON `orders` (`status`, `created_at`, `id`);
-- create index "order_voucher_id_status_created_at_id" to table: "orders"
CREATE INDEX `order_voucher_id_status_created_at_id` ON `orders` (`voucher_id`, `status`, `created_at`, `id`);
-- create index "order_buyer_id_created_at_id" to table: "orders"
CREATE INDEX `order_buyer_id_created_at_id` ON `orders` (`buyer_id`, `created_at`, `id`);
-- create index "order_pay_by" to table: "orders"
CREATE INDEX `order_pay_by` ON `orders` (`pay_by`) WHERE status = 'UNPAID';
-- create "new_shops" table
CREATE TABLE `new_shops` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `folded_name` text NOT NULL, `name_grams` json NOT NULL, `image_urls` json NULL, `area` text NULL, `address` text NULL, `latitude` real NOT NULL, `longitude` real NOT NULL, `strip` integer NOT NULL, `average_price` integer NULL, `open_hours` text NULL, `phone` text NULL, `website` text NULL, `tags` json NULL, `closed` bool NOT NULL DEFAULT (false), `revision` integer NOT NULL DEFAULT (0), `rating_count` integer NOT NULL DEFAULT (0), `rating_tenths` integer NOT NULL DEFAULT (0), `rating_rank` integer NOT NULL DEFAULT (0), `sold_count` integer NOT NULL DEFAULT (0), `base_rating_count` integer NOT NULL DEFAULT (0), `base_rating_tenths` integer NOT NULL DEFAULT (0), `base_sold_count` integer NOT NULL DEFAULT (0), `source_key` text NULL, `type_id` integer NOT NULL, CONSTRAINT `shops_shop_types_type` FOREIGN KEY (`type_id`) REFERENCES `shop_types` (`id`) ON DELETE NO ACTION, CONSTRAINT `shops_counts` CHECK (rating_count >= 0 AND sold_count >= 0));
-- copy rows from old table "shops" to new temporary table "new_shops"
INSERT INTO `new_shops` (`id`, `name`, `folded_name`, `name_grams`, `image_urls`, `area`, `address`, `latitude`, `longitude`, `strip`, `average_price`, `open_hours`, `rating_count`, `rating_tenths`, `rating_rank`, `sold_count`, `base_rating_count`, `base_rating_tenths`, `base_sold_count`, `source_key`, `type_id`) SELECT `id`, `name`, `folded_name`, `name_grams`, `image_urls`, `area`, `address`, `latitude`, `longitude`, `strip`, `average_price`, `open_hours`, `rating_count`, `rating_tenths`, `rating_rank`, `sold_count`, `base_rating_count`, `base_rating_tenths`, `base_sold_count`, `source_key`, `type_id` FROM `shops`;
-- drop "shops" table after copying rows
DROP TABLE `shops`;
-- rename temporary table "new_shops" to "shops"
ALTER TABLE `new_shops` RENAME TO `shops`;
-- create index "shops_source_key_key" to table: "shops"
CREATE UNIQUE INDEX `shops_source_key_key` ON `shops` (`source_key`);
-- create index "shop_revision_id" to table: "shops"
CREATE INDEX `shop_revision_id` ON `shops` (`revision`, `id`);
-- create index "shop_rating_rank_id" to table: "shops"
CREATE INDEX `shop_rating_rank_id` ON `shops` (`rating_rank`, `id`);
-- create index "shop_rating_count_id" to table: "shops"
CREATE INDEX `shop_rating_count_id` ON `shops` (`rating_count`, `id`);
-- create index "shop_type_id_rating_rank_id" to table: "shops"
CREATE INDEX `shop_type_id_rating_rank_id` ON `shops` (`type_id`, `rating_rank`, `id`);
-- create index "shop_type_id_rating_count_id" to table: "shops"
CREATE INDEX `shop_type_id_rating_count_id` ON `shops` (`type_id`, `rating_count`, `id`);
-- create index "shop_strip_longitude_latitude_folded_name_id" to table: "shops"
CREATE INDEX `shop_strip_longitude_latitude_folded_name_id` ON `shops` (`strip`, `longitude`, `latitude`, `folded_name`, `id`);
-- create index "shop_name_grams" to table: "shops"
CREATE INDEX `shop_name_grams` ON `shops` (`name_grams`);
-- create index "shop_image_urls" to table: "shops"
CREATE INDEX `shop_image_urls` ON `shops` (`image_urls`) WHERE image_urls IS NOT NULL;
-- add column "currency_digits" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `currency_digits` integer NULL;
-- add column "time_zone" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `time_zone` text NULL;
-- add column "phone_region" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `phone_region` text NULL;
-- create "new_users" table
CREATE TABLE `new_users` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `phone` text NOT NULL, `nickname` text NOT NULL, `avatar_url` text NULL, `bio` text NULL, `city` text NULL, `created_at` datetime NOT NULL, `follower_count` integer NOT NULL DEFAULT (0), `following_count` integer NOT NULL DEFAULT (0), `checked_in_on` text NULL, `check_in_streak` integer NOT NULL DEFAULT (0), `suspended_until` datetime NULL, `deleted_at` datetime NULL, `purged_at` datetime NULL, `former_phone` text NULL, CONSTRAINT `users_counts` CHECK (follower_count >= 0 AND following_count >= 0));
-- copy rows from old table "users" to new temporary table "new_users"
INSERT INTO `new_users` (`id`, `phone`, `nickname`, `avatar_url`, `bio`, `city`, `created_at`, `follower_count`, `following_count`, `checked_in_on`, `check_in_streak`) SELECT `id`, `phone`, `nickname`, `avatar_url`, `bio`, `city`, `created_at`, `follower_count`, `following_count`, `checked_in_on`, `check_in_streak` FROM `users`;
-- drop "users" table after copying rows
DROP TABLE `users`;
-- rename temporary table "new_users" to "users"
ALTER TABLE `new_users` RENAME TO `users`;
-- create index "users_phone_key" to table: "users"
CREATE UNIQUE INDEX `users_phone_key` ON `users` (`phone`);
-- create index "user_suspended_until" to table: "users"
CREATE INDEX `user_suspended_until` ON `users` (`suspended_until`) WHERE suspended_until IS NOT NULL;
-- create index "user_purged_at_deleted_at" to table: "users"
CREATE INDEX `user_purged_at_deleted_at` ON `users` (`purged_at`, `deleted_at`) WHERE deleted_at IS NOT NULL;
-- create index "user_former_phone" to table: "users"
CREATE INDEX `user_former_phone` ON `users` (`former_phone`) WHERE former_phone IS NOT NULL;
-- create "new_vouchers" table
CREATE TABLE `new_vouchers` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `title` text NOT NULL, `subtitle` text NULL, `rules` text NULL, `price` integer NOT NULL, `face_value` integer NOT NULL, `begins_at` datetime NULL, `ends_at` datetime NULL, `issued` integer NOT NULL DEFAULT (0), `stock` integer NOT NULL DEFAULT (0), `returned` integer NOT NULL DEFAULT (0), `withdrawn` bool NOT NULL DEFAULT (false), `valid_until` datetime NULL, `refunds_raised` bool NOT NULL DEFAULT (false), `source_key` text NULL, `shop_id` integer NOT NULL, CONSTRAINT `vouchers_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION, CONSTRAINT `vouchers_money` CHECK (price >= 0 AND face_value >= 0), CONSTRAINT `vouchers_stock` CHECK (stock >= 0));
-- copy rows from old table "vouchers" to new temporary table "new_vouchers"
INSERT INTO `new_vouchers` (`id`, `title`, `subtitle`, `rules`, `price`, `face_value`, `begins_at`, `ends_at`, `issued`, `stock`, `returned`, `withdrawn`, `source_key`, `shop_id`) SELECT `id`, `title`, `subtitle`, `rules`, `price`, `face_value`, `begins_at`, `ends_at`, `issued`, `stock`, `returned`, `withdrawn`, `source_key`, `shop_id` FROM `vouchers`;
-- drop "vouchers" table after copying rows
DROP TABLE `vouchers`;
-- rename temporary table "new_vouchers" to "vouchers"
ALTER TABLE `new_vouchers` RENAME TO `vouchers`;
-- create index "vouchers_source_key_key" to table: "vouchers"
CREATE UNIQUE INDEX `vouchers_source_key_key` ON `vouchers` (`source_key`);
-- create index "voucher_shop_id_id" to table: "vouchers"
CREATE INDEX `voucher_shop_id_id` ON `vouchers` (`shop_id`, `id`);
-- create index "voucher_valid_until" to table: "vouchers"
CREATE INDEX `voucher_valid_until` ON `vouchers` (`valid_until`) WHERE valid_until IS NOT NULL AND NOT refunds_raised;
-- create "admin_acts" table
CREATE TABLE `admin_acts` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `admin_id` integer NOT NULL, `action` text NOT NULL, `subject_kind` text NOT NULL, `subject_id` integer NOT NULL, `at` datetime NOT NULL, `until` datetime NULL);
-- create "awaited_sales" table
CREATE TABLE `awaited_sales` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `voucher_id` integer NOT NULL);
-- create index "awaited_sales_voucher_id_key" to table: "awaited_sales"
CREATE UNIQUE INDEX `awaited_sales_voucher_id_key` ON `awaited_sales` (`voucher_id`);
-- create "blocks" table
CREATE TABLE `blocks` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `blocked_at` integer NOT NULL, `blocker_id` integer NOT NULL, `blocked_id` integer NOT NULL, CONSTRAINT `blocks_users_blocker` FOREIGN KEY (`blocker_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `blocks_users_blocked` FOREIGN KEY (`blocked_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `blocks_not_self` CHECK (blocker_id <> blocked_id));
-- create index "block_blocked_id_blocker_id" to table: "blocks"
CREATE UNIQUE INDEX `block_blocked_id_blocker_id` ON `blocks` (`blocked_id`, `blocker_id`);
-- create index "block_blocker_id_blocked_at_blocked_id" to table: "blocks"
CREATE INDEX `block_blocker_id_blocked_at_blocked_id` ON `blocks` (`blocker_id`, `blocked_at`, `blocked_id`);
-- create "complaints" table
CREATE TABLE `complaints` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `reporter_id` integer NOT NULL, `note` text NULL, `report_id` integer NOT NULL, CONSTRAINT `complaints_reports_report` FOREIGN KEY (`report_id`) REFERENCES `reports` (`id`) ON DELETE NO ACTION);
-- create index "complaint_reporter_id_report_id" to table: "complaints"
CREATE UNIQUE INDEX `complaint_reporter_id_report_id` ON `complaints` (`reporter_id`, `report_id`);
-- create index "complaint_report_id_id" to table: "complaints"
CREATE INDEX `complaint_report_id_id` ON `complaints` (`report_id`, `id`);
-- create "daily_sales" table
CREATE TABLE `daily_sales` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `day` text NOT NULL, `paid` integer NOT NULL, `refunded` integer NOT NULL, `redeemed` integer NOT NULL, `shop_id` integer NOT NULL, CONSTRAINT `daily_sales_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION);
-- create index "dailysale_shop_id_day" to table: "daily_sales"
CREATE UNIQUE INDEX `dailysale_shop_id_day` ON `daily_sales` (`shop_id`, `day`);
-- create "events" table
CREATE TABLE `events` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `consumer` text NOT NULL, `items` text NOT NULL, `occurred_at` integer NOT NULL, `due_at` integer NULL, `attempts` integer NOT NULL DEFAULT (0));
-- create index "event_consumer_due_at" to table: "events"
CREATE INDEX `event_consumer_due_at` ON `events` (`consumer`, `due_at`);
-- create "former_type_names" table
CREATE TABLE `former_type_names` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `folded_name` text NOT NULL, `type_id` integer NOT NULL, CONSTRAINT `former_type_names_shop_types_type` FOREIGN KEY (`type_id`) REFERENCES `shop_types` (`id`) ON DELETE NO ACTION);
-- create index "former_type_names_folded_name_key" to table: "former_type_names"
CREATE UNIQUE INDEX `former_type_names_folded_name_key` ON `former_type_names` (`folded_name`);
-- create "image_holds" table
CREATE TABLE `image_holds` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `user_id` integer NOT NULL, `expires_at` integer NOT NULL);
-- create index "imagehold_name_user_id" to table: "image_holds"
CREATE UNIQUE INDEX `imagehold_name_user_id` ON `image_holds` (`name`, `user_id`);
-- create index "imagehold_user_id" to table: "image_holds"
CREATE INDEX `imagehold_user_id` ON `image_holds` (`user_id`);
-- create "notifications" table
CREATE TABLE `notifications` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `user_id` integer NOT NULL, `kind` text NOT NULL, `cause` text NOT NULL, `detail` text NOT NULL DEFAULT (''), `blog_id` integer NOT NULL DEFAULT (0), `comment_id` integer NOT NULL DEFAULT (0), `order_id` integer NOT NULL DEFAULT (0), `voucher_id` integer NOT NULL DEFAULT (0), `actor_count` integer NOT NULL DEFAULT (0), `happened_at` integer NOT NULL);
-- create index "notification_user_id_happened_at_id" to table: "notifications"
CREATE INDEX `notification_user_id_happened_at_id` ON `notifications` (`user_id`, `happened_at`, `id`);
-- create index "notification_user_id_cause_happened_at" to table: "notifications"
CREATE INDEX `notification_user_id_cause_happened_at` ON `notifications` (`user_id`, `cause`, `happened_at`);
-- create index "notification_happened_at" to table: "notifications"
CREATE INDEX `notification_happened_at` ON `notifications` (`happened_at`);
-- create "notification_actors" table
CREATE TABLE `notification_actors` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `notification_id` integer NOT NULL, `actor_id` integer NOT NULL, `user_id` integer NOT NULL, `cause` text NOT NULL);
-- create index "notificationactor_actor_id_user_id_cause" to table: "notification_actors"
CREATE UNIQUE INDEX `notificationactor_actor_id_user_id_cause` ON `notification_actors` (`actor_id`, `user_id`, `cause`);
-- create index "notificationactor_notification_id_id" to table: "notification_actors"
CREATE INDEX `notificationactor_notification_id_id` ON `notification_actors` (`notification_id`, `id`);
-- create "notification_clocks" table
CREATE TABLE `notification_clocks` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `latest` integer NOT NULL, `read_through` integer NOT NULL);
-- create "reports" table
CREATE TABLE `reports` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `subject_kind` text NOT NULL, `subject_id` integer NOT NULL, `author_id` integer NULL, `excerpt` text NOT NULL, `status` text NOT NULL, `reporter_count` integer NOT NULL DEFAULT (0), `reasons` json NULL, `created_at` integer NOT NULL, `resolved_by_id` integer NULL);
-- create index "report_subject_kind_subject_id" to table: "reports"
CREATE UNIQUE INDEX `report_subject_kind_subject_id` ON `reports` (`subject_kind`, `subject_id`) WHERE status = 'OPEN';
-- create index "report_status_created_at_id" to table: "reports"
CREATE INDEX `report_status_created_at_id` ON `reports` (`status`, `created_at`, `id`);
-- create index "report_author_id" to table: "reports"
CREATE INDEX `report_author_id` ON `reports` (`author_id`);
-- create "sale_watches" table
CREATE TABLE `sale_watches` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `watched_at` integer NOT NULL, `voucher_id` integer NOT NULL, `user_id` integer NOT NULL, CONSTRAINT `sale_watches_vouchers_voucher` FOREIGN KEY (`voucher_id`) REFERENCES `vouchers` (`id`) ON DELETE NO ACTION, CONSTRAINT `sale_watches_users_user` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION);
-- create index "salewatch_voucher_id_user_id" to table: "sale_watches"
CREATE UNIQUE INDEX `salewatch_voucher_id_user_id` ON `sale_watches` (`voucher_id`, `user_id`);
-- create index "salewatch_user_id" to table: "sale_watches"
CREATE INDEX `salewatch_user_id` ON `sale_watches` (`user_id`);
-- create "saved_shops" table
CREATE TABLE `saved_shops` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `saved_at` integer NOT NULL, `user_id` integer NOT NULL, `shop_id` integer NOT NULL, CONSTRAINT `saved_shops_users_user` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `saved_shops_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION);
-- create index "savedshop_user_id_shop_id" to table: "saved_shops"
CREATE UNIQUE INDEX `savedshop_user_id_shop_id` ON `saved_shops` (`user_id`, `shop_id`);
-- create index "savedshop_user_id_saved_at_shop_id" to table: "saved_shops"
CREATE INDEX `savedshop_user_id_saved_at_shop_id` ON `saved_shops` (`user_id`, `saved_at`, `shop_id`);
-- create "shop_clocks" table
CREATE TABLE `shop_clocks` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `revision` integer NOT NULL);
-- create "staff_members" table
CREATE TABLE `staff_members` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `role` text NOT NULL, `shop_id` integer NOT NULL, `user_id` integer NOT NULL, CONSTRAINT `staff_members_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION, CONSTRAINT `staff_members_users_user` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION);
-- create index "staffmember_user_id_shop_id" to table: "staff_members"
CREATE UNIQUE INDEX `staffmember_user_id_shop_id` ON `staff_members` (`user_id`, `shop_id`);
-- create index "staffmember_shop_id" to table: "staff_members"
CREATE INDEX `staffmember_shop_id` ON `staff_members` (`shop_id`);
-- create "stored_images" table
CREATE TABLE `stored_images` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `inherited` bool NOT NULL DEFAULT (false), `deleted` bool NOT NULL DEFAULT (false), `deleting_until` integer NOT NULL DEFAULT (0));
-- create index "stored_images_name_key" to table: "stored_images"
CREATE UNIQUE INDEX `stored_images_name_key` ON `stored_images` (`name`);
-- enable back the enforcement of foreign-keys constraints
PRAGMA foreign_keys = on;
