package importer

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/importer/shopfile"
)

// sourceKey is stored with the shop, so its recipe cannot change. Six decimals of a degree are about
// 10 cm. They are the file's own, so that importing again with the right datum moves the shop.
func sourceKey(from shopfile.Shop, source string) string {
	var identity string
	switch id := from.Identity; {
	case id.ID == "":
		identity = fmt.Sprintf("place %q %q %.6f %.6f", id.Name, id.Address, from.Latitude, from.Longitude)
	case source == "":
		identity = fmt.Sprintf("id %q", id.ID)
	default:
		identity = fmt.Sprintf("source %q id %q", source, id.ID)
	}
	return fmt.Sprintf("file:%.16x", sha256.Sum256([]byte(identity)))
}

var wholeNumber = regexp.MustCompile(`^\d+(\.0)?$`)

// otherKeys are those under which an earlier import may have stored the shop: with no source,
// or with its ID spelled as 12 and not 12.0, or the other way round.
func otherKeys(from shopfile.Shop, source string) (keys []string) {
	if source != "" && from.Identity.ID != "" {
		keys = append(keys, sourceKey(from, ""))
	}
	if id := from.Identity.ID; wholeNumber.MatchString(id) {
		whole, hadDecimal := strings.CutSuffix(id, ".0")
		from.Identity.ID = lo.Ternary(hadDecimal, whole, id+".0")
		keys = append(keys, sourceKey(from, source))
	}
	return keys
}

// placeKey is the key that the row would have without its ID.
func placeKey(from shopfile.Shop) string {
	from.Identity.ID = ""
	return sourceKey(from, "")
}
