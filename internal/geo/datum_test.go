package geo_test

import (
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"
	orbgeo "github.com/paulmach/orb/geo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/geo"
)

func at(latitude, longitude float64) orb.Point { return orb.Point{longitude, latitude} }

// The pairs are those that the eviltransform and coordtransform libraries publish.
func TestPublishedPointsConvertBothWays(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		datum          geo.Datum
		wgs84, shifted orb.Point
	}{
		{geo.GCJ02, at(31.1774276, 121.5272106), at(31.17530398364597, 121.531541859215)},
		{geo.GCJ02, at(22.543847, 113.912316), at(22.540796131694766, 113.9171764808363)},
		{geo.GCJ02, at(39.911954, 116.377817), at(39.91334545536069, 116.38404722455657)},
		{geo.GCJ02, at(39.915, 116.404), at(39.91640428150164, 116.41024449916938)},
		{geo.BD09, at(39.915, 116.404), at(39.922699552216216, 116.41662724378733)},
		{geo.WGS84, at(39.915, 116.404), at(39.915, 116.404)},
		{"", at(39.915, 116.404), at(39.915, 116.404)},
	} {
		assert.Less(t, orbgeo.Distance(c.shifted, at(c.datum.FromWGS84(c.wgs84.Lat(), c.wgs84.Lon()))), 0.02, c)
		assert.Less(t, orbgeo.Distance(c.wgs84, at(c.datum.ToWGS84(c.shifted.Lat(), c.shifted.Lon()))), 0.02, c)
	}
}

func TestARoundTripIsRightToAMillimetre(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		start := at(24+17*random.Float64(), 99+22*random.Float64())
		for _, datum := range []geo.Datum{geo.GCJ02, geo.BD09} {
			back := at(datum.ToWGS84(datum.FromWGS84(start.Lat(), start.Lon())))
			require.Less(t, orbgeo.Distance(start, back), 0.001, "%s at %v", datum, start)
		}
	}
}

func TestBorderTownsAreShifted(t *testing.T) {
	t.Parallel()
	for town, point := range map[string]orb.Point{
		"Mohe": at(53.48, 122.36), "Heihe": at(50.25, 127.5), "Fuyuan": at(48.36, 134.29), "Hunchun": at(42.86, 130.36),
		"Dandong": at(40.12, 124.38), "Taipei": at(25.03, 121.56), "Hong Kong": at(22.28, 114.16), "Sanya": at(18.25, 109.5),
		"Dongxing": at(21.55, 107.97), "Hekou": at(22.51, 103.96), "Ruili": at(24.01, 97.85), "Yadong": at(27.48, 88.9),
		"Kashgar": at(39.47, 75.99), "Khorgos": at(44.21, 80.42), "Erenhot": at(43.65, 111.98), "Manzhouli": at(49.6, 117.43),
	} {
		shifted := at(geo.GCJ02.FromWGS84(point.Lat(), point.Lon()))
		assert.Greater(t, orbgeo.Distance(point, shifted), 10.0, town)
		assert.Less(t, orbgeo.Distance(point, at(geo.GCJ02.ToWGS84(shifted.Lat(), shifted.Lon()))), 0.001, town)
	}
}

func TestPlacesAbroadAreNotShifted(t *testing.T) {
	t.Parallel()
	for city, point := range map[string]orb.Point{
		"Seoul": at(37.57, 126.98), "Osaka": at(34.69, 135.5), "Hanoi": at(21.03, 105.85), "Bangkok": at(13.75, 100.5),
		"Singapore": at(1.35, 103.82), "Delhi": at(28.61, 77.21), "Kathmandu": at(27.71, 85.32), "Almaty": at(43.24, 76.89),
		"Ulaanbaatar": at(47.92, 106.92), "Vladivostok": at(43.12, 131.89), "New York": at(40.75, -73.98), "the pole": at(90, 0),
		"Lạng Sơn": at(21.85, 106.76), "Blagoveshchensk": at(50.29, 127.53), "its centre": at(50.27, 127.54), "Sinuiju": at(40.1, 124.4),
		"Cao Bằng": at(22.67, 106.26), "Hà Giang": at(22.82, 104.98), "Gangtok": at(27.33, 88.61), "Zamyn-Üüd": at(43.72, 111.9),
	} {
		for _, datum := range []geo.Datum{geo.GCJ02, geo.BD09} {
			assert.Equal(t, point, at(datum.FromWGS84(point.Lat(), point.Lon())), city)
			assert.Equal(t, point, at(datum.ToWGS84(point.Lat(), point.Lon())), city)
		}
	}
}

func TestNamesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	var datum geo.Datum
	for name, want := range map[string]geo.Datum{"WGS 84": geo.WGS84, "gcj-02": geo.GCJ02, "BD09": geo.BD09, "bd09ll": geo.BD09} {
		require.NoError(t, datum.UnmarshalText([]byte(name)))
		assert.Equal(t, want, datum)
	}
	assert.ErrorContains(t, datum.UnmarshalText([]byte("mars")), `"mars" is not WGS84, GCJ02 or BD09`)
}
