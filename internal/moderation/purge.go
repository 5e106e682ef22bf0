package moderation

import (
	"context"
	"errors"
	"time"

	"github.com/tandian/tandian/ent"
	entblock "github.com/tandian/tandian/ent/block"
	entreport "github.com/tandian/tandian/ent/report"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	purgeBatch = 1000
	// evidenceLife is the longest that an open report quotes a deleted account.
	evidenceLife  = 30 * 24 * time.Hour
	evidenceCheck = time.Hour
)

// eraseBlocks ends some of the blocks that a deleted account made.
func (s *Service) eraseBlocks(ctx context.Context, userID int64) (more bool, err error) {
	rows, err := s.db.Ent().Block.Query().Where(entblock.BlockerID(userID)).Limit(purgeBatch).All(ctx)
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

// eraseExcerpts leaves an open report its excerpt until it is resolved, or for evidenceLife.
func (s *Service) eraseExcerpts(ctx context.Context, userID int64) (more bool, err error) {
	_, err = s.db.Write(ctx, `UPDATE reports SET excerpt = '' WHERE author_id = $1 AND status <> 'OPEN'`, userID)
	return false, err
}

func (s *Service) eraseNotes(ctx context.Context, userID int64) (more bool, err error) {
	_, err = s.db.Write(ctx, `UPDATE complaints SET note = NULL WHERE reporter_id = $1 AND note IS NOT NULL`, userID)
	return false, err
}

func (s *Service) eraseOldEvidence(ctx context.Context) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		ids, err := store.Select[int64](ctx, tx, `
			UPDATE reports SET excerpt = '' WHERE status = 'OPEN' AND excerpt <> ''
			AND (SELECT deleted_at FROM users WHERE users.id = author_id) < $1 RETURNING id`, time.Now().Add(evidenceCheck-evidenceLife))
		if err != nil || len(ids) == 0 {
			return err
		}
		reports, err := tx.Ent().Report.Query().Where(store.In(entreport.FieldID, ids)).All(ctx)
		for _, report := range reports {
			err = errors.Join(err, s.releaseImages(ctx, tx, report))
		}
		return err
	})
}

// releaseImages lets go of a locked report's evidence.
func (s *Service) releaseImages(ctx context.Context, tx *outbox.Tx, report *ent.Report) error {
	if len(report.ImageUrls) == 0 {
		return nil
	}
	if err := tx.Ent().Report.UpdateOneID(report.ID).ClearImageUrls().Exec(ctx); err != nil {
		return err
	}
	return s.images.Save(ctx, tx, media.Change{RowID: report.ID, Before: report.ImageUrls})
}
