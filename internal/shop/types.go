package shop

import (
	"cmp"
	"context"
	"strings"

	"github.com/tandian/tandian/ent"
	enttype "github.com/tandian/tandian/ent/shoptype"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// NewType is a type to create.
type NewType struct {
	Name    string
	IconURL *string
	Sort    *int
}

func (s *Service) loadTypes(ctx context.Context) ([]*ent.ShopType, error) {
	return s.db.Ent().ShopType.Query().Order(enttype.BySort(), enttype.ByID()).All(ctx)
}

// Types lists every type, by sort and then by age.
func (s *Service) Types(ctx context.Context) ([]*ent.ShopType, error) {
	types, err := s.typeList.Get(ctx)
	if err != nil {
		return nil, err
	}
	return *types, nil
}

// Type returns nil if there is no such type.
func (s *Service) Type(ctx context.Context, id int64) (*ent.ShopType, error) {
	known, ok := s.typesByID.Load(id)
	if !ok && id != 0 {
		types, err := s.loadTypes(ctx)
		if err != nil {
			return nil, err
		}
		for _, row := range types {
			s.typesByID.Store(row.ID, row)
		}
		known, _ = s.typesByID.Load(id)
	}
	row, _ := known.(*ent.ShopType)
	return row, nil
}

// CreateType refuses a name that differs from another's only by case or accents.
func (s *Service) CreateType(ctx context.Context, by actor.Actor, in NewType) (row *ent.ShopType, err error) {
	if err := cmp.Or(by.RequireAdmin(), input.Text("input.name", in.Name, MaxName), media.CheckOptionalURL("input.iconUrl", in.IconURL)); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		row, err = s.newTypeRow(tx, in).Save(ctx)
		return err
	})
	if ent.IsConstraintError(err) {
		return nil, input.Refuse("input.name", "is taken by another type")
	}
	return row, err
}

// EnsureType returns the ID of the type with this name, which it creates if need be.
func (s *Service) EnsureType(ctx context.Context, tx *outbox.Tx, in NewType) (int64, error) {
	return s.newTypeRow(tx, in).OnConflictColumns(enttype.FieldFoldedName).UpdateFoldedName().ID(ctx)
}

func (s *Service) newTypeRow(tx *outbox.Tx, in NewType) *ent.ShopTypeCreate {
	tx.Drop(s.typeList.Key())
	return tx.Ent().ShopType.Create().SetName(strings.TrimSpace(in.Name)).SetFoldedName(Fold(in.Name)).
		SetNillableIconURL(in.IconURL).SetNillableSort(in.Sort)
}
