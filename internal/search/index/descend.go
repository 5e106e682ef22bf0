package index

import (
	"container/heap"
	"math/bits"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// descend opens the tree's most promising node, again and again, until no node can better the page. So the work
// depends on the page's size, and hardly on how many shops match or how far away they are.
func (r *ranking) descend(shops *roaring.Bitmap) {
	wanted, levels := newMask(len(r.segment.entries)), r.segment.tree
	shops.WriteDenseTo(wanted)
	var waiting branches
	offer := func(level, index int) {
		first, leaves := index<<(level*fanOutBits), 1<<(level*fanOutBits)
		if !slices.ContainsFunc(wanted[first:min(first+leaves, len(wanted))], func(word uint64) bool { return word != 0 }) {
			return
		}
		if bound, ok := r.bound(&levels[level][index]); ok && r.hasRoomFor(bound) {
			heap.Push(&waiting, branch{bound, level, index})
		}
	}

	offer(len(levels)-1, 0)
	for len(waiting) > 0 && r.hasRoomFor(waiting[0].bound) {
		next := heap.Pop(&waiting).(branch)
		if next.level == 0 {
			for word := wanted[next.index]; word != 0; word &= word - 1 {
				r.considerShop(uint32(next.index*leafSize + bits.TrailingZeros64(word)))
			}
			continue
		}
		for child := next.index << fanOutBits; child < min((next.index+1)<<fanOutBits, len(levels[next.level-1])); child++ {
			offer(next.level-1, child)
		}
	}
}

// branch is a node that waits to be opened.
type branch struct {
	bound        rank
	level, index int
}

// branches is a heap with the lowest bound first.
type branches []branch

func (b *branches) Len() int           { return len(*b) }
func (b *branches) Less(i, j int) bool { return (*b)[i].bound.before((*b)[j].bound) }
func (b *branches) Swap(i, j int)      { (*b)[i], (*b)[j] = (*b)[j], (*b)[i] }
func (b *branches) Push(next any)      { *b = append(*b, next.(branch)) }

func (b *branches) Pop() any {
	last := (*b)[len(*b)-1]
	*b = (*b)[:len(*b)-1]
	return last
}
