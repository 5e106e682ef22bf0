package export

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/store"
)

// rowsAtOnce bounds what an export holds in memory, beside the names of its photos.
const rowsAtOnce = 200

// idKinds are the fields that are written as the API's IDs.
var idKinds = []ident.Kind{ident.Blog, ident.Comment, ident.Shop, ident.User, ident.Voucher}

// archive is one export being written.
type archive struct {
	*Service
	zip    *zip.Writer
	userID int64
	photos map[string]bool
}

func (s *Service) writeArchive(ctx context.Context, to io.Writer, userID int64) error {
	a := archive{Service: s, zip: zip.NewWriter(to), userID: userID, photos: map[string]bool{}}
	for _, column := range s.columns {
		if column.Export.File == "" {
			continue
		}
		if err := a.writeRows(ctx, column); err != nil {
			return fmt.Errorf("exporting %s: %w", column.Name, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.photos)) {
		if err := a.writePhoto(ctx, name); err != nil {
			return fmt.Errorf("exporting the photo %s: %w", name, err)
		}
	}
	return a.zip.Close()
}

// writeRows writes a JSON array, with an object on each line.
func (a archive) writeRows(ctx context.Context, column feature.PersonColumn) error {
	file, err := a.zip.CreateHeader(&zip.FileHeader{Name: column.Export.File + ".json", Method: zip.Deflate, Modified: time.Now()})
	if err != nil {
		return err
	}
	table, owner, _ := strings.Cut(column.Name, ".")
	key, tie, _ := strings.Cut(cmp.Or(column.Export.Order, "id, id"), ", ")
	query := fmt.Sprintf(`SELECT %[1]s AS _key, %[2]s AS _tie, %[3]s FROM %[4]s WHERE %[5]s = $1 AND (%[1]s, %[2]s) > ($2, $3)
		ORDER BY %[4]s.%[1]s, %[4]s.%[2]s LIMIT $4`, key, tie, column.Export.Fields, table, owner)
	out, separator := bytes.NewBufferString("["), ""
	for afterKey, afterTie := any(math.MinInt64), any(math.MinInt64); ; {
		rows, err := store.SelectMaps(ctx, a.db, query, a.userID, afterKey, afterTie, rowsAtOnce)
		if err != nil {
			return err
		}
		for _, row := range rows {
			afterKey, afterTie = row["_key"], row["_tie"]
			text, err := json.Marshal(a.objectOf(lo.OmitByKeys(row, []string{"_key", "_tie"})))
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%s\n%s", separator, text)
			separator = ","
		}
		if len(rows) < rowsAtOnce {
			out.WriteString("\n]\n")
		}
		if _, err := out.WriteTo(file); err != nil || len(rows) < rowsAtOnce {
			return err
		}
	}
}

// objectOf follows the rules of feature.Export, and names the fields as the API would.
func (a archive) objectOf(row map[string]any) map[string]any {
	return lo.MapEntries(row, func(name string, value any) (string, any) {
		if raw, ok := value.([]byte); ok {
			value = string(raw)
		}
		number, isNumber := value.(int64)
		text, isText := value.(string)
		switch {
		case isNumber && slices.Contains(idKinds, ident.Kind(name)):
			value = lo.Ternary(number == 0, nil, new(a.ids.Encode(ident.Kind(name), number)))
		case isNumber && strings.HasSuffix(name, "_at"):
			value = time.UnixMicro(number).UTC()
		case isNumber && strings.HasPrefix(name, "is_"):
			value = number != 0
		case isText && (name == "photos" || strings.HasSuffix(name, "_json")):
			value = json.RawMessage(text)
		}
		if name == "photo" || name == "photos" {
			for _, upload := range media.UploadsIn(text) {
				a.photos[upload] = true
			}
		}
		return lo.CamelCase(strings.TrimSuffix(name, "_json")), value
	})
}

// writePhoto puts an upload where its URL leads. It passes over one that has been deleted meanwhile.
func (a archive) writePhoto(ctx context.Context, name string) error {
	photo, err := a.storage.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer photo.Close()
	file, err := a.zip.CreateHeader(&zip.FileHeader{Name: "images/" + name, Method: zip.Store, Modified: time.Now()})
	if err == nil {
		_, err = io.Copy(file, photo)
	}
	return err
}
