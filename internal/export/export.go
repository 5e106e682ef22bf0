// Package export gives people an archive of all that the site holds of them.
package export

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entdataexport "github.com/tandian/tandian/ent/dataexport"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// PathPrefix begins an export's URL.
	PathPrefix = "/exports/"

	interval = 24 * time.Hour
	life     = 7 * 24 * time.Hour
	// buildTimeout is also how long the export of an instance that died waits for another.
	buildTimeout = 20 * time.Minute
	// downloadTimeout replaces the deadline of an ordinary answer.
	downloadTimeout = 2 * time.Hour
	contentType     = "application/zip"
)

// Service is the feature.
type Service struct {
	// Ready is recorded when an export can be fetched.
	Ready *event.Kind[Event]

	db      *store.DB
	writer  *outbox.Writer
	storage media.Storage
	ids     *ident.Codec
	log     *slog.Logger
	columns []feature.PersonColumn

	requested, ended *event.Kind[Event]
}

// Event names an export.
type Event struct {
	ExportID, UserID int64
	File             string
}

// New returns the feature, which keeps its archives beside the images.
func New(on feature.Platform, storage media.Storage, ids *ident.Codec) *Service {
	s := &Service{
		Ready: event.NewKind[Event](on.Events), requested: event.NewKind[Event](on.Events), ended: event.NewKind[Event](on.Events),
		db: on.DB, writer: on.Writer, storage: storage, ids: ids, log: on.Log,
	}
	s.requested.OneByOne(event.Options{Name: "build exports", Timeout: buildTimeout}, s.build)
	s.ended.OneByOne(event.Options{Name: "delete exports"}, s.delete)
	return s
}

// Include adds columns to those that an export is made of. Call it before the server starts.
func (s *Service) Include(columns ...feature.PersonColumn) { s.columns = append(s.columns, columns...) }

// Hooks end a deleted account's export.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{People: []feature.PersonColumn{{Name: "data_exports.user_id", Close: s.end, Withheld: "It is the export."}}}
}

// Request queues an export in place of the actor's earlier one. A suspended user may ask too.
func (s *Service) Request(ctx context.Context, by actor.Actor) (*ent.DataExport, error) {
	if err := by.RequireUser(); err != nil {
		return nil, err
	}
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.DataExport, error) {
		users, err := account.Lock(ctx, tx, by.UserID)
		if err != nil || users[by.UserID] == nil {
			return nil, cmp.Or[error](err, account.ErrSessionEnded)
		}
		now := time.Now().Truncate(time.Microsecond)
		tooSoon, err := tx.Ent().DataExport.Query().Where(entdataexport.UserID(by.UserID), entdataexport.RequestedAtGT(now.Add(-interval))).Exist(ctx)
		if err != nil || tooSoon {
			return nil, cmp.Or[error](err, fault.Refuse(fault.LimitReached, "", "you can ask for one export a day"))
		}
		if err := s.end(ctx, tx, by.UserID); err != nil {
			return nil, err
		}
		row, err := tx.Ent().DataExport.Create().SetUserID(by.UserID).SetFile("tandian-" + rand.Text() + ".zip").SetRequestedAt(now).Save(ctx)
		if err != nil {
			return nil, fmt.Errorf("storing an export: %w", err)
		}
		return row, s.requested.Record(ctx, tx, Event{ExportID: row.ID, UserID: row.UserID, File: row.File})
	})
}

// Latest returns the actor's export, or nil.
func (s *Service) Latest(ctx context.Context, by actor.Actor) (*ent.DataExport, error) {
	unexpired := entdataexport.Or(entdataexport.ExpiresAtIsNil(), entdataexport.ExpiresAtGT(time.Now()))
	return store.Found(s.db.Ent().DataExport.Query().Where(entdataexport.UserID(by.UserID), unexpired).First(ctx))
}

// URL is nil until an export is ready.
func URL(row *ent.DataExport) *string {
	return lo.Ternary(row.ExpiresAt == nil, nil, new(PathPrefix+row.File))
}

// end stops a user's link at once, and has its file deleted.
func (s *Service) end(ctx context.Context, tx *outbox.Tx, userID int64) error {
	ended, err := store.Select[Event](ctx, tx, `DELETE FROM data_exports WHERE user_id = $1 RETURNING file`, userID)
	if err != nil {
		return fmt.Errorf("ending an export: %w", err)
	}
	return s.ended.Record(ctx, tx, ended...)
}

func (s *Service) delete(ctx context.Context, e event.Occurrence[Event]) error {
	if err := s.storage.Delete(ctx, e.Item.File); err != nil {
		return err
	}
	_, err := s.db.Write(ctx, `DELETE FROM data_exports WHERE file = $1`, e.Item.File)
	return err
}

// build streams the archive into the store as it is written.
func (s *Service) build(ctx context.Context, e event.Occurrence[Event]) error {
	wanted := e.Item
	row, err := store.Found(s.db.Ent().DataExport.Query().Where(entdataexport.File(wanted.File)).Only(ctx))
	if err != nil || row != nil && row.ExpiresAt != nil {
		return err
	}
	if row == nil { // An earlier attempt may have left the file.
		return s.storage.Delete(ctx, wanted.File)
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		writer.CloseWithError(job.Safely(ctx, func(ctx context.Context) error { return s.writeArchive(ctx, writer, wanted.UserID) }))
	}()
	if err := s.storage.PutStream(ctx, wanted.File, contentType, reader); err != nil {
		return fmt.Errorf("building export %d: %w", wanted.ExportID, err)
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		expiry := time.Now().Add(life).Truncate(time.Microsecond)
		kept, err := tx.Ent().DataExport.Update().Where(entdataexport.File(wanted.File)).SetExpiresAt(expiry).Save(ctx)
		if err != nil || kept == 0 { // The account was deleted meanwhile.
			return cmp.Or(err, s.ended.Record(ctx, tx, wanted))
		}
		return cmp.Or(s.ended.RecordAt(ctx, tx, expiry, wanted), s.Ready.Record(ctx, tx, wanted))
	})
}
