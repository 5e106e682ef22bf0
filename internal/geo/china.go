package geo

import (
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// shiftedArea is where the maps shift coordinates: mainland China, Hong Kong, Macau
// and Taiwan. It is no border. It is drawn wide, so that it leaves out no border
// town, but unlike a rectangle it does leave out Seoul, Hanoi, Bangkok and Delhi.
// The points are longitude and latitude, clockwise from the north.
var shiftedArea = orb.Ring{
	{121.0, 53.7}, {123.5, 53.9}, {126.2, 53.1}, {127.9, 50.5}, {128.1, 49.9}, {130.9, 49.2}, {131.3, 48.0},
	{134.3, 48.6}, {134.9, 48.5}, {135.0, 47.6}, {134.1, 46.0}, {133.3, 44.8}, {131.6, 44.7}, {131.5, 42.8},
	{130.7, 42.2}, {129.7, 42.1}, {128.4, 41.2}, {126.9, 41.3}, {126.3, 40.7}, {124.6, 39.8}, {124.0, 39.0},
	{124.0, 28.0}, {122.4, 25.0}, {122.0, 21.5}, {117.5, 19.0}, {113.0, 15.0}, {111.0, 15.0}, {108.0, 18.0},
	{107.8, 21.3}, {106.5, 21.8}, {106.3, 22.6}, {105.3, 23.0}, {104.0, 22.3}, {102.2, 22.1}, {102.0, 20.9},
	{99.9, 21.2}, {98.9, 22.0}, {98.6, 23.7}, {97.3, 23.6}, {97.3, 25.2}, {98.3, 26.2}, {98.0, 27.6},
	{97.0, 28.0}, {94.0, 28.3}, {91.8, 27.5}, {89.6, 27.9}, {89.0, 27.1}, {88.5, 27.7}, {85.9, 27.7},
	{85.1, 28.1}, {81.0, 29.8}, {78.5, 31.1}, {78.1, 32.6}, {77.7, 35.2}, {75.7, 36.0}, {74.3, 37.0},
	{73.3, 39.4}, {74.6, 40.8}, {76.7, 41.3}, {79.9, 42.3}, {79.6, 45.1}, {82.0, 45.8}, {82.7, 47.4},
	{85.2, 47.4}, {85.5, 48.6}, {87.0, 49.4}, {88.2, 49.3}, {90.6, 47.9}, {91.4, 45.5}, {95.6, 44.5},
	{96.7, 43.0}, {101.0, 42.9}, {105.0, 42.0}, {110.0, 43.0}, {111.1, 44.4}, {111.7, 45.3}, {113.7, 45.1},
	{116.2, 46.6}, {115.2, 48.0}, {116.5, 50.1}, {118.9, 50.3}, {119.8, 52.8}, {121.0, 53.7},
}

// nearChina holds shiftedArea and every point that a shift can take out of it.
var nearChina = shiftedArea.Bound().Pad(0.1)

func inChina(point orb.Point) bool {
	return nearChina.Contains(point) && planar.RingContains(shiftedArea, point)
}
