package media

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entimage "github.com/tandian/tandian/ent/storedimage"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Change is a write to the image URLs of a blog, a profile, a shop or a type.
type Change struct {
	Before, After []string
	// OwnerID is the user whose images these are, or the admin who saves them. It is 0 for an import.
	OwnerID int64
	// Moderated is true if a moderator takes the images from their owner.
	Moderated bool
	// Path is the argument that a refusal blames.
	Path string
}

// Save refuses an upload that has been deleted, and has those that lose their last use deleted. It locks the images'
// rows, so call it as late as possible in the transaction that writes the change.
func (s *Service) Save(ctx context.Context, tx *outbox.Tx, change Change) error {
	before, after := uploadsIn(change.Before), uploadsIn(change.After)
	removed, added := lo.Difference(before, after)
	rows, err := lock(ctx, tx, true, added...)
	if err != nil {
		return err
	}
	if gone, found := lo.Find(rows, func(row *ent.StoredImage) bool { return row.Deleted }); found {
		return fault.Refuse(fault.Invalid, change.Path,
			"the image %s%s was deleted, because nothing used it; upload it again", PathPrefix, gone.Name)
	}
	// The owner's hold is needed only until the image is used, and must not keep an image that a moderator removed.
	released := after
	if change.Moderated {
		released = slices.Concat(after, removed)
	}
	if err := dropHolds(ctx, tx, change.OwnerID, released); err != nil {
		return fmt.Errorf("ending the holds on images: %w", err)
	}
	return s.maybeUnused.Record(ctx, tx, slice.Map(removed, func(name string) candidate {
		return candidate{Name: name, LostUse: true}
	})...)
}

// List returns an optional URL as a list, for a Change.
func List(imageURL *string) []string {
	if imageURL == nil {
		return nil
	}
	return []string{*imageURL}
}

// uploadPath matches the path of an upload or its thumbnail under any host, since a site does not know its own names.
var uploadPath = regexp.MustCompile(PathPrefix + `(?:\d+/)?([0-9a-f]{32}-\d{1,5}x\d{1,5}\.(?:jpg|png|webp))`)

// uploadsIn returns the names of the uploads that the URLs lead to, each once.
func uploadsIn(imageURLs []string) (names []string) {
	for _, imageURL := range imageURLs {
		if match := uploadPath.FindStringSubmatch(imageURL); match != nil {
			names = append(names, match[1])
		}
	}
	return lo.Uniq(names)
}

// lock locks the images' rows in the order of their names, and makes those that are missing. inherited marks a new row
// as an image that release 1 stored, which is kept until it loses a use.
func lock(ctx context.Context, tx *outbox.Tx, inherited bool, names ...string) ([]*ent.StoredImage, error) {
	if len(names) == 0 {
		return nil, nil
	}
	images := tx.Ent().StoredImage
	rows := slice.Map(slices.Sorted(slices.Values(names)), func(name string) *ent.StoredImageCreate {
		return images.Create().SetName(name).SetInherited(inherited)
	})
	if err := images.CreateBulk(rows...).OnConflictColumns(entimage.FieldName).UpdateName().Exec(ctx); err != nil {
		return nil, fmt.Errorf("locking images: %w", err)
	}
	return images.Query().Where(store.In(entimage.FieldName, names)).All(ctx)
}
