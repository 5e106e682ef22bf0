package moderation

import (
	"context"

	"github.com/tandian/tandian/ent"
	entblock "github.com/tandian/tandian/ent/block"
	entcomplaint "github.com/tandian/tandian/ent/complaint"
	entreport "github.com/tandian/tandian/ent/report"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const purgeBatch = 1000

// PurgeBlocks ends some of a deleted account's blocks, on either side. It is an account.PurgeStep.
func (s *Service) PurgeBlocks(ctx context.Context, userID int64) (more bool, err error) {
	rows, err := s.db.Ent().Block.Query().
		Where(entblock.Or(entblock.BlockerID(userID), entblock.BlockedID(userID))).Limit(purgeBatch).All(ctx)
	if err != nil || len(rows) == 0 {
		return false, err
	}
	return true, s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		for _, row := range rows {
			s.features.Visibility.InvalidateBlocks(tx, row.BlockerID, row.BlockedID)
		}
		ids := slice.Map(rows, func(row *ent.Block) int64 { return row.ID })
		_, err := tx.Ent().Block.Delete().Where(store.In(entblock.FieldID, ids)).Exec(ctx)
		return err
	})
}

// PurgeText takes a deleted account's words out of reports: its notes, and the
// excerpts that quote it. The reports stay. It is an account.PurgeStep.
func (s *Service) PurgeText(ctx context.Context, userID int64) (more bool, err error) {
	return false, s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		if err := tx.Ent().Report.Update().Where(entreport.AuthorID(userID), entreport.ExcerptNEQ("")).SetExcerpt("").Exec(ctx); err != nil {
			return err
		}
		return tx.Ent().Complaint.Update().Where(entcomplaint.ReporterID(userID), entcomplaint.NoteNotNil()).ClearNote().Exec(ctx)
	})
}
