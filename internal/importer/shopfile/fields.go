package shopfile

import "slices"

type field int

const (
	fieldID field = iota
	fieldName
	fieldType
	fieldAddress
	fieldArea
	fieldLatitude
	fieldLongitude
	fieldPoint
	fieldPrice
	fieldHours
	fieldPhone
	fieldWebsite
	fieldTags
	// A house number and a street make the address of a row that has none.
	fieldHouseNumber
	fieldStreet
	fieldCount
)

var fieldNames = [fieldCount]string{
	"id", "name", "type", "address", "area", "latitude", "longitude", "point", "price", "hours",
	"phone", "website", "tags", "housenumber", "street",
}

func (f field) String() string { return fieldNames[f] }

// spellings are the usual headers of each field. Where a file has several, the earliest
// here wins. OpenStreetMap's "amenity" comes before "type", which there means "node".
//
// A stored shop's Identity was read through the spellings of its id, name and address,
// so those three lists must never change. Add to moreSpellings instead.
var spellings = [fieldCount][]string{
	fieldID: {"id", "shop id", "store id", "poi id", "osm id", "编号", "商户id", "商铺id", "店铺id", "门店id", "门店编号"},
	fieldName: {
		"name", "shop name", "store name", "business name", "trading name", "restaurant name", "title",
		"名称", "店名", "商户名称", "商铺名称", "店铺名称", "门店名称", "名稱",
	},
	fieldType: {
		"amenity", "type", "shop type", "type name", "category", "类型", "类别", "分类", "品类", "商铺类型", "類型",
	},
	fieldAddress: {"address", "addr", "addr:full", "street address", "business address", "full address", "地址", "详细地址"},
	fieldArea: {
		"area", "district", "neighbourhood", "neighborhood", "suburb",
		"addr:neighbourhood", "addr:suburb", "addr:district", "addr:city", "商圈", "区域", "區域",
	},
	fieldLatitude:  {"latitude", "lat", "y", "纬度", "维度", "緯度"},
	fieldLongitude: {"longitude", "lng", "lon", "long", "x", "经度", "經度"},
	fieldPrice:     {"price", "average price", "avg price", "人均", "人均价格", "人均消费", "均价", "价格", "價格"},
	fieldHours:     {"hours", "open hours", "opening hours", "business hours", "营业时间", "營業時間"},
}

// moreSpellings rank below spellings. A dot stands for nesting in JSON.
var moreSpellings = [fieldCount][]string{
	fieldName: {"names.primary", "name.primary", "name.default", "name.text", "displayName.text", "dba", "dba name"},
	fieldType: {
		"categories.primary", "category.primary", "category.name", "type.name", "primary type",
		"categories", "categories.title", "categories.name",
	},
	fieldAddress: {
		"addresses.freeform", "address.freeform", "address.full", "address.streetAddress", "formatted address",
		"location.address", "location.address1", "address1", "address line 1", "address.line1",
	},
	fieldArea:      {"business area", "address.district", "address.neighbourhood", "address.suburb", "borough"},
	fieldLatitude:  within(positionObjects, "latitude", "lat", "y"),
	fieldLongitude: within(positionObjects, "longitude", "lng", "lon", "x"),
	fieldPoint: slices.Concat(latitudeFirst, longitudeFirst, []string{
		"wkt", "the_geom", "geom", "geometry", "point", "coordinates", "coords", "geo point", "geo point 2d",
		"geolocation", "georeference", "gps", "position", "location", "坐标", "经纬度", "座標", "經緯度",
	}),
	fieldPhone: {
		"phone", "contact:phone", "phone number", "telephone", "tel", "phones", "contact:mobile", "mobile",
		"电话", "联系电话", "電話",
	},
	fieldWebsite:     {"website", "contact:website", "websites", "homepage", "web", "url", "网址", "网站", "官网", "網址"},
	fieldTags:        {"cuisine", "tags", "tag", "keywords", "cuisines", "categories.alternate", "标签", "菜系", "標籤"},
	fieldHouseNumber: {"addr:housenumber", "address.housenumber", "house number", "street number"},
	fieldStreet:      {"addr:street", "addr:place", "address.street", "address.road", "street", "street name"},
}

// These headers of a point say in which order its two numbers come.
var (
	latitudeFirst  = []string{"lat,lng", "lat,lon", "lat,long", "latitude,longitude"}
	longitudeFirst = []string{"lng,lat", "lon,lat", "long,lat", "longitude,latitude"}
)

// positionObjects are the JSON objects that usually hold a latitude and a longitude.
var positionObjects = []string{
	"location", "coordinates", "coords", "coord", "geo", "position", "point", "center", "geometry", "geometry.location",
	"geolocation", "gps", "geo_point_2d", "geocodes.main", "address", "address.geo", "address.coordinates",
}

func within(objects []string, members ...string) (paths []string) {
	for _, object := range objects {
		for _, member := range members {
			paths = append(paths, object+"."+member)
		}
	}
	return paths
}
