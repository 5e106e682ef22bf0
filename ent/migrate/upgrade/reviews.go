package upgrade

import (
	"context"
	"database/sql"
)

// linkReviews marks the blogs that have images, and has each vote name its blog.
func linkReviews(ctx context.Context, tx *sql.Tx) error {
	if err := exec(ctx, tx, `UPDATE blogs SET has_images = true WHERE CAST(image_urls AS text) LIKE '["%'`); err != nil {
		return err
	}
	return exec(ctx, tx, `
		UPDATE votes SET blog_id = b.id, reviewed_at = b.score, has_images = b.has_images FROM blogs b
		WHERE b.shop_id = votes.shop_id AND b.author_id = votes.user_id AND b.rating IS NOT NULL AND b.score = (
			SELECT max(score) FROM blogs WHERE shop_id = b.shop_id AND author_id = b.author_id AND rating IS NOT NULL)`)
}
