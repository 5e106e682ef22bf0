-- +goose Up
-- drop index "blog_shop_id_like_count_id" from table: "blogs"
DROP INDEX "blog_shop_id_like_count_id";
-- create index "blog_shop_id_like_count_id_score" to table: "blogs"
CREATE INDEX "blog_shop_id_like_count_id_score" ON "blogs" ("shop_id", "like_count", "id", "score");
