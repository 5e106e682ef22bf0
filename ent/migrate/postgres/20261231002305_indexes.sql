-- +goose Up
-- drop index "blog_shop_id_like_count_id" from table: "blogs"
DROP INDEX "blog_shop_id_like_count_id";
-- create index "blog_shop_id_like_count_id_score" to table: "blogs"
CREATE INDEX "blog_shop_id_like_count_id_score" ON "blogs" ("shop_id", "like_count", "id", "score");
-- create index "formerphone_digest_user_id" to table: "former_phones"
CREATE UNIQUE INDEX "formerphone_digest_user_id" ON "former_phones" ("digest", "user_id");
-- create index "formerphone_heir_id" to table: "former_phones"
CREATE INDEX "formerphone_heir_id" ON "former_phones" ("heir_id");
-- create index "formerphone_user_id" to table: "former_phones"
CREATE INDEX "formerphone_user_id" ON "former_phones" ("user_id");
-- create index "shopreply_shop_id" to table: "shop_replies"
CREATE INDEX "shopreply_shop_id" ON "shop_replies" ("shop_id");
-- create index "shop_closed" to table: "shops"
CREATE INDEX "shop_closed" ON "shops" ("revision", "id") WHERE (closed AND (merged_into_id = 0));
