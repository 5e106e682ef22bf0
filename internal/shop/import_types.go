package shop

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"github.com/tandian/tandian/ent"
	enttype "github.com/tandian/tandian/ent/shoptype"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// typeKey is the same for "Fast food", "fast-food" and "Fast Food.", which files mean as one type.
func typeKey(name string) string {
	folded := Fold(name)
	key := strings.Map(func(r rune) rune {
		if unicode.IsPunct(r) || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, folded)
	return cmp.Or(key, folded)
}

// typeIndex holds the IDs of the types by their present and former names.
type typeIndex struct{ byFoldedName, byKey map[string]int64 }

func loadTypeIndex(ctx context.Context, tx *outbox.Tx) (typeIndex, error) {
	index := typeIndex{byFoldedName: map[string]int64{}, byKey: map[string]int64{}}
	former, err := tx.Ent().FormerTypeName.Query().All(ctx)
	if err != nil {
		return index, err
	}
	for _, name := range former {
		index.add(name.FoldedName, name.TypeID)
	}
	// The oldest type with a key comes last, and so keeps it.
	present, err := tx.Ent().ShopType.Query().Order(ent.Desc(enttype.FieldID)).All(ctx)
	if err != nil {
		return index, err
	}
	for _, row := range present {
		index.add(row.FoldedName, row.ID)
	}
	return index, nil
}

func (t typeIndex) add(name string, id int64) {
	t.byFoldedName[Fold(name)] = id
	t.byKey[typeKey(name)] = id
}

// find returns 0 if there is no such type.
func (t typeIndex) find(name string) int64 {
	if id := t.byFoldedName[Fold(name)]; id != 0 {
		return id
	}
	return t.byKey[typeKey(name)]
}
