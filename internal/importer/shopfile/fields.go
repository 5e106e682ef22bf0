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
	// These three are ways to say whether a shop has closed for good.
	fieldClosed
	fieldOpen
	fieldStatus
	// A house number and a street make the address of a row that has none.
	fieldHouseNumber
	fieldStreet
	// Korean lists give a road address, and a lot's for the places that have none.
	fieldLot
	fieldCount
)

var fieldNames = [fieldCount]string{
	"id", "name", "type", "address", "area", "latitude", "longitude", "point", "price", "hours",
	"phone", "website", "tags", "closed", "open", "status", "housenumber", "street", "lot",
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
	fieldName: {
		"names.primary", "name.primary", "name.default", "name.text", "displayName.text", "dba", "dba name",
		"names.common.value", "names.common", "place name", "poi name", "venue name", "company name",
		"商家名称", "店家名稱", "店舗名", "店舗名称", "施設名", "施設名称", "屋号", "名前",
		"상호명", "상호", "사업장명", "업소명", "업체명", "장소명", "가게명", "이름", "nombre", "nom", "nome",
	},
	fieldType: {
		"categories.primary", "category.primary", "category.name", "type.name", "primary type",
		"categories", "categories.title", "categories.name", "categories.main", "taxonomy.primary", "basic category",
		"main category", "business type", "category labels", "fsq category labels",
		"業種", "業種名", "業態", "ジャンル", "カテゴリ", "カテゴリー", "種別", "分類", "類別",
		"상권업종소분류명", "업태구분명", "업태명", "업종명", "업종", "카테고리", "분류",
		"categoría", "categoria", "catégorie", "kategorie", "tipo", "typ",
	},
	fieldAddress: {
		"addresses.freeform", "address.freeform", "address.full", "address.streetAddress", "formatted address",
		"location.address", "location.address1", "address1", "address line 1", "address.line1",
		"addr:street_address", "addr1", "road address name", "road address",
		"住所", "所在地", "所在地_連結表記", "도로명주소", "도로명전체주소", "소재지도로명주소", "주소",
		"dirección", "direccion", "adresse", "endereço", "indirizzo",
	},
	fieldArea:      {"business area", "address.district", "address.neighbourhood", "address.suburb", "borough", "エリア", "행정동명"},
	fieldLatitude:  append(within(positionObjects, "latitude", "lat", "y"), "위도", "mapy", "latitud", "breitengrad"),
	fieldLongitude: append(within(positionObjects, "longitude", "lng", "lon", "x"), "経度", "경도", "mapx", "longitud", "längengrad"),
	fieldPrice:     {"平均予算", "予算"},
	fieldHours: {
		"opening times", "working hours", "hours of operation", "opening_hours.weekday_text",
		"regularOpeningHours.weekdayDescriptions", "営業時間", "영업시간", "horario", "horaires", "öffnungszeiten",
	},
	fieldPoint: slices.Concat(latitudeFirst, longitudeFirst, []string{
		"wkt", "the_geom", "geom", "geometry", "point", "coordinates", "coords", "geo point", "geo point 2d",
		"geolocation", "georeference", "gps", "position", "location", "坐标", "经纬度", "座標", "經緯度",
	}),
	fieldPhone: {
		"phone", "contact:phone", "phone number", "telephone", "tel", "phones", "contact:mobile", "mobile",
		"电话", "联系电话", "電話", "formatted phone number", "national phone number",
		"電話番号", "전화번호", "전화", "소재지전화", "teléfono", "téléphone", "telefon", "telefone", "telefono",
	},
	fieldWebsite: {
		"website", "contact:website", "websites", "website url", "website uri", "official website", "homepage", "homepage url",
		"官网", "网站", "網站", "ホームページ", "ウェブサイト", "홈페이지", "sitio web", "site web", "webseite", "web",
		// These come last, since beside one of the others they are the shop's page in a directory.
		"网址", "網址", "url",
	},
	fieldClosed:      {"permanently closed", "closed permanently", "is closed", "closed", "date closed", "closed date", "폐업일자"},
	fieldOpen:        {"is open", "is active"},
	fieldStatus:      {"business status", "operating status", "status", "营业状态", "營業狀態", "営業状況", "영업상태명", "영업상태"},
	fieldTags:        {"cuisine", "tags", "tag", "keywords", "cuisines", "categories.alternate", "标签", "菜系", "標籤"},
	fieldHouseNumber: {"addr:housenumber", "address.housenumber", "house number", "street number"},
	fieldStreet:      {"addr:street", "addr:place", "address.street", "address.road", "street", "street name"},
	fieldLot:         {"address name", "지번주소", "소재지지번주소", "소재지전체주소"},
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
