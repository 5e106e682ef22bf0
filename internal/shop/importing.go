package shop

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Record is a checked shop from a file.
type Record struct {
	// SourceKey finds the shop again in a later import.
	SourceKey string
	TypeName  string
	Change
}

// Tally counts what an import did.
type Tally struct{ Added, Updated, Unchanged int }

// Import adds or updates shops with distinct keys, all or none. A dry run only counts.
func (s *Service) Import(ctx context.Context, records []Record, dryRun bool) (tally Tally, err error) {
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		tally = Tally{}
		keys := slice.Map(records, func(r Record) string { return r.SourceKey })
		// Planned afresh, since the table may have been empty when this import began.
		stored := tx.Ent().Shop.Query().Where(store.In(entshop.FieldSourceKey, keys), store.Locked)
		rows, err := stored.All(store.Unprepared(ctx))
		if err != nil {
			return err
		}
		typeIDs, err := s.typeIDsOf(ctx, tx, records, dryRun)
		if err != nil {
			return err
		}
		existing := lo.KeyBy(rows, func(row *ent.Shop) string { return *row.SourceKey })
		var added []*ent.ShopCreate
		for _, record := range records {
			record.TypeID = input.To(typeIDs[record.TypeName])
			switch before := existing[record.SourceKey]; {
			case before == nil:
				tally.Added++
				create := tx.Ent().Shop.Create().SetSourceKey(record.SourceKey)
				record.WriteTo(create.Mutation())
				added = append(added, create)
			case !record.alters(before):
				tally.Unchanged++
			case dryRun:
				tally.Updated++
			default:
				tally.Updated++
				after, err := s.update(ctx, tx, before, record.Change)
				if err != nil {
					return err
				}
			}
		}
		if dryRun {
			return nil
		}
		if len(added) > 0 {
			if err := s.Insert(ctx, tx, added); err != nil {
				return err
			}
		}
		return nil
	})
	return tally, err
}

// typeIDsOf returns the IDs of the records' types by name: 0 for one that a dry
// run would create.
func (s *Service) typeIDsOf(ctx context.Context, tx *outbox.Tx, records []Record, dryRun bool) (map[string]int64, error) {
	names := lo.Uniq(slice.Map(records, func(r Record) string { return r.TypeName }))
	known, err := typeIDsByName(ctx, tx, names)
	if err != nil {
		return nil, err
	}
	ids := map[string]int64{}
	for _, name := range names {
		if ids[name] = known[Fold(name)]; ids[name] == 0 && !dryRun {
			if ids[name], err = s.EnsureType(ctx, tx, NewType{Name: name}); err != nil {
				return nil, err
			}
		}
	}
	return ids, nil
}
