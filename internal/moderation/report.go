package moderation

import (
	"cmp"
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entcomplaint "github.com/tandian/tandian/ent/complaint"
	entreport "github.com/tandian/tandian/ent/report"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const maxNote = 500

// Reason is the API's ReportReason.
type Reason string

// Status is the API's ReportStatus.
type Status string

// A report is open until a moderator resolves it.
const (
	Open      Status = "OPEN"
	Upheld    Status = "UPHELD"
	Dismissed Status = "DISMISSED"
)

// Report adds the actor's complaint to the subject's open report, or opens one. Someone who complains again is counted
// once, and a new note replaces their earlier one.
func (s *Service) Report(ctx context.Context, by actor.Actor, subject Subject, reason Reason, note *string) error {
	if err := cmp.Or(by.RequireActive(), input.OptionalMultiline("note", note, maxNote)); err != nil {
		return err
	}
	if input.Visible(lo.FromPtr(note)) == "" {
		note = nil
	}
	found, err := s.quote(ctx, subject)
	if err != nil {
		return err
	}
	if found == nil {
		return fault.Missing("id", "blog, comment, reply, user, shop or voucher")
	}
	if found.authorID == by.UserID {
		return input.Refuse("id", "is your own, so you cannot report it")
	}
	if subject.Kind == ident.Shop {
		subject.ID = found.shopID
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		report, err := openReport(ctx, tx, subject, found)
		if err != nil {
			return err
		}
		if report.ReporterCount == 0 {
			if err := cmp.Or(s.images.Retain(ctx, tx, report.ID, found.images), s.Reported.Record(ctx, tx, ReportEvent{report.ID})); err != nil {
				return err
			}
		}
		return complain(ctx, tx, report, by.UserID, reason, note)
	})
}

// openReport returns the subject's open report, locked. It creates one if there is none.
func openReport(ctx context.Context, tx *outbox.Tx, subject Subject, found *quotation) (*ent.Report, error) {
	// Reports are listed oldest first, so a slow clock must not put a new one behind a cursor.
	createdAt, err := store.SelectOne[int64](ctx, tx,
		`SELECT GREATEST($1::bigint, COALESCE(max(created_at), 0) + 1) FROM reports WHERE status = 'OPEN'`, time.Now().UnixMicro())
	if err != nil {
		return nil, err
	}
	id, err := tx.Ent().Report.Create().SetSubjectKind(string(subject.Kind)).SetSubjectID(subject.ID).
		SetAuthorID(found.authorID).SetExcerpt(found.text).SetImageUrls(found.images).SetStatus(string(Open)).SetCreatedAt(createdAt).
		OnConflict(
			entsql.ConflictColumns(entreport.FieldSubjectKind, entreport.FieldSubjectID),
			entsql.ConflictWhere(entsql.ExprP("status = 'OPEN'")),
		).UpdateStatus().ID(ctx)
	if err != nil {
		return nil, err
	}
	return tx.Ent().Report.Get(ctx, id)
}

func complain(ctx context.Context, tx *outbox.Tx, report *ent.Report, reporterID int64, reason Reason, note *string) error {
	update := tx.Ent().Report.UpdateOneID(report.ID).SetReasons(lo.Uniq(append(report.Reasons, string(reason))))
	earlier, err := store.Found(tx.Ent().Complaint.Query().
		Where(entcomplaint.ReporterID(reporterID), entcomplaint.ReportID(report.ID)).Only(ctx))
	switch {
	case err != nil:
	case earlier != nil:
		err = earlier.Update().SetNillableNote(note).Exec(ctx)
	default:
		update.AddReporterCount(1)
		err = tx.Ent().Complaint.Create().SetReportID(report.ID).SetReporterID(reporterID).SetNillableNote(note).Exec(ctx)
	}
	if err != nil {
		return err
	}
	return update.Exec(ctx)
}

// moveReports gives a merged shop's reports to its heir. If both have an open one, the two become one.
func (s *Service) moveReports(ctx context.Context, tx *outbox.Tx, from, to int64) (more bool, err error) {
	ofShops := entreport.SubjectKind(string(ident.Shop))
	open, err := tx.Ent().Report.Query().Where(ofShops, entreport.SubjectIDIn(from, to), entreport.Status(string(Open)), store.Locked).All(ctx)
	if err != nil {
		return false, err
	}
	if len(open) == 2 {
		if err := s.joinReports(ctx, tx, open[0], open[1]); err != nil {
			return false, err
		}
	}
	return false, tx.Ent().Report.Update().Where(ofShops, entreport.SubjectID(from)).SetSubjectID(to).Exec(ctx)
}

func (s *Service) joinReports(ctx context.Context, tx *outbox.Tx, kept, other *ent.Report) error {
	added, err := tx.Exec(ctx, `UPDATE complaints SET report_id = $1
		WHERE report_id = $2 AND reporter_id NOT IN (SELECT reporter_id FROM complaints WHERE report_id = $1)`, kept.ID, other.ID)
	if err != nil {
		return err
	}
	if _, err := tx.Ent().Complaint.Delete().Where(entcomplaint.ReportID(other.ID)).Exec(ctx); err != nil {
		return err
	}
	if err := kept.Update().AddReporterCount(int(added)).SetReasons(lo.Union(kept.Reasons, other.Reasons)).Exec(ctx); err != nil {
		return err
	}
	return cmp.Or(s.releaseImages(ctx, tx, other), tx.Ent().Report.DeleteOne(other).Exec(ctx))
}
