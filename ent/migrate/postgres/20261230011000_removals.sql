-- +goose Up
-- An instance of release 1 or 2 that was left running would write by the old rules. Its writes all need one of these
-- columns, so it fails instead.
ALTER TABLE "outbox_entries" RENAME COLUMN "stale_keys" TO "redis_keys";
ALTER TABLE "events" RENAME COLUMN "items" TO "payload";
-- drop index "order_unbooked" from table: "orders"
DROP INDEX "order_unbooked";
-- modify "orders" table
ALTER TABLE "orders" DROP COLUMN "history", DROP COLUMN "paid_at", DROP COLUMN "redeemed_at", DROP COLUMN "steps", DROP COLUMN "booked_status";
-- drop index "shop_rating_rank_id" from table: "shops"
DROP INDEX "shop_rating_rank_id";
-- drop index "shop_type_id_rating_count_id" from table: "shops"
DROP INDEX "shop_type_id_rating_count_id";
-- drop index "shop_type_id_rating_rank_id" from table: "shops"
DROP INDEX "shop_type_id_rating_rank_id";
-- modify "shops" table
ALTER TABLE "shops" DROP COLUMN "folded_name", DROP COLUMN "name_grams";
-- create index "shop_strip_longitude_latitude_id" to table: "shops"
CREATE INDEX "shop_strip_longitude_latitude_id" ON "shops" ("strip", "longitude", "latitude", "id");
-- create index "shop_type_id" to table: "shops"
CREATE INDEX "shop_type_id" ON "shops" ("type_id");
