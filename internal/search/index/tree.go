package index

import (
	"cmp"
	"slices"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/slice"
)

const (
	// leafSize is the number of bits in a word of a mask.
	leafSize = 64
	// Each node above the leaves has 1<<fanOutBits children.
	fanOutBits = 3
)

// tree summarises a segment, whose slots are sorted so that neighbours on the map stand together. Its first level
// has a node for each leafSize slots, and its last level is the root.
type tree [][]node

// node bounds the shops below it, so that a search can pass over them all.
type node struct {
	region region
	// best is the first fixed rank in each order.
	best [orders]rank
}

func newTree(entries []entry) tree {
	var level []node
	for leaf := range slices.Chunk(entries, leafSize) {
		summary := nodeOf(&leaf[0])
		for i := range leaf {
			summary.include(nodeOf(&leaf[i]))
		}
		level = append(level, summary)
	}
	levels := tree{level}
	for len(level) > 1 {
		var parents []node
		for children := range slices.Chunk(level, 1<<fanOutBits) {
			summary := children[0]
			for _, child := range children {
				summary.include(child)
			}
			parents = append(parents, summary)
		}
		levels, level = append(levels, parents), parents
	}
	return levels
}

func nodeOf(e *entry) node {
	n := node{region: regionOf(e.location)}
	for order := range orders {
		n.best[order] = order.fixedRank(e)
	}
	return n
}

func (n *node) include(other node) {
	n.region.include(other.region)
	for order, best := range other.best {
		if best.before(n.best[order]) {
			n.best[order] = best
		}
	}
}

func (n *node) highestRating() int64 { return ^n.best[ByRating].Key }
func (n *node) lowestPrice() int64   { return n.best[ByPrice].Key }

func sortedByPlace(entries []entry) []entry {
	type placed struct {
		position uint64
		index    int
	}
	list := make([]placed, len(entries))
	for i := range entries {
		list[i] = placed{hilbertPosition(entries[i].location), i}
	}
	slices.SortFunc(list, func(a, b placed) int { return cmp.Compare(a.position, b.position) })
	return slice.Map(list, func(p placed) entry { return entries[p.index] })
}

// hilbertPosition says how far along a Hilbert curve a point lies. The curve covers the map without a jump, so any
// stretch of it is a compact patch.
func hilbertPosition(at geo.Location) (position uint64) {
	const cells = 1 << 26 // Each is under a metre wide.
	x, y := uint64((at.Longitude+180)/360*(cells-1)), uint64((at.Latitude+180)/360*(cells-1))
	for half := uint64(cells / 2); half > 0; half /= 2 {
		east, north := x&half != 0, y&half != 0
		position *= 4
		switch {
		case north && east:
			position += 2
		case north:
			position++
		case east:
			position += 3
			x, y = ^y, ^x
		default:
			x, y = y, x
		}
	}
	return position
}
