-- +goose Up
-- disable the enforcement of foreign-keys constraints
PRAGMA foreign_keys = off;
-- create "new_blogs" table
CREATE TABLE `new_blogs` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `title` text NOT NULL, `content` text NOT NULL, `image_urls` json NULL, `rating` integer NULL, `score` integer NOT NULL, `edited_at` datetime NULL, `like_count` integer NOT NULL DEFAULT (0), `base_like_count` integer NOT NULL DEFAULT (0), `last_liked_at` integer NOT NULL DEFAULT (0), `comment_count` integer NOT NULL DEFAULT (0), `last_commented_at` integer NOT NULL DEFAULT (0), `source_key` text NULL, `author_id` integer NOT NULL, `shop_id` integer NULL, CONSTRAINT `blogs_users_author` FOREIGN KEY (`author_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `blogs_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE SET NULL, CONSTRAINT `blogs_counts` CHECK (like_count >= 0 AND comment_count >= 0), CONSTRAINT `blogs_rating` CHECK (rating >= 1 AND rating <= 5));
-- copy rows from old table "blogs" to new temporary table "new_blogs"
INSERT INTO `new_blogs` (`id`, `title`, `content`, `image_urls`, `rating`, `score`, `edited_at`, `like_count`, `base_like_count`, `last_liked_at`, `comment_count`, `source_key`, `author_id`, `shop_id`) SELECT `id`, `title`, `content`, `image_urls`, `rating`, `score`, `edited_at`, `like_count`, `base_like_count`, `last_liked_at`, `comment_count`, `source_key`, `author_id`, `shop_id` FROM `blogs`;
-- drop "blogs" table after copying rows
DROP TABLE `blogs`;
-- rename temporary table "new_blogs" to "blogs"
ALTER TABLE `new_blogs` RENAME TO `blogs`;
-- create index "blogs_score_key" to table: "blogs"
CREATE UNIQUE INDEX `blogs_score_key` ON `blogs` (`score`);
-- create index "blogs_source_key_key" to table: "blogs"
CREATE UNIQUE INDEX `blogs_source_key_key` ON `blogs` (`source_key`);
-- create index "blog_author_id_score_id" to table: "blogs"
CREATE INDEX `blog_author_id_score_id` ON `blogs` (`author_id`, `score`, `id`);
-- create index "blog_shop_id_score_id" to table: "blogs"
CREATE INDEX `blog_shop_id_score_id` ON `blogs` (`shop_id`, `score`, `id`);
-- create index "blog_like_count_id" to table: "blogs"
CREATE INDEX `blog_like_count_id` ON `blogs` (`like_count`, `id`);
-- create index "blog_shop_id_like_count_id" to table: "blogs"
CREATE INDEX `blog_shop_id_like_count_id` ON `blogs` (`shop_id`, `like_count`, `id`);
-- create index "blog_shop_id_author_id_score" to table: "blogs"
CREATE INDEX `blog_shop_id_author_id_score` ON `blogs` (`shop_id`, `author_id`, `score`) WHERE rating IS NOT NULL;
-- add column "sales_zone" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `sales_zone` text NULL;
-- add column "sends_webhooks" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `sends_webhooks` bool NULL;
-- add column "paused_receiver" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `paused_receiver` text NULL;
-- add column "paused_until" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `paused_until` integer NULL;
-- create "new_shops" table
CREATE TABLE `new_shops` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `folded_name` text NOT NULL, `name_grams` json NOT NULL, `image_urls` json NULL, `area` text NULL, `address` text NULL, `latitude` real NOT NULL, `longitude` real NOT NULL, `strip` integer NOT NULL, `average_price` integer NULL, `open_hours` text NULL, `phone` text NULL, `website` text NULL, `tags` json NULL, `closed` bool NOT NULL DEFAULT (false), `revision` integer NOT NULL DEFAULT (0), `rating_count` integer NOT NULL DEFAULT (0), `rating_tenths` integer NOT NULL DEFAULT (0), `rating_rank` integer NOT NULL DEFAULT (0), `votes_of_1` integer NOT NULL DEFAULT (0), `votes_of_2` integer NOT NULL DEFAULT (0), `votes_of_3` integer NOT NULL DEFAULT (0), `votes_of_4` integer NOT NULL DEFAULT (0), `votes_of_5` integer NOT NULL DEFAULT (0), `sold_count` integer NOT NULL DEFAULT (0), `base_rating_count` integer NOT NULL DEFAULT (0), `base_rating_tenths` integer NOT NULL DEFAULT (0), `base_sold_count` integer NOT NULL DEFAULT (0), `edited_fields` json NULL, `unsure_fields` json NULL, `source_key` text NULL, `type_id` integer NOT NULL, CONSTRAINT `shops_shop_types_type` FOREIGN KEY (`type_id`) REFERENCES `shop_types` (`id`) ON DELETE NO ACTION, CONSTRAINT `shops_counts` CHECK (rating_count >= 0 AND sold_count >= 0));
-- copy rows from old table "shops" to new temporary table "new_shops"
INSERT INTO `new_shops` (`id`, `name`, `folded_name`, `name_grams`, `image_urls`, `area`, `address`, `latitude`, `longitude`, `strip`, `average_price`, `open_hours`, `phone`, `website`, `tags`, `closed`, `revision`, `rating_count`, `rating_tenths`, `rating_rank`, `sold_count`, `base_rating_count`, `base_rating_tenths`, `base_sold_count`, `source_key`, `type_id`) SELECT `id`, `name`, `folded_name`, `name_grams`, `image_urls`, `area`, `address`, `latitude`, `longitude`, `strip`, `average_price`, `open_hours`, `phone`, `website`, `tags`, `closed`, `revision`, `rating_count`, `rating_tenths`, `rating_rank`, `sold_count`, `base_rating_count`, `base_rating_tenths`, `base_sold_count`, `source_key`, `type_id` FROM `shops`;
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
-- create "new_users" table
CREATE TABLE `new_users` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `phone` text NOT NULL, `nickname` text NOT NULL, `avatar_url` text NULL, `bio` text NULL, `city` text NULL, `created_at` datetime NOT NULL, `follower_count` integer NOT NULL DEFAULT (0), `following_count` integer NOT NULL DEFAULT (0), `checked_in_on` text NULL, `check_in_streak` integer NOT NULL DEFAULT (0), `suspended_until` datetime NULL, `deleted_at` datetime NULL, `purged_at` datetime NULL, `former_phone` text NULL, `successor_id` integer NULL, CONSTRAINT `users_counts` CHECK (follower_count >= 0 AND following_count >= 0));
-- copy rows from old table "users" to new temporary table "new_users"
INSERT INTO `new_users` (`id`, `phone`, `nickname`, `avatar_url`, `bio`, `city`, `created_at`, `follower_count`, `following_count`, `checked_in_on`, `check_in_streak`, `suspended_until`, `deleted_at`, `purged_at`, `former_phone`) SELECT `id`, `phone`, `nickname`, `avatar_url`, `bio`, `city`, `created_at`, `follower_count`, `following_count`, `checked_in_on`, `check_in_streak`, `suspended_until`, `deleted_at`, `purged_at`, `former_phone` FROM `users`;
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
-- create index "user_successor_id" to table: "users"
CREATE INDEX `user_successor_id` ON `users` (`successor_id`) WHERE successor_id IS NOT NULL;
-- create "new_vouchers" table
CREATE TABLE `new_vouchers` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `title` text NOT NULL, `subtitle` text NULL, `rules` text NULL, `price` integer NOT NULL, `face_value` integer NOT NULL, `limit_per_user` integer NULL, `ordered` bool NOT NULL DEFAULT (false), `begins_at` datetime NULL, `ends_at` datetime NULL, `issued` integer NOT NULL DEFAULT (0), `stock` integer NOT NULL DEFAULT (0), `returned` integer NOT NULL DEFAULT (0), `withdrawn` bool NOT NULL DEFAULT (false), `valid_until` datetime NULL, `refunds_raised` bool NOT NULL DEFAULT (false), `source_key` text NULL, `shop_id` integer NOT NULL, CONSTRAINT `vouchers_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION, CONSTRAINT `vouchers_money` CHECK (price >= 0 AND face_value >= 0), CONSTRAINT `vouchers_stock` CHECK (stock >= 0));
-- copy rows from old table "vouchers" to new temporary table "new_vouchers"
INSERT INTO `new_vouchers` (`id`, `title`, `subtitle`, `rules`, `price`, `face_value`, `begins_at`, `ends_at`, `issued`, `stock`, `returned`, `withdrawn`, `valid_until`, `refunds_raised`, `source_key`, `shop_id`) SELECT `id`, `title`, `subtitle`, `rules`, `price`, `face_value`, `begins_at`, `ends_at`, `issued`, `stock`, `returned`, `withdrawn`, `valid_until`, `refunds_raised`, `source_key`, `shop_id` FROM `vouchers`;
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
-- create "new_awaited_sales" table
CREATE TABLE `new_awaited_sales` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `voucher_id` integer NOT NULL, `restocked_at` integer NOT NULL DEFAULT (0));
-- copy rows from old table "awaited_sales" to new temporary table "new_awaited_sales"
INSERT INTO `new_awaited_sales` (`id`, `voucher_id`) SELECT `id`, `voucher_id` FROM `awaited_sales`;
-- drop "awaited_sales" table after copying rows
DROP TABLE `awaited_sales`;
-- rename temporary table "new_awaited_sales" to "awaited_sales"
ALTER TABLE `new_awaited_sales` RENAME TO `awaited_sales`;
-- create index "awaited_sales_voucher_id_key" to table: "awaited_sales"
CREATE UNIQUE INDEX `awaited_sales_voucher_id_key` ON `awaited_sales` (`voucher_id`);
-- create "new_image_holds" table
CREATE TABLE `new_image_holds` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `user_id` integer NOT NULL, `expires_at` integer NOT NULL, `pending` bool NOT NULL DEFAULT (false));
-- copy rows from old table "image_holds" to new temporary table "new_image_holds"
INSERT INTO `new_image_holds` (`id`, `name`, `user_id`, `expires_at`) SELECT `id`, `name`, `user_id`, `expires_at` FROM `image_holds`;
-- drop "image_holds" table after copying rows
DROP TABLE `image_holds`;
-- rename temporary table "new_image_holds" to "image_holds"
ALTER TABLE `new_image_holds` RENAME TO `image_holds`;
-- create index "imagehold_name_user_id" to table: "image_holds"
CREATE UNIQUE INDEX `imagehold_name_user_id` ON `image_holds` (`name`, `user_id`);
-- create index "imagehold_user_id" to table: "image_holds"
CREATE INDEX `imagehold_user_id` ON `image_holds` (`user_id`);
-- create "new_stored_images" table
CREATE TABLE `new_stored_images` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `deleting_until` integer NOT NULL DEFAULT (0));
-- copy rows from old table "stored_images" to new temporary table "new_stored_images"
INSERT INTO `new_stored_images` (`id`, `name`, `deleting_until`) SELECT `id`, `name`, `deleting_until` FROM `stored_images`;
-- drop "stored_images" table after copying rows
DROP TABLE `stored_images`;
-- rename temporary table "new_stored_images" to "stored_images"
ALTER TABLE `new_stored_images` RENAME TO `stored_images`;
-- create index "stored_images_name_key" to table: "stored_images"
CREATE UNIQUE INDEX `stored_images_name_key` ON `stored_images` (`name`);
-- create "image_uses" table
CREATE TABLE `image_uses` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `column_name` text NOT NULL, `row_id` integer NOT NULL, `user_id` integer NOT NULL);
-- create index "imageuse_name_column_name_row_id" to table: "image_uses"
CREATE UNIQUE INDEX `imageuse_name_column_name_row_id` ON `image_uses` (`name`, `column_name`, `row_id`);
-- create index "imageuse_name_user_id" to table: "image_uses"
CREATE INDEX `imageuse_name_user_id` ON `image_uses` (`name`, `user_id`);
-- create "import_marks" table
CREATE TABLE `import_marks` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `key` text NOT NULL);
-- create index "import_marks_key_key" to table: "import_marks"
CREATE UNIQUE INDEX `import_marks_key_key` ON `import_marks` (`key`);
-- create "order_steps" table
CREATE TABLE `order_steps` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `status` text NOT NULL, `at` integer NOT NULL, `user_id` integer NOT NULL, `order_id` integer NOT NULL, CONSTRAINT `order_steps_orders_steps` FOREIGN KEY (`order_id`) REFERENCES `orders` (`id`) ON DELETE NO ACTION);
-- create index "orderstep_order_id_id" to table: "order_steps"
CREATE INDEX `orderstep_order_id_id` ON `order_steps` (`order_id`, `id`);
-- create "shop_sources" table
CREATE TABLE `shop_sources` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `key` text NOT NULL, `said` json NULL, `shop_id` integer NOT NULL, CONSTRAINT `shop_sources_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION);
-- create index "shop_sources_key_key" to table: "shop_sources"
CREATE UNIQUE INDEX `shop_sources_key_key` ON `shop_sources` (`key`);
-- create index "shopsource_shop_id" to table: "shop_sources"
CREATE INDEX `shopsource_shop_id` ON `shop_sources` (`shop_id`);
-- create "staff_invitations" table
CREATE TABLE `staff_invitations` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `role` text NOT NULL, `code_hash` blob NOT NULL, `expires_at` datetime NOT NULL, `shop_id` integer NOT NULL, `inviter_id` integer NOT NULL, CONSTRAINT `staff_invitations_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION, CONSTRAINT `staff_invitations_users_inviter` FOREIGN KEY (`inviter_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION);
-- create index "staff_invitations_code_hash_key" to table: "staff_invitations"
CREATE UNIQUE INDEX `staff_invitations_code_hash_key` ON `staff_invitations` (`code_hash`);
-- create index "staffinvitation_inviter_id" to table: "staff_invitations"
CREATE INDEX `staffinvitation_inviter_id` ON `staff_invitations` (`inviter_id`);
-- create index "staffinvitation_expires_at" to table: "staff_invitations"
CREATE INDEX `staffinvitation_expires_at` ON `staff_invitations` (`expires_at`);
-- create "votes" table
CREATE TABLE `votes` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `stars` integer NOT NULL DEFAULT (0), `has_worked` bool NOT NULL DEFAULT (false), `counted` integer NOT NULL DEFAULT (0), `shop_id` integer NOT NULL, `user_id` integer NOT NULL, CONSTRAINT `votes_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION, CONSTRAINT `votes_users_user` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION);
-- create index "vote_user_id_shop_id" to table: "votes"
CREATE UNIQUE INDEX `vote_user_id_shop_id` ON `votes` (`user_id`, `shop_id`);
-- create index "vote_shop_id" to table: "votes"
CREATE INDEX `vote_shop_id` ON `votes` (`shop_id`);
-- enable back the enforcement of foreign-keys constraints
PRAGMA foreign_keys = on;
