package shop

import (
	"cmp"
	"context"
	"maps"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	entsource "github.com/tandian/tandian/ent/shopsource"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Record is a checked shop from a file. Its images count only if the shop is new.
type Record struct {
	// SourceKey finds the shop again in a later import.
	SourceKey string
	// FormerKey is the key that the row is stored under, if that is another.
	FormerKey string
	// ShopID is the stored shop that the row is about, or 0 for a new one.
	ShopID   int64
	TypeName string
	Change

	// Unshifted is the location as the file gives it, in the file's datum.
	Unshifted geo.Location
	// Replace names the fields in which the record wins, whoever set them.
	Replace []string
	// KeepOpen forbids the record to close its shop.
	KeepOpen bool
}

// Tally counts what an import did. Closed counts those of the added and updated shops that it closed.
type Tally struct{ Added, Updated, Unchanged, Closed int }

// Outcome is what became of a batch of records.
type Outcome struct {
	Tally

	Kept []Kept
}

// importBatch is the work of one transaction.
type importBatch struct {
	*Service
	Outcome

	tx      *outbox.Tx
	dryRun  bool
	typeIDs typeIndex
	stored  map[int64]*ent.Shop
	sources map[string]*ent.ShopSource
}

// Import adds or updates shops with distinct keys, all or none. A dry run only counts.
func (s *Service) Import(ctx context.Context, records []Record, dryRun bool) (outcome Outcome, err error) {
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		batch := &importBatch{Service: s, tx: tx, dryRun: dryRun}
		if err := batch.lock(ctx, records); err != nil {
			return err
		}
		fresh, known := lo.FilterReject(records, func(r Record, _ int) bool { return r.ShopID == 0 })
		for _, record := range known {
			if err := batch.merge(ctx, record); err != nil {
				return err
			}
		}
		if err := batch.add(ctx, fresh); err != nil {
			return err
		}
		outcome = batch.Outcome
		return nil
	})
	return outcome, err
}

func (b *importBatch) lock(ctx context.Context, records []Record) error {
	// These are planned afresh, since the tables may have been empty when this import began.
	ctx = store.Unprepared(ctx)
	if err := b.followMerges(ctx, records); err != nil {
		return err
	}
	ids := lo.Compact(slice.Map(records, func(r Record) int64 { return r.ShopID }))
	rows, err := b.tx.Ent().Shop.Query().Where(store.In(entshop.FieldID, ids), store.Locked).All(ctx)
	if err != nil {
		return err
	}
	b.stored = lo.KeyBy(rows, func(row *ent.Shop) int64 { return row.ID })
	sources, err := b.tx.Ent().ShopSource.Query().Where(store.In(entsource.FieldShopID, ids)).All(ctx)
	if err != nil {
		return err
	}
	b.sources = lo.KeyBy(sources, func(row *ent.ShopSource) string { return row.Key })
	b.typeIDs, err = loadTypeIndex(ctx, b.tx)
	return err
}

// followMerges points the records of a merged shop at the one that took its place.
func (b *importBatch) followMerges(ctx context.Context, records []Record) error {
	merged, err := b.tx.Ent().Shop.Query().
		Where(store.In(entshop.FieldID, slice.Map(records, func(r Record) int64 { return r.ShopID })), entshop.MergedIntoIDNEQ(0)).All(ctx)
	heirs := lo.Associate(merged, func(row *ent.Shop) (int64, int64) { return row.ID, row.MergedIntoID })
	for i, record := range records {
		records[i].ShopID = cmp.Or(heirs[record.ShopID], record.ShopID)
	}
	return err
}

