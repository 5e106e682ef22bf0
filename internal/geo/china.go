package geo

import (
	_ "embed"
	"encoding/json"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"github.com/samber/lo"
)

// outline is where the maps shift coordinates: mainland China, Hong Kong, Macau and Taiwan, as longitudes and
// latitudes. It is no border. On land it runs about 3 km outside Natural Earth's line, which is in the public domain
// and can be 2 km off, so that it leaves out no Chinese town. At sea it is drawn wide.
//
//go:embed china.json
var outline []byte

var shiftedArea = func() (ring orb.Ring) {
	lo.Must0(json.Unmarshal(outline, &ring))
	return ring
}()

// acrossTheRiver is the cities that lie within those 3 km: Blagoveshchensk and Sinuiju.
var acrossTheRiver = orb.MultiPolygon{
	{{{127.46, 50.275}, {127.50, 50.257}, {127.56, 50.248}, {127.62, 50.25}, {127.62, 50.40}, {127.46, 50.40}, {127.46, 50.275}}},
	{{{124.36, 40.092}, {124.39, 40.112}, {124.43, 40.135}, {124.48, 40.10}, {124.40, 40.05}, {124.36, 40.092}}},
}

// nearChina holds shiftedArea and every point that a shift can take out of it.
var nearChina = shiftedArea.Bound().Pad(0.1)

func inChina(point orb.Point) bool {
	return nearChina.Contains(point) && planar.RingContains(shiftedArea, point) && !planar.MultiPolygonContains(acrossTheRiver, point)
}
