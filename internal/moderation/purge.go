package moderation

import (
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entblock "github.com/tandian/tandian/ent/block"
	entcomplaint "github.com/tandian/tandian/ent/complaint"
	entreport "github.com/tandian/tandian/ent/report"
	"github.com/tandian/tandian/internal/platform/job"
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

// PurgeBlocks ends some of the blocks that a deleted account made. Those against it wait for its phone to come back.
// It is an account.PurgeStep.
func (s *Service) PurgeBlocks(ctx context.Context, userID int64) (more bool, err error) {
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

// PurgeText takes a deleted account's words out of reports: its notes, and the excerpts that quote it. An open report
// keeps its excerpt until it is resolved, or for evidenceLife. It is an account.PurgeStep.
func (s *Service) PurgeText(ctx context.Context, userID int64) (more bool, err error) {
	return false, s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		err := tx.Ent().Report.Update().Where(entreport.AuthorID(userID), entreport.StatusNEQ(string(Open))).SetExcerpt("").Exec(ctx)
		if err != nil {
			return err
		}
		return tx.Ent().Complaint.Update().Where(entcomplaint.ReporterID(userID), entcomplaint.NoteNotNil()).ClearNote().Exec(ctx)
	})
}

// Job erases the evidence against those who deleted their accounts evidenceLife ago.
func (s *Service) Job() job.Job {
	return job.Job{Name: "erase old evidence", Every: evidenceCheck, Pass: func(ctx context.Context) error {
		return s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
			_, err := tx.Exec(ctx, `
				UPDATE reports SET excerpt = '' WHERE status = 'OPEN' AND excerpt <> ''
				AND (SELECT deleted_at FROM users WHERE users.id = author_id) < $1`, time.Now().Add(evidenceCheck-evidenceLife))
			return err
		})
	}}
}
