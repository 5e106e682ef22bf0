-- +goose Up
-- disable the enforcement of foreign-keys constraints
PRAGMA foreign_keys = off;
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
-- drop index "blog_image_urls" from table: "blogs"
DROP INDEX `blog_image_urls`;
-- drop index "shop_image_urls" from table: "shops"
DROP INDEX `shop_image_urls`;
-- create "image_uses" table
CREATE TABLE `image_uses` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `name` text NOT NULL, `column_name` text NOT NULL, `row_id` integer NOT NULL, `user_id` integer NOT NULL);
-- create index "imageuse_name_column_name_row_id" to table: "image_uses"
CREATE UNIQUE INDEX `imageuse_name_column_name_row_id` ON `image_uses` (`name`, `column_name`, `row_id`);
-- create index "imageuse_name_user_id" to table: "image_uses"
CREATE INDEX `imageuse_name_user_id` ON `image_uses` (`name`, `user_id`);
-- enable back the enforcement of foreign-keys constraints
PRAGMA foreign_keys = on;
