-- +goose Up
-- disable the enforcement of foreign-keys constraints
PRAGMA foreign_keys = off;
-- create "new_admin_acts" table
CREATE TABLE `new_admin_acts` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `admin_id` integer NOT NULL, `action` text NOT NULL, `subject_kind` text NOT NULL, `subject_id` integer NOT NULL, `at` datetime NOT NULL, `until` datetime NULL, `reason` text NULL, `person_id` integer NOT NULL DEFAULT (0), `excerpt` text NULL);
-- copy rows from old table "admin_acts" to new temporary table "new_admin_acts"
INSERT INTO `new_admin_acts` (`id`, `admin_id`, `action`, `subject_kind`, `subject_id`, `at`, `until`) SELECT `id`, `admin_id`, `action`, `subject_kind`, `subject_id`, `at`, `until` FROM `admin_acts`;
-- drop "admin_acts" table after copying rows
DROP TABLE `admin_acts`;
-- rename temporary table "new_admin_acts" to "admin_acts"
ALTER TABLE `new_admin_acts` RENAME TO `admin_acts`;
-- create index "adminact_person_id_id" to table: "admin_acts"
CREATE INDEX `adminact_person_id_id` ON `admin_acts` (`person_id`, `id`);
-- create "new_notifications" table
CREATE TABLE `new_notifications` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `user_id` integer NOT NULL, `kind` text NOT NULL, `cause` text NOT NULL, `detail` text NOT NULL DEFAULT (''), `blog_id` integer NOT NULL DEFAULT (0), `comment_id` integer NOT NULL DEFAULT (0), `order_id` integer NOT NULL DEFAULT (0), `voucher_id` integer NOT NULL DEFAULT (0), `request_id` integer NOT NULL DEFAULT (0), `act_id` integer NOT NULL DEFAULT (0), `actor_count` integer NOT NULL DEFAULT (0), `happened_at` integer NOT NULL);
-- copy rows from old table "notifications" to new temporary table "new_notifications"
INSERT INTO `new_notifications` (`id`, `user_id`, `kind`, `cause`, `detail`, `blog_id`, `comment_id`, `order_id`, `voucher_id`, `actor_count`, `happened_at`) SELECT `id`, `user_id`, `kind`, `cause`, `detail`, `blog_id`, `comment_id`, `order_id`, `voucher_id`, `actor_count`, `happened_at` FROM `notifications`;
-- drop "notifications" table after copying rows
DROP TABLE `notifications`;
-- rename temporary table "new_notifications" to "notifications"
ALTER TABLE `new_notifications` RENAME TO `notifications`;
-- create index "notification_user_id_happened_at_id" to table: "notifications"
CREATE INDEX `notification_user_id_happened_at_id` ON `notifications` (`user_id`, `happened_at`, `id`);
-- create index "notification_user_id_cause_happened_at" to table: "notifications"
CREATE INDEX `notification_user_id_cause_happened_at` ON `notifications` (`user_id`, `cause`, `happened_at`);
-- create index "notification_happened_at" to table: "notifications"
CREATE INDEX `notification_happened_at` ON `notifications` (`happened_at`);
-- add column "image_urls" to table: "reports"
ALTER TABLE `reports` ADD COLUMN `image_urls` json NULL;
-- create index "savedshop_shop_id" to table: "saved_shops"
CREATE INDEX `savedshop_shop_id` ON `saved_shops` (`shop_id`);
-- create "new_blogs" table
CREATE TABLE `new_blogs` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `title` text NOT NULL, `content` text NOT NULL, `image_urls` json NULL, `has_images` bool NOT NULL DEFAULT (false), `rating` integer NULL, `score` integer NOT NULL, `edited_at` datetime NULL, `like_count` integer NOT NULL DEFAULT (0), `base_like_count` integer NOT NULL DEFAULT (0), `last_liked_at` integer NOT NULL DEFAULT (0), `comment_count` integer NOT NULL DEFAULT (0), `last_commented_at` integer NOT NULL DEFAULT (0), `source_key` text NULL, `author_id` integer NOT NULL, `shop_id` integer NULL, CONSTRAINT `blogs_users_author` FOREIGN KEY (`author_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `blogs_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE SET NULL, CONSTRAINT `blogs_counts` CHECK (like_count >= 0 AND comment_count >= 0), CONSTRAINT `blogs_rating` CHECK (rating >= 1 AND rating <= 5));
-- copy rows from old table "blogs" to new temporary table "new_blogs"
INSERT INTO `new_blogs` (`id`, `title`, `content`, `image_urls`, `rating`, `score`, `edited_at`, `like_count`, `base_like_count`, `last_liked_at`, `comment_count`, `last_commented_at`, `source_key`, `author_id`, `shop_id`) SELECT `id`, `title`, `content`, `image_urls`, `rating`, `score`, `edited_at`, `like_count`, `base_like_count`, `last_liked_at`, `comment_count`, `last_commented_at`, `source_key`, `author_id`, `shop_id` FROM `blogs`;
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
-- create index "blog_newest_photos" to table: "blogs"
CREATE INDEX `blog_newest_photos` ON `blogs` (`shop_id`, `score`, `id`) WHERE has_images;
-- create index "blog_most_liked_photos" to table: "blogs"
CREATE INDEX `blog_most_liked_photos` ON `blogs` (`shop_id`, `like_count`, `id`) WHERE has_images;
-- create index "blog_shop_id_author_id_score" to table: "blogs"
CREATE INDEX `blog_shop_id_author_id_score` ON `blogs` (`shop_id`, `author_id`, `score`) WHERE rating IS NOT NULL;
-- create "new_users" table
CREATE TABLE `new_users` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `phone` text NOT NULL, `nickname` text NOT NULL, `avatar_url` text NULL, `bio` text NULL, `city` text NULL, `created_at` datetime NOT NULL, `follower_count` integer NOT NULL DEFAULT (0), `following_count` integer NOT NULL DEFAULT (0), `checked_in_on` text NULL, `check_in_streak` integer NOT NULL DEFAULT (0), `site_roles` integer NOT NULL DEFAULT (0), `suspended_until` datetime NULL, `deleted_at` datetime NULL, `purged_at` datetime NULL, `former_phone` text NULL, `successor_id` integer NULL, CONSTRAINT `users_counts` CHECK (follower_count >= 0 AND following_count >= 0));
-- copy rows from old table "users" to new temporary table "new_users"
INSERT INTO `new_users` (`id`, `phone`, `nickname`, `avatar_url`, `bio`, `city`, `created_at`, `follower_count`, `following_count`, `checked_in_on`, `check_in_streak`, `suspended_until`, `deleted_at`, `purged_at`, `former_phone`, `successor_id`) SELECT `id`, `phone`, `nickname`, `avatar_url`, `bio`, `city`, `created_at`, `follower_count`, `following_count`, `checked_in_on`, `check_in_streak`, `suspended_until`, `deleted_at`, `purged_at`, `former_phone`, `successor_id` FROM `users`;
-- drop "users" table after copying rows
DROP TABLE `users`;
-- rename temporary table "new_users" to "users"
ALTER TABLE `new_users` RENAME TO `users`;
-- create index "users_phone_key" to table: "users"
CREATE UNIQUE INDEX `users_phone_key` ON `users` (`phone`);
-- create index "user_site_roles" to table: "users"
CREATE INDEX `user_site_roles` ON `users` (`site_roles`) WHERE site_roles <> 0;
-- create index "user_suspended_until" to table: "users"
CREATE INDEX `user_suspended_until` ON `users` (`suspended_until`) WHERE suspended_until IS NOT NULL;
-- create index "user_purged_at_deleted_at" to table: "users"
CREATE INDEX `user_purged_at_deleted_at` ON `users` (`purged_at`, `deleted_at`) WHERE deleted_at IS NOT NULL;
-- create index "user_former_phone" to table: "users"
CREATE INDEX `user_former_phone` ON `users` (`former_phone`) WHERE former_phone IS NOT NULL;
-- create index "user_successor_id" to table: "users"
CREATE INDEX `user_successor_id` ON `users` (`successor_id`) WHERE successor_id IS NOT NULL;
-- create "new_vouchers" table
CREATE TABLE `new_vouchers` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `title` text NOT NULL, `subtitle` text NULL, `rules` text NULL, `price` integer NOT NULL, `face_value` integer NOT NULL, `limit_per_user` integer NULL, `ordered` bool NOT NULL DEFAULT (false), `begins_at` datetime NULL, `ends_at` datetime NULL, `issued` integer NOT NULL DEFAULT (0), `stock` integer NOT NULL DEFAULT (0), `returned` integer NOT NULL DEFAULT (0), `withdrawn` bool NOT NULL DEFAULT (false), `removed` bool NOT NULL DEFAULT (false), `valid_until` datetime NULL, `refunds_raised` bool NOT NULL DEFAULT (false), `source_key` text NULL, `shop_id` integer NOT NULL, CONSTRAINT `vouchers_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION, CONSTRAINT `vouchers_money` CHECK (price >= 0 AND face_value >= 0), CONSTRAINT `vouchers_stock` CHECK (stock >= 0));
-- copy rows from old table "vouchers" to new temporary table "new_vouchers"
INSERT INTO `new_vouchers` (`id`, `title`, `subtitle`, `rules`, `price`, `face_value`, `limit_per_user`, `ordered`, `begins_at`, `ends_at`, `issued`, `stock`, `returned`, `withdrawn`, `valid_until`, `refunds_raised`, `source_key`, `shop_id`) SELECT `id`, `title`, `subtitle`, `rules`, `price`, `face_value`, `limit_per_user`, `ordered`, `begins_at`, `ends_at`, `issued`, `stock`, `returned`, `withdrawn`, `valid_until`, `refunds_raised`, `source_key`, `shop_id` FROM `vouchers`;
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
-- create "new_votes" table
CREATE TABLE `new_votes` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `stars` integer NOT NULL DEFAULT (0), `blog_id` integer NOT NULL DEFAULT (0), `reviewed_at` integer NOT NULL DEFAULT (0), `has_images` bool NOT NULL DEFAULT (false), `has_worked` bool NOT NULL DEFAULT (false), `counted` integer NOT NULL DEFAULT (0), `shop_id` integer NOT NULL, `user_id` integer NOT NULL, CONSTRAINT `votes_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION, CONSTRAINT `votes_users_user` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION);
-- copy rows from old table "votes" to new temporary table "new_votes"
INSERT INTO `new_votes` (`id`, `stars`, `has_worked`, `counted`, `shop_id`, `user_id`) SELECT `id`, `stars`, `has_worked`, `counted`, `shop_id`, `user_id` FROM `votes`;
-- drop "votes" table after copying rows
DROP TABLE `votes`;
-- rename temporary table "new_votes" to "votes"
ALTER TABLE `new_votes` RENAME TO `votes`;
-- create index "vote_user_id_shop_id" to table: "votes"
CREATE UNIQUE INDEX `vote_user_id_shop_id` ON `votes` (`user_id`, `shop_id`);
-- create index "vote_shop_id_reviewed_at_blog_id" to table: "votes"
CREATE INDEX `vote_shop_id_reviewed_at_blog_id` ON `votes` (`shop_id`, `reviewed_at`, `blog_id`);
-- create index "vote_shop_id_counted_reviewed_at_blog_id" to table: "votes"
CREATE INDEX `vote_shop_id_counted_reviewed_at_blog_id` ON `votes` (`shop_id`, `counted`, `reviewed_at`, `blog_id`);
-- create index "vote_shop_id_has_images_reviewed_at_blog_id" to table: "votes"
CREATE INDEX `vote_shop_id_has_images_reviewed_at_blog_id` ON `votes` (`shop_id`, `has_images`, `reviewed_at`, `blog_id`);
-- create "new_shops" table
CREATE TABLE `new_shops` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `image_urls` json NULL, `area` text NULL, `address` text NULL, `latitude` real NOT NULL, `longitude` real NOT NULL, `strip` integer NOT NULL, `average_price` integer NULL, `open_hours` text NULL, `phone` text NULL, `website` text NULL, `tags` json NULL, `closed` bool NOT NULL DEFAULT (false), `merged_into_id` integer NOT NULL DEFAULT (0), `revision` integer NOT NULL DEFAULT (0), `rating_count` integer NOT NULL DEFAULT (0), `rating_tenths` integer NOT NULL DEFAULT (0), `rating_rank` integer NOT NULL DEFAULT (0), `votes_of_1` integer NOT NULL DEFAULT (0), `votes_of_2` integer NOT NULL DEFAULT (0), `votes_of_3` integer NOT NULL DEFAULT (0), `votes_of_4` integer NOT NULL DEFAULT (0), `votes_of_5` integer NOT NULL DEFAULT (0), `sold_count` integer NOT NULL DEFAULT (0), `base_rating_count` integer NOT NULL DEFAULT (0), `base_rating_tenths` integer NOT NULL DEFAULT (0), `base_sold_count` integer NOT NULL DEFAULT (0), `edited_fields` json NULL, `unsure_fields` json NULL, `source_key` text NULL, `type_id` integer NOT NULL, CONSTRAINT `shops_shop_types_type` FOREIGN KEY (`type_id`) REFERENCES `shop_types` (`id`) ON DELETE NO ACTION, CONSTRAINT `shops_counts` CHECK (rating_count >= 0 AND sold_count >= 0));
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
-- create index "shop_merged_into_id" to table: "shops"
CREATE INDEX `shop_merged_into_id` ON `shops` (`merged_into_id`) WHERE merged_into_id <> 0;
-- create index "shop_strip_longitude_latitude_id" to table: "shops"
CREATE INDEX `shop_strip_longitude_latitude_id` ON `shops` (`strip`, `longitude`, `latitude`, `id`);
-- create "data_exports" table
CREATE TABLE `data_exports` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `user_id` integer NOT NULL, `file` text NOT NULL, `requested_at` datetime NOT NULL, `expires_at` datetime NULL);
-- create index "data_exports_file_key" to table: "data_exports"
CREATE UNIQUE INDEX `data_exports_file_key` ON `data_exports` (`file`);
-- create index "dataexport_user_id_id" to table: "data_exports"
CREATE INDEX `dataexport_user_id_id` ON `data_exports` (`user_id`, `id`);
-- create "former_phones" table
CREATE TABLE `former_phones` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `digest` text NOT NULL, `user_id` integer NOT NULL, `left_at` integer NOT NULL, `heir_id` integer NOT NULL DEFAULT (0));
-- create "pair_scans" table
CREATE TABLE `pair_scans` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `revision` integer NOT NULL, `row_id` integer NOT NULL);
-- create "shop_pairs" table
CREATE TABLE `shop_pairs` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `shop_id` integer NOT NULL, `other_id` integer NOT NULL, `apart` bool NOT NULL DEFAULT (false));
-- create index "shoppair_shop_id_other_id" to table: "shop_pairs"
CREATE UNIQUE INDEX `shoppair_shop_id_other_id` ON `shop_pairs` (`shop_id`, `other_id`);
-- create index "shoppair_other_id" to table: "shop_pairs"
CREATE INDEX `shoppair_other_id` ON `shop_pairs` (`other_id`);
-- create "shop_replies" table
CREATE TABLE `shop_replies` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `shop_id` integer NOT NULL, `author_id` integer NOT NULL, `content` text NOT NULL, `created_at` datetime NOT NULL, `edited_at` datetime NULL, `blog_id` integer NOT NULL, CONSTRAINT `shop_replies_blogs_blog` FOREIGN KEY (`blog_id`) REFERENCES `blogs` (`id`) ON DELETE CASCADE);
-- create index "shopreply_blog_id" to table: "shop_replies"
CREATE UNIQUE INDEX `shopreply_blog_id` ON `shop_replies` (`blog_id`);
-- create index "shopreply_author_id_id" to table: "shop_replies"
CREATE INDEX `shopreply_author_id_id` ON `shop_replies` (`author_id`, `id`);
-- create "shop_requests" table
CREATE TABLE `shop_requests` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `kind` text NOT NULL, `status` text NOT NULL, `author_id` integer NOT NULL, `shop_id` integer NOT NULL DEFAULT (0), `wanted` text NOT NULL, `image_urls` json NULL, `judged` text NOT NULL DEFAULT (''), `note` text NULL, `reason` text NULL, `created_at` datetime NOT NULL);
-- create index "shoprequest_status_id" to table: "shop_requests"
CREATE INDEX `shoprequest_status_id` ON `shop_requests` (`status`, `id`);
-- create index "shoprequest_author_id_id" to table: "shop_requests"
CREATE INDEX `shoprequest_author_id_id` ON `shop_requests` (`author_id`, `id`);
-- create index "shoprequest_shop_id" to table: "shop_requests"
CREATE INDEX `shoprequest_shop_id` ON `shop_requests` (`shop_id`);
-- enable back the enforcement of foreign-keys constraints
PRAGMA foreign_keys = on;
