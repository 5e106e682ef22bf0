package media

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuse "github.com/tandian/tandian/ent/imageuse"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Column is where a feature keeps image URLs. The feature calls Save with every write to it.
type Column struct {
	// Name is TABLE.COLUMN. It is stored with each use, so it must not change.
	Name string
	// Argument is the one that a refusal blames.
	Argument string
	// Remove edits a row, if it still exists, so that it is Without an upload that a moderator has removed elsewhere.
	Remove func(ctx context.Context, tx *outbox.Tx, rowID int64, upload string) error

	service *Service
}

// Declare adds a column, before the server starts.
func (s *Service) Declare(column Column) *Column {
	column.service = s
	s.columns[column.Name] = &column
	return &column
}

// Change is a write to one row of a Column.
type Change struct {
	RowID         int64
	Before, After []string
	// UserID is who saves the images, or whose images a moderator removes.
	UserID    int64
	Moderated bool
}

// Save refuses a new URL that the user may not use, and records which uploads the row shows. It locks their rows, so
// call it as late as possible in the transaction that writes the change.
func (c *Column) Save(ctx context.Context, tx *outbox.Tx, change Change) error {
	for _, imageURL := range lo.Without(change.After, change.Before...) {
		if problem := c.service.hosts.problemWith(imageURL); problem != "" {
			return fault.Refuse(fault.Invalid, c.Argument, "the image URL %.100q %s", imageURL, problem)
		}
	}
	shown := UploadsIn(change.After...)
	removed, added := lo.Difference(UploadsIn(change.Before...), shown)
	if err := c.addUses(ctx, tx, change, added); err != nil {
		return err
	}
	// A hold is needed only until the image is used.
	if err := dropHolds(ctx, tx, change.UserID, shown); err != nil {
		return err
	}
	return c.endUses(ctx, tx, change, removed)
}

// Retain keeps the uploads that some row shows now for this row too, whatever becomes of the other. Save lets them go.
func (c *Column) Retain(ctx context.Context, tx *outbox.Tx, rowID int64, imageURLs []string) error {
	names := UploadsIn(imageURLs...)
	if len(names) == 0 {
		return nil
	}
	if err := lock(ctx, tx, names...); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `INSERT INTO image_uses (name, column_name, row_id, user_id)
		SELECT DISTINCT name, $2::text, $3::bigint, 0 FROM image_uses WHERE name = ANY($1)`, names, c.Name, rowID)
	return err
}

func (c *Column) addUses(ctx context.Context, tx *outbox.Tx, change Change, names []string) error {
	if len(names) == 0 {
		return nil
	}
	if err := lock(ctx, tx, names...); err != nil {
		return err
	}
	own, err := store.Select[string](ctx, tx, `
		SELECT name FROM image_holds WHERE name = ANY($1) AND user_id = $2 AND NOT pending
		UNION SELECT name FROM image_uses WHERE name = ANY($1) AND user_id = $2`, names, change.UserID)
	if err != nil {
		return fmt.Errorf("finding a user's uploads: %w", err)
	}
	if others := lo.Without(names, own...); len(others) > 0 {
		return fault.Refuse(fault.Invalid, c.Argument,
			"you did not upload the image %s%s, or it was deleted because nothing used it; upload it again", PathPrefix, others[0])
	}
	uses := slice.Map(names, func(name string) *ent.ImageUseCreate {
		return tx.Ent().ImageUse.Create().SetName(name).SetColumnName(c.Name).SetRowID(change.RowID).SetUserID(change.UserID)
	})
	return tx.Ent().ImageUse.CreateBulk(uses...).Exec(ctx)
}

func (c *Column) endUses(ctx context.Context, tx *outbox.Tx, change Change, names []string) error {
	if len(names) == 0 {
		return nil
	}
	_, err := tx.Ent().ImageUse.Delete().
		Where(entuse.ColumnName(c.Name), entuse.RowID(change.RowID), store.In(entuse.FieldName, names)).Exec(ctx)
	if err != nil {
		return fmt.Errorf("ending the uses of images: %w", err)
	}
	if change.Moderated {
		if err := c.service.revoke(ctx, tx, change.UserID, names); err != nil {
			return err
		}
	}
	return c.service.release(ctx, tx, names)
}

// revokedUse is a row that still has the URL of an upload which a moderator has taken from its user.
type revokedUse struct {
	Name       string `sql:"name"`
	ColumnName string `sql:"column_name"`
	RowID      int64  `sql:"row_id"`
}

// revoke ends all of a user's holds and uses of some uploads. The rows are edited later, since their locks come
// before those that the moderator's transaction holds.
func (s *Service) revoke(ctx context.Context, tx *outbox.Tx, userID int64, names []string) error {
	if err := lock(ctx, tx, names...); err != nil {
		return err
	}
	if err := dropHolds(ctx, tx, userID, names); err != nil {
		return err
	}
	uses, err := store.Select[revokedUse](ctx, tx,
		`DELETE FROM image_uses WHERE name = ANY($1) AND user_id = $2 RETURNING name, column_name, row_id`, names, userID)
	if err != nil {
		return fmt.Errorf("revoking the uses of images: %w", err)
	}
	return s.revoked.Record(ctx, tx, uses...)
}

func (s *Service) removeRevoked(ctx context.Context, e event.Occurrence[revokedUse]) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		return s.columns[e.Item.ColumnName].Remove(ctx, tx, e.Item.RowID, e.Item.Name)
	})
}

// Without returns the URLs that do not lead to an upload.
func Without(imageURLs []string, upload string) []string {
	return lo.Reject(imageURLs, func(imageURL string, _ int) bool { return slices.Contains(UploadsIn(imageURL), upload) })
}

// List returns an optional URL as a list, for a Change.
func List(imageURL *string) []string {
	if imageURL == nil {
		return nil
	}
	return []string{*imageURL}
}
