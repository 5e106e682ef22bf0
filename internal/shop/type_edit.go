package shop

import (
	"cmp"
	"context"
	"strings"

	"github.com/tandian/tandian/ent"
	entformer "github.com/tandian/tandian/ent/formertypename"
	enttype "github.com/tandian/tandian/ent/shoptype"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// NewType is a type to create.
type NewType struct {
	Name    string
	IconURL *string
	Sort    *int
}

// TypeChange is an update of a type.
type TypeChange struct {
	Name, IconURL input.Change[string]
	Sort          input.Change[int]
}

func (c TypeChange) check() error {
	return cmp.Or(
		input.ChangedText("input.name", c.Name, MaxName),
		media.CheckURLs("input.iconUrl", media.List(c.IconURL.Value)),
		c.Sort.Required("input.sort"))
}

// CreateType refuses a name that differs from another's only by case or accents.
func (s *Service) CreateType(ctx context.Context, by actor.Actor, in NewType) (row *ent.ShopType, err error) {
	values := TypeChange{Name: input.To(in.Name), IconURL: input.Change[string]{Value: in.IconURL}}
	if err := cmp.Or(by.Require(actor.EditCatalog), values.check(), s.words.Check("input.name", &in.Name)); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if row, err = s.newTypeRow(tx, in).Save(ctx); err != nil {
			return err
		}
		if err := recordType(ctx, tx, by, acts.TypeCreated, row.ID); err != nil {
			return err
		}
		return s.saveIcon(ctx, tx, by.UserID, nil, row)
	})
	if ent.IsConstraintError(err) {
		return nil, nameIsTaken()
	}
	return row, err
}

func nameIsTaken() error { return input.Refuse("input.name", "is taken by another type") }

// EnsureType returns the ID of the type that has or had this name, and creates one if there is none.
func (s *Service) EnsureType(ctx context.Context, tx *outbox.Tx, in NewType) (int64, error) {
	known, err := typeIDsByName(ctx, tx, []string{in.Name})
	if id := known[Fold(in.Name)]; id != 0 || err != nil {
		return id, err
	}
	// Another import may be creating it too.
	return s.newTypeRow(tx, in).OnConflictColumns(enttype.FieldFoldedName).UpdateFoldedName().ID(ctx)
}

// typeIDsByName returns, by folded name, the types that have or had the names.
func typeIDsByName(ctx context.Context, tx *outbox.Tx, names []string) (map[string]int64, error) {
	folded := slice.Map(names, Fold)
	former, err := tx.Ent().FormerTypeName.Query().Where(store.In(entformer.FieldFoldedName, folded)).All(ctx)
	if err != nil {
		return nil, err
	}
	present, err := tx.Ent().ShopType.Query().Where(store.In(enttype.FieldFoldedName, folded)).All(ctx)
	ids := map[string]int64{}
	for _, name := range former {
		ids[name.FoldedName] = name.TypeID
	}
	for _, row := range present {
		ids[row.FoldedName] = row.ID
	}
	return ids, err
}

func (s *Service) newTypeRow(tx *outbox.Tx, in NewType) *ent.ShopTypeCreate {
	tx.Drop(s.types.Key())
	return tx.Ent().ShopType.Create().SetName(strings.TrimSpace(in.Name)).SetFoldedName(Fold(in.Name)).
		SetNillableIconURL(in.IconURL).SetNillableSort(in.Sort)
}

// UpdateType renames a type, moves it in the list or changes its icon.
func (s *Service) UpdateType(ctx context.Context, by actor.Actor, id int64, change TypeChange,
) (row *ent.ShopType, err error) {
	if err := cmp.Or(by.Require(actor.EditCatalog), change.check(), s.words.Check("input.name", change.Name.Value)); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		before, err := lockType(ctx, tx, id)
		if err != nil {
			return err
		}
		update := tx.Ent().ShopType.UpdateOneID(id).SetNillableSort(change.Sort.Value)
		change.IconURL.Apply(update.Mutation().SetIconURL, update.Mutation().ClearIconURL)
		if name := change.Name.Value; name != nil {
			update.SetName(strings.TrimSpace(*name)).SetFoldedName(Fold(*name))
			if err := keepFormerName(ctx, tx, before, id); err != nil {
				return err
			}
		}
		if row, err = update.Save(ctx); err != nil {
			return err
		}
		tx.Drop(s.types.Key())
		if err := recordType(ctx, tx, by, acts.TypeUpdated, id); err != nil {
			return err
		}
		if _, err = nextRevision(ctx, tx); err != nil || !change.IconURL.Set {
			return err
		}
		return s.saveIcon(ctx, tx, by.UserID, before.IconURL, row)
	})
	if ent.IsConstraintError(err) {
		return nil, nameIsTaken()
	}
	return row, err
}

func recordType(ctx context.Context, tx *outbox.Tx, by actor.Actor, action acts.Action, id int64) error {
	return acts.Record(ctx, tx, by, acts.Act{Action: action, Kind: ident.ShopType, ID: id})
}

func lockType(ctx context.Context, tx *outbox.Tx, id int64) (*ent.ShopType, error) {
	row, err := store.Found(tx.Ent().ShopType.Query().Where(enttype.ID(id), store.Locked).Only(ctx))
	if err != nil {
		return nil, err
	}
	if row == nil {
		return nil, fault.Missing("id", "shop type")
	}
	return row, nil
}

// keepFormerName has later imports take the old type's name to mean the heir.
func keepFormerName(ctx context.Context, tx *outbox.Tx, old *ent.ShopType, heirID int64) error {
	return tx.Ent().FormerTypeName.Create().SetFoldedName(old.FoldedName).SetTypeID(heirID).
		OnConflictColumns(entformer.FieldFoldedName).UpdateTypeID().Exec(ctx)
}
