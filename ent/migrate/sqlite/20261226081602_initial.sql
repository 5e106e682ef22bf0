-- +goose Up
-- create "blogs" table
CREATE TABLE `blogs` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `title` text NOT NULL, `content` text NOT NULL, `image_urls` json NULL, `rating` integer NULL, `score` integer NOT NULL, `edited_at` datetime NULL, `like_count` integer NOT NULL DEFAULT (0), `base_like_count` integer NOT NULL DEFAULT (0), `last_liked_at` integer NOT NULL DEFAULT (0), `comment_count` integer NOT NULL DEFAULT (0), `source_key` text NULL, `author_id` integer NOT NULL, `shop_id` integer NULL, CONSTRAINT `blogs_users_author` FOREIGN KEY (`author_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `blogs_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE SET NULL, CONSTRAINT `blogs_counts` CHECK (like_count >= 0 AND comment_count >= 0), CONSTRAINT `blogs_rating` CHECK (rating >= 1 AND rating <= 5));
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
-- create index "blog_shop_id_author_id_score" to table: "blogs"
CREATE INDEX `blog_shop_id_author_id_score` ON `blogs` (`shop_id`, `author_id`, `score`) WHERE rating IS NOT NULL;
-- create "comments" table
CREATE TABLE `comments` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `content` text NOT NULL, `created_at` integer NOT NULL, `source_key` text NULL, `blog_id` integer NOT NULL, `author_id` integer NOT NULL, `reply_to_id` integer NULL, CONSTRAINT `comments_blogs_blog` FOREIGN KEY (`blog_id`) REFERENCES `blogs` (`id`) ON DELETE CASCADE, CONSTRAINT `comments_users_author` FOREIGN KEY (`author_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `comments_comments_replies` FOREIGN KEY (`reply_to_id`) REFERENCES `comments` (`id`) ON DELETE SET NULL);
-- create index "comments_source_key_key" to table: "comments"
CREATE UNIQUE INDEX `comments_source_key_key` ON `comments` (`source_key`);
-- create index "comment_blog_id_created_at_id" to table: "comments"
CREATE INDEX `comment_blog_id_created_at_id` ON `comments` (`blog_id`, `created_at`, `id`);
-- create index "comment_reply_to_id" to table: "comments"
CREATE INDEX `comment_reply_to_id` ON `comments` (`reply_to_id`);
-- create "feed_clocks" table
CREATE TABLE `feed_clocks` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `score` integer NOT NULL);
-- create "feed_events" table
CREATE TABLE `feed_events` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `kind` text NOT NULL, `blog_id` integer NOT NULL, `author_id` integer NOT NULL, `large_author` bool NOT NULL, `pushed` bool NOT NULL);
-- create index "feedevent_id" to table: "feed_events"
CREATE INDEX `feedevent_id` ON `feed_events` (`id`) WHERE NOT pushed;
-- create "follows" table
CREATE TABLE `follows` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `followed_at` integer NOT NULL, `follower_id` integer NOT NULL, `followee_id` integer NOT NULL, CONSTRAINT `follows_users_follower` FOREIGN KEY (`follower_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `follows_users_followee` FOREIGN KEY (`followee_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `follows_not_self` CHECK (follower_id <> followee_id));
-- create index "follow_follower_id_followee_id" to table: "follows"
CREATE UNIQUE INDEX `follow_follower_id_followee_id` ON `follows` (`follower_id`, `followee_id`);
-- create index "follow_follower_id_followed_at_followee_id" to table: "follows"
CREATE INDEX `follow_follower_id_followed_at_followee_id` ON `follows` (`follower_id`, `followed_at`, `followee_id`);
-- create index "follow_followee_id_followed_at_follower_id" to table: "follows"
CREATE INDEX `follow_followee_id_followed_at_follower_id` ON `follows` (`followee_id`, `followed_at`, `follower_id`);
-- create "idempotency_keys" table
CREATE TABLE `idempotency_keys` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `user_id` integer NOT NULL, `operation` text NOT NULL, `client_key` text NOT NULL, `result_id` integer NOT NULL);
-- create index "idempotencykey_user_id_operation_client_key" to table: "idempotency_keys"
CREATE UNIQUE INDEX `idempotencykey_user_id_operation_client_key` ON `idempotency_keys` (`user_id`, `operation`, `client_key`);
-- create "likes" table
CREATE TABLE `likes` (`liked_at` integer NOT NULL, `user_id` integer NOT NULL, `blog_id` integer NOT NULL, PRIMARY KEY (`user_id`, `blog_id`), CONSTRAINT `likes_users_user` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `likes_blogs_blog` FOREIGN KEY (`blog_id`) REFERENCES `blogs` (`id`) ON DELETE CASCADE);
-- create index "like_blog_id_liked_at_user_id" to table: "likes"
CREATE INDEX `like_blog_id_liked_at_user_id` ON `likes` (`blog_id`, `liked_at`, `user_id`);
-- create index "like_user_id_liked_at_blog_id" to table: "likes"
CREATE INDEX `like_user_id_liked_at_blog_id` ON `likes` (`user_id`, `liked_at`, `blog_id`);
-- create "orders" table
CREATE TABLE `orders` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `flash` bool NOT NULL, `status` text NOT NULL, `history` text NOT NULL, `price` integer NOT NULL, `created_at` integer NOT NULL, `pay_by` integer NOT NULL, `paid_at` datetime NULL, `redeemed_at` datetime NULL, `payment_reference` text NULL, `buyer_id` integer NOT NULL, `voucher_id` integer NOT NULL, CONSTRAINT `orders_users_buyer` FOREIGN KEY (`buyer_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `orders_vouchers_voucher` FOREIGN KEY (`voucher_id`) REFERENCES `vouchers` (`id`) ON DELETE NO ACTION);
-- create index "order_one_live_per_buyer" to table: "orders"
CREATE UNIQUE INDEX `order_one_live_per_buyer` ON `orders` (`voucher_id`, `buyer_id`) WHERE flash AND status IN ('UNPAID', 'PAID', 'REDEEMED');
-- create index "order_payment_reference" to table: "orders"
CREATE UNIQUE INDEX `order_payment_reference` ON `orders` (`payment_reference`) WHERE payment_reference IS NOT NULL;
-- create index "order_sold" to table: "orders"
CREATE INDEX `order_sold` ON `orders` (`voucher_id`) WHERE status IN ('PAID', 'REDEEMED');
-- create index "order_buyer_id_created_at_id" to table: "orders"
CREATE INDEX `order_buyer_id_created_at_id` ON `orders` (`buyer_id`, `created_at`, `id`);
-- create index "order_pay_by" to table: "orders"
CREATE INDEX `order_pay_by` ON `orders` (`pay_by`) WHERE status = 'UNPAID';
-- create "outbox_entries" table
CREATE TABLE `outbox_entries` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `stale_keys` text NOT NULL, `created_at` integer NOT NULL);
-- create "sessions" table
CREATE TABLE `sessions` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `token_hash` blob NOT NULL, `expires_at` datetime NOT NULL, `user_id` integer NOT NULL, CONSTRAINT `sessions_users_user` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION);
-- create index "session_user_id" to table: "sessions"
CREATE INDEX `session_user_id` ON `sessions` (`user_id`);
-- create index "session_expires_at" to table: "sessions"
CREATE INDEX `session_expires_at` ON `sessions` (`expires_at`);
-- create "shops" table
CREATE TABLE `shops` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `folded_name` text NOT NULL, `name_grams` json NOT NULL, `image_urls` json NULL, `area` text NULL, `address` text NULL, `latitude` real NOT NULL, `longitude` real NOT NULL, `strip` integer NOT NULL, `average_price` integer NULL, `open_hours` text NULL, `rating_count` integer NOT NULL DEFAULT (0), `rating_tenths` integer NOT NULL DEFAULT (0), `rating_rank` integer NOT NULL DEFAULT (0), `sold_count` integer NOT NULL DEFAULT (0), `base_rating_count` integer NOT NULL DEFAULT (0), `base_rating_tenths` integer NOT NULL DEFAULT (0), `base_sold_count` integer NOT NULL DEFAULT (0), `source_key` text NULL, `type_id` integer NOT NULL, CONSTRAINT `shops_shop_types_type` FOREIGN KEY (`type_id`) REFERENCES `shop_types` (`id`) ON DELETE NO ACTION, CONSTRAINT `shops_counts` CHECK (rating_count >= 0 AND sold_count >= 0));
-- create index "shops_source_key_key" to table: "shops"
CREATE UNIQUE INDEX `shops_source_key_key` ON `shops` (`source_key`);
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
-- create "shop_types" table
CREATE TABLE `shop_types` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `folded_name` text NOT NULL, `icon_url` text NULL, `sort` integer NOT NULL DEFAULT (0));
-- create index "shop_types_folded_name_key" to table: "shop_types"
CREATE UNIQUE INDEX `shop_types_folded_name_key` ON `shop_types` (`folded_name`);
-- create "sites" table
CREATE TABLE `sites` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `secret` blob NOT NULL, `currency` text NOT NULL);
-- create "users" table
CREATE TABLE `users` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `phone` text NOT NULL, `nickname` text NOT NULL, `avatar_url` text NULL, `bio` text NULL, `city` text NULL, `created_at` datetime NOT NULL, `follower_count` integer NOT NULL DEFAULT (0), `following_count` integer NOT NULL DEFAULT (0), `checked_in_on` text NULL, `check_in_streak` integer NOT NULL DEFAULT (0), CONSTRAINT `users_counts` CHECK (follower_count >= 0 AND following_count >= 0));
-- create index "users_phone_key" to table: "users"
CREATE UNIQUE INDEX `users_phone_key` ON `users` (`phone`);
-- create "visit_days" table
CREATE TABLE `visit_days` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `day` text NOT NULL, `visitors` integer NOT NULL);
-- create index "visit_days_day_key" to table: "visit_days"
CREATE UNIQUE INDEX `visit_days_day_key` ON `visit_days` (`day`);
-- create "vouchers" table
CREATE TABLE `vouchers` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `title` text NOT NULL, `subtitle` text NULL, `rules` text NULL, `price` integer NOT NULL, `face_value` integer NOT NULL, `begins_at` datetime NULL, `ends_at` datetime NULL, `issued` integer NOT NULL DEFAULT (0), `stock` integer NOT NULL DEFAULT (0), `returned` integer NOT NULL DEFAULT (0), `withdrawn` bool NOT NULL DEFAULT (false), `source_key` text NULL, `shop_id` integer NOT NULL, CONSTRAINT `vouchers_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION, CONSTRAINT `vouchers_money` CHECK (price >= 0 AND face_value >= 0), CONSTRAINT `vouchers_stock` CHECK (stock >= 0));
-- create index "vouchers_source_key_key" to table: "vouchers"
CREATE UNIQUE INDEX `vouchers_source_key_key` ON `vouchers` (`source_key`);
-- create index "voucher_shop_id_id" to table: "vouchers"
CREATE INDEX `voucher_shop_id_id` ON `vouchers` (`shop_id`, `id`);