// merge brings a record into its stored shop.
func (b *importBatch) merge(ctx context.Context, record Record) error {
	before := b.stored[record.ShopID]
	source := lo.CoalesceOrEmpty(b.sources[record.SourceKey], b.sources[record.FormerKey])
	if record.TypeName != "" {
		record.TypeID = input.To(b.typeIDs.find(record.TypeName))
	}
	plan := record.planFor(before, lo.FromPtr(source).Said)
	change := record.only(plan.taken)
	b.Kept = append(b.Kept, plan.kept...)
	if len(plan.taken) == 0 {
		b.Unchanged++
	} else {
		b.Updated++
	}
	if change.Closed.OrZero() {
		b.Tally.Closed++
	}
	if b.dryRun {
		return nil
	}

	if err := b.remember(ctx, record, source, plan.said); err != nil {
		return err
	}
	if err := b.release(ctx, before, plan); err != nil {
		return err
	}
	if len(plan.taken) == 0 {
		return nil
	}
	if change.TypeID.Set {
		id, err := b.ensureType(ctx, record.TypeName)
		if err != nil {
			return err
		}
		change.TypeID = input.To(id)
	}
	after, err := b.update(ctx, b.tx, before, change)
	// A later row of the batch may be about the same shop.
	b.stored[record.ShopID] = after
	return err
}

// remember stores what a row has said of its shop. source is nil for a row that is seen for the first time.
func (b *importBatch) remember(ctx context.Context, record Record, source *ent.ShopSource, said map[string]string) error {
	sources := b.tx.Ent().ShopSource
	if source == nil {
		return sources.Create().SetKey(record.SourceKey).SetShopID(record.ShopID).SetSaid(said).Exec(ctx)
	}
	if source.Key == record.SourceKey && maps.Equal(source.Said, said) {
		return nil
	}
	delete(b.sources, record.FormerKey)
	return sources.Update().Where(entsource.ID(source.ID)).SetKey(record.SourceKey).SetSaid(said).Exec(ctx)
}

// release leaves to files the fields whose values have become theirs.
func (b *importBatch) release(ctx context.Context, row *ent.Shop, plan plan) error {
	if !lo.Some(row.EditedFields, plan.taken) && !lo.Some(row.UnsureFields, plan.settled) {
		return nil
	}
	row.EditedFields = lo.Without(row.EditedFields, plan.taken...)
	row.UnsureFields = lo.Without(row.UnsureFields, plan.settled...)
	return b.tx.Ent().Shop.Update().Where(entshop.ID(row.ID)).
		SetEditedFields(row.EditedFields).SetUnsureFields(row.UnsureFields).Exec(ctx)
}

// add stores the records that are new shops.
func (b *importBatch) add(ctx context.Context, records []Record) error {
	b.Added += len(records)
	b.Tally.Closed += lo.CountBy(records, func(r Record) bool { return r.Closed.OrZero() })
	if b.dryRun || len(records) == 0 {
		return nil
	}
	var creates []*ent.ShopCreate
	for _, record := range records {
		typeID, err := b.ensureType(ctx, record.TypeName)
		if err != nil {
			return err
		}
		create := b.tx.Ent().Shop.Create().SetTypeID(typeID)
		record.WriteTo(create.Mutation())
		creates = append(creates, create)
	}
	rows, err := b.Insert(ctx, b.tx, creates)
	if err != nil {
		return err
	}
	sources := lo.Map(records, func(record Record, i int) *ent.ShopSourceCreate {
		return b.tx.Ent().ShopSource.Create().SetKey(record.SourceKey).SetShopID(rows[i].ID).SetSaid(record.said())
	})
	return b.tx.Ent().ShopSource.CreateBulk(sources...).Exec(store.Unprepared(ctx))
}

// ensureType creates a type only when a shop takes it, so that a value which is kept leaves no empty type behind.
func (b *importBatch) ensureType(ctx context.Context, name string) (int64, error) {
	if id := b.typeIDs.find(name); id != 0 {
		return id, nil
	}
	id, err := b.EnsureType(ctx, b.tx, NewType{Name: name})
	if err != nil {
		return 0, err
	}
	b.typeIDs.add(name, id)
	return id, nil
}
