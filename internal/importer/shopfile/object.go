package shopfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
)

var (
	// osmKinds are OpenStreetMap's keys for what a place is, most telling first.
	osmKinds = []string{"amenity", "shop", "tourism", "leisure", "craft"}
	// osmElements are what "type" means in an answer from Overpass.
	osmElements = []string{"node", "way", "relation"}
	// envelopes are the members in which APIs put a plain object's properties.
	envelopes = []string{"attributes", "fields", "properties", "data"}
	// codedTypes are the properties in which Overture gives a code, such as tea_room.
	codedTypes = []string{"categories.primary", "categories.main", "taxonomy.primary", "basic_category"}
	// recordIDs are what APIs call the ID of a plain object.
	recordIDs = []string{"business_id", "place_id", "fsq_place_id", "fsq_id", "uid"}
)

// objectCells reads a GeoJSON feature, an Overpass element or a plain object, and also returns the names of its
// properties. The cells are nil for an element that only gives the shape of another.
func (r *reader) objectCells(item json.RawMessage) (*cells, []string, error) {
	top := membersOf(item)
	switch {
	case top == nil:
		return nil, nil, errors.New("not a JSON object")
	case top.get("properties") != nil && (isObject(top.get("geometry")) || top.first("name", "lat", "latitude") == nil):
		return r.featureCells(top)
	case slices.Contains(osmElements, headerKey(scalar(top["type"]))) && top["id"] != nil && top["name"] == nil:
		return r.elementCells(top)
	}
	flat := top.lift(envelopes...)
	c, keys := r.propertyCells(flat)
	if i := slices.IndexFunc(recordIDs, func(key string) bool { return flat[key] != nil }); i >= 0 {
		if !c.has(fieldID) && r.columns.isGuessed(fieldID) {
			c.set(fieldID, recordIDs[i], scalar(flat[recordIDs[i]]))
			c.identity.ID = c.text(fieldID)
		}
	}
	if !c.has(fieldLatitude) && !c.has(fieldPoint) {
		return c, keys, errors.New(`no latitude or point; name the property with --column "latitude=NAME"`)
	}
	return c, keys, nil
}

// propertyCells finds the fields among an object's properties, at any depth.
func (r *reader) propertyCells(properties members) (*cells, []string) {
	paths, values := properties.flatten(func(path string) bool { return r.columns.accepts(fieldHours, path) })
	c := pick(paths, values, r.columns.locate(paths))
	if slices.Contains(codedTypes, c.header(fieldType)) {
		c.set(fieldType, c.header(fieldType), spaced(c.text(fieldType)))
	}

	// The identity comes from the top level alone, where an object counts as its JSON text.
	keys, texts := properties.texts()
	c.identity = identify(texts, r.columns.match(keys, &r.columns.identifying))
	if r.columns.chosen[fieldID] != "" {
		c.identity.ID = cmp.Or(c.identity.ID, c.text(fieldID))
	} else if c.identity.ID == "" {
		c.remove(fieldID)
	}
	return c, paths
}

// osmCells is propertyCells for properties that may be OpenStreetMap's tags.
func (r *reader) osmCells(tags members, id string) (*cells, []string) {
	c, keys := r.propertyCells(tags)
	if id != "" && r.columns.isGuessed(fieldID) {
		c.set(fieldID, "id", id)
		c.identity.ID = tidy(fieldID, id)
	}
	hasText := func(key string) bool { return scalar(tags[key]) != "" && !isObject(tags[key]) }
	if kind := slices.IndexFunc(osmKinds, hasText); kind >= 0 && r.columns.isGuessed(fieldType) {
		c.set(fieldType, osmKinds[kind], strings.ReplaceAll(scalar(tags[osmKinds[kind]]), "_", " "))
	}
	street := cmp.Or(scalar(tags["addr:street"]), scalar(tags["addr:place"]))
	if street != "" && c.identity.Address == "" && r.columns.isGuessed(fieldAddress) {
		c.identity.Address = tidy(fieldAddress, scalar(tags["addr:housenumber"])+" "+street)
	}
	return c, keys
}

func (r *reader) featureCells(feature members) (*cells, []string, error) {
	// Some of OpenStreetMap's exporters nest the tags.
	c, keys := r.osmCells(membersOf(feature.get("properties")).lift("tags"), scalar(feature.get("id")))
	c.isFeature = true

	// The geometry says where a feature is, unless it has none or --column overrules it.
	var shape *geometry
	if value := feature.get("geometry"); value != nil && json.Unmarshal(value, &shape) != nil {
		return c, keys, errors.New("the geometry is not GeoJSON")
	}
	isOverruled := r.columns.chosen[fieldLatitude] != "" || r.columns.chosen[fieldPoint] != ""
	if (c.has(fieldLatitude) || c.has(fieldPoint)) && (shape == nil || isOverruled) {
		return c, keys, nil
	}
	if shape == nil {
		return c, keys, errors.New("the feature has no geometry")
	}
	centre, err := shape.centre()
	c.place("geometry", centre.Lat(), centre.Lon())
	return c, keys, err
}

// elementCells reads an element of an answer from Overpass. Its ID is the one that it has in Overpass's GeoJSON.
func (r *reader) elementCells(element members) (*cells, []string, error) {
	tags := membersOf(element["tags"])
	if len(tags) == 0 {
		return nil, nil, nil
	}
	delete(tags, "type") // It says what kind of relation this is.
	c, keys := r.osmCells(tags, headerKey(scalar(element["type"]))+"/"+scalar(element["id"]))
	c.remove(fieldPoint)
	position, prefix := element, ""
	if element["center"] != nil {
		position, prefix = membersOf(element["center"]), "center."
	}
	var box struct{ MinLat, MinLon, MaxLat, MaxLon float64 }
	switch {
	case position["lat"] != nil:
		c.set(fieldLatitude, prefix+"lat", scalar(position["lat"]))
		c.set(fieldLongitude, prefix+"lon", scalar(position["lon"]))
	case json.Unmarshal(element["bounds"], &box) == nil:
		c.place("bounds", (box.MinLat+box.MaxLat)/2, (box.MinLon+box.MaxLon)/2)
	default:
		return c, keys, errors.New(`the element has no position; end the Overpass query with "out center;"`)
	}
	return c, keys, nil
}

// place replaces whatever location the properties gave.
func (c *cells) place(header string, latitude, longitude float64) {
	c.remove(fieldPoint)
	c.set(fieldLatitude, header, strconv.FormatFloat(latitude, 'f', -1, 64))
	c.set(fieldLongitude, header, strconv.FormatFloat(longitude, 'f', -1, 64))
}
