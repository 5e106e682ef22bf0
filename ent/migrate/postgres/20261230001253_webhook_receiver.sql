-- +goose Up
-- modify "sites" table
ALTER TABLE "sites" ADD COLUMN "sends_webhooks" boolean NULL, ADD COLUMN "paused_receiver" character varying NULL, ADD COLUMN "paused_until" bigint NULL;
