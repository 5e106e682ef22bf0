-- +goose Up
-- disable the enforcement of foreign-keys constraints
PRAGMA foreign_keys = off;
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
-- create "former_type_names" table
CREATE TABLE `former_type_names` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `folded_name` text NOT NULL, `type_id` integer NOT NULL, CONSTRAINT `former_type_names_shop_types_type` FOREIGN KEY (`type_id`) REFERENCES `shop_types` (`id`) ON DELETE NO ACTION);
-- create index "former_type_names_folded_name_key" to table: "former_type_names"
CREATE UNIQUE INDEX `former_type_names_folded_name_key` ON `former_type_names` (`folded_name`);
-- create "saved_shops" table
CREATE TABLE `saved_shops` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `saved_at` integer NOT NULL, `user_id` integer NOT NULL, `shop_id` integer NOT NULL, CONSTRAINT `saved_shops_users_user` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE NO ACTION, CONSTRAINT `saved_shops_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION);
-- create index "savedshop_user_id_shop_id" to table: "saved_shops"
CREATE UNIQUE INDEX `savedshop_user_id_shop_id` ON `saved_shops` (`user_id`, `shop_id`);
-- create index "savedshop_user_id_saved_at_shop_id" to table: "saved_shops"
CREATE INDEX `savedshop_user_id_saved_at_shop_id` ON `saved_shops` (`user_id`, `saved_at`, `shop_id`);
-- create "shop_clocks" table
CREATE TABLE `shop_clocks` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `revision` integer NOT NULL);
-- enable back the enforcement of foreign-keys constraints
PRAGMA foreign_keys = on;
