-- +goose Up
-- add column "sends_webhooks" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `sends_webhooks` bool NULL;
-- add column "paused_receiver" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `paused_receiver` text NULL;
-- add column "paused_until" to table: "sites"
ALTER TABLE `sites` ADD COLUMN `paused_until` integer NULL;
