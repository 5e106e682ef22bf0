package shop

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	enttype "github.com/tandian/tandian/ent/shoptype"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

type typeList struct {
	Sorted []*ent.ShopType
	ByID   map[int64]*ent.ShopType
}

func (s *Service) loadTypes(ctx context.Context) (typeList, error) {
	sorted, err := s.db.Ent().ShopType.Query().Order(enttype.BySort(), enttype.ByID()).All(ctx)
	if err != nil {
		return typeList{}, fmt.Errorf("loading shop types: %w", err)
	}
	return typeList{sorted, lo.KeyBy(sorted, func(row *ent.ShopType) int64 { return row.ID })}, nil
}

// Types lists every type, by sort and then by age.
func (s *Service) Types(ctx context.Context) ([]*ent.ShopType, error) {
	types, err := s.types.Get(ctx)
	if err != nil {
		return nil, err
	}
	return types.Sorted, nil
}

// Type returns nil if there is no such type.
func (s *Service) Type(ctx context.Context, id int64) (*ent.ShopType, error) {
	if id == 0 {
		return nil, nil
	}
	types, err := s.types.Get(ctx)
	if err != nil {
		return nil, err
	}
	return types.ByID[id], nil
}

// TypesOf returns the type of each shop.
func (s *Service) TypesOf(ctx context.Context, shops []*ent.Shop) ([]*ent.ShopType, error) {
	types, err := s.types.Get(ctx)
	if err != nil {
		return nil, err
	}
	found := slice.Map(shops, func(row *ent.Shop) *ent.ShopType { return types.ByID[row.TypeID] })
	if !slices.Contains(found, nil) {
		return found, nil
	}
	// A type was created or merged between the reading of the shops and of the types.
	ids := slice.Map(shops, func(row *ent.Shop) int64 { return row.ID })
	rows, err := s.db.Ent().Shop.Query().Where(store.In(entshop.FieldID, ids)).WithType().All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading the types of shops: %w", err)
	}
	byShop := lo.Associate(rows, func(row *ent.Shop) (int64, *ent.ShopType) { return row.ID, row.Edges.Type })
	return slice.Map(ids, func(id int64) *ent.ShopType { return byShop[id] }), nil
}

// requireType refuses an ID that names no type, blaming the argument at path. It accepts nil.
func requireType(ctx context.Context, tx *outbox.Tx, path string, id *int64) error {
	if id == nil {
		return nil
	}
	exists, err := tx.Ent().ShopType.Query().Where(enttype.ID(*id)).Exist(ctx)
	if err != nil {
		return err
	}
	if !exists {
		return fault.Missing(path, "shop type")
	}
	return nil
}
