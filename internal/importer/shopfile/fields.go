package shopfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type field int

const (
	fieldID field = iota
	fieldName
	fieldType
	fieldAddress
	fieldArea
	fieldLatitude
	fieldLongitude
	fieldPrice
	fieldHours
	fieldCount
)

var fieldNames = [fieldCount]string{"id", "name", "type", "address", "area", "latitude", "longitude", "price", "hours"}

func (f field) String() string { return fieldNames[f] }

// spellings are the usual headers of each field. Where a file has several, the
// earliest here wins. OpenStreetMap's tags come before "type", which there
// means "node" or "multipolygon".
var spellings = [fieldCount][]string{
	fieldID:        {"id", "shop id", "store id", "poi id", "osm id", "编号", "商户id", "商铺id", "店铺id", "门店id", "门店编号"},
	fieldName:      {"name", "shop name", "store name", "business name", "trading name", "restaurant name", "title", "名称", "店名", "商户名称", "商铺名称", "店铺名称", "门店名称", "名稱"},
	fieldType:      {"amenity", "type", "shop type", "type name", "category", "类型", "类别", "分类", "品类", "商铺类型", "類型"},
	fieldAddress:   {"address", "addr", "addr:full", "street address", "business address", "full address", "地址", "详细地址"},
	fieldArea:      {"area", "district", "neighbourhood", "neighborhood", "suburb", "addr:neighbourhood", "addr:suburb", "addr:district", "addr:city", "商圈", "区域", "區域"},
	fieldLatitude:  {"latitude", "lat", "y", "纬度", "维度", "緯度"},
	fieldLongitude: {"longitude", "lng", "lon", "long", "x", "经度", "經度"},
	fieldPrice:     {"price", "average price", "avg price", "人均", "人均价格", "人均消费", "均价", "价格", "價格"},
	fieldHours:     {"hours", "open hours", "opening hours", "business hours", "营业时间", "營業時間"},
}

// names finds the fields among a file's headers.
type names struct {
	// chosen holds the headers given with --column.
	chosen [fieldCount]string
	// keys holds, for each field, the header keys that it accepts, best first.
	keys [fieldCount][]string
}

func newNames(columns map[string]string) (*names, error) {
	n := &names{}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		f := slices.Index(fieldNames[:], headerKey(name))
		if f < 0 {
			return nil, fmt.Errorf("--column %s: no such field; the fields are %s", name, strings.Join(fieldNames[:], ", "))
		}
		if strings.TrimSpace(columns[name]) == "" {
			return nil, fmt.Errorf("--column %s: the header after = is missing", name)
		}
		n.chosen[f] = columns[name]
		n.keys[f] = []string{headerKey(columns[name])}
	}
	taken := slices.Concat(n.keys[:]...)
	for f, usual := range spellings {
		for _, spelling := range usual {
			if key := headerKey(spelling); n.chosen[f] == "" && !slices.Contains(taken, key) {
				n.keys[f] = append(n.keys[f], key)
			}
		}
	}
	return n, nil
}

// positions gives each field's index among the headers, or -1.
type positions [fieldCount]int

func (n *names) locate(headers []string) positions {
	// A header is known as it stands, or else without its unit: "Price (CNY)".
	index := make(map[string]int, len(headers))
	for i, header := range slices.Backward(headers) {
		if bare, unit := cutUnit(header); unit != "" {
			index[headerKey(bare)] = i
		}
	}
	for i, header := range slices.Backward(headers) {
		index[headerKey(header)] = i
	}
	var at positions
	for f, keys := range n.keys {
		at[f] = -1
		for _, key := range keys {
			if i, ok := index[key]; ok {
				at[f] = i
				break
			}
		}
	}
	return at
}

// headerKey drops what varies between spellings of one header: case, width,
// spaces and punctuation.
func headerKey(header string) string {
	key := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(header))
	if key == "" {
		return strings.TrimSpace(header)
	}
	return key
}

var trailingUnit = regexp.MustCompile(`^(.+?)\s*[(\[（]([^()\[\]（）]+)[)\]）]\s*$`)

func cutUnit(header string) (bare, unit string) {
	if parts := trailingUnit.FindStringSubmatch(header); parts != nil {
		return parts[1], parts[2]
	}
	return header, ""
}
