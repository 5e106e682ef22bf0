-- +goose Up
-- add column "edited_fields" to table: "shops"
ALTER TABLE `shops` ADD COLUMN `edited_fields` json NULL;
-- add column "unsure_fields" to table: "shops"
ALTER TABLE `shops` ADD COLUMN `unsure_fields` json NULL;
-- create "import_marks" table
CREATE TABLE `import_marks` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `key` text NOT NULL);
-- create index "import_marks_key_key" to table: "import_marks"
CREATE UNIQUE INDEX `import_marks_key_key` ON `import_marks` (`key`);
-- create "shop_sources" table
CREATE TABLE `shop_sources` (`id` integer NOT NULL PRIMARY KEY AUTOINCREMENT, `key` text NOT NULL, `said` json NULL, `shop_id` integer NOT NULL, CONSTRAINT `shop_sources_shops_shop` FOREIGN KEY (`shop_id`) REFERENCES `shops` (`id`) ON DELETE NO ACTION);
-- create index "shop_sources_key_key" to table: "shop_sources"
CREATE UNIQUE INDEX `shop_sources_key_key` ON `shop_sources` (`key`);
-- create index "shopsource_shop_id" to table: "shop_sources"
CREATE INDEX `shopsource_shop_id` ON `shop_sources` (`shop_id`);
