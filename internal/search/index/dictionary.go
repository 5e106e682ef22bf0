package index

import (
	"cmp"
	"slices"
	"sort"
)

// The marks in a dictionary's text. They sort before every letter and digit.
const (
	endOfLine   = "\x00"
	endOfWord   = "\x01"
	startOfLine = "\x02"
)

// dictionary is a suffix array over words. A name is a line of its text, "^salt·and·ember·$" if the marks could be
// seen, and is listed once from its start and once from each word on. The list is sorted, so all that begin with
// the same letters stand together: whole words, unfinished ones and runs of words are each one range.
type dictionary struct {
	text string
	// offsets says where each suffix begins in text, and owners whose it is.
	offsets, owners []uint32
}

// suffixes is the range of a dictionary's suffixes that share their first depth bytes.
type suffixes struct {
	in              *dictionary
	from, to, depth int
}

func (d *dictionary) all() suffixes { return suffixes{in: d, to: len(d.offsets)} }

func (s suffixes) len() int         { return s.to - s.from }
func (s suffixes) owners() []uint32 { return s.in.owners[s.from:s.to] }

// rest returns the dictionary's text from the first byte that the i-th suffix does not share.
func (s suffixes) rest(i int) string { return s.in.text[int(s.in.offsets[i])+s.depth:] }

// then returns the suffixes that go on with the text.
func (s suffixes) then(text string) suffixes {
	for i := 0; i < len(text) && s.len() > 0; i++ {
		s = s.thenByte(text[i])
	}
	return s
}

func (s suffixes) thenByte(next byte) suffixes {
	first, last := s.rest(s.from)[0], s.rest(s.to - 1)[0]
	if next < first || next > last {
		return suffixes{}
	}
	if next > first {
		s.from += sort.Search(s.len(), func(i int) bool { return s.rest(s.from + i)[0] >= next })
		if s.rest(s.from)[0] != next {
			return suffixes{}
		}
	}
	if next < last {
		s.to = s.from + sort.Search(s.len(), func(i int) bool { return s.rest(s.from + i)[0] > next })
	}
	s.depth++
	return s
}

// suffix is one entry of a dictionary that is being built.
type suffix struct {
	// key holds the eight bytes that are being compared.
	key           uint64
	offset, owner uint32
}

// sortSuffixes sorts suffixes that share their first depth bytes. It copies the next eight bytes out of the text,
// because comparing them in place would miss the processor's cache nearly every time.
func sortSuffixes(list []suffix, text string, depth int) {
	for i := range list {
		rest, key := text[int(list[i].offset)+depth:], uint64(0)
		for j := 0; j < 8 && rest[j] != endOfLine[0]; j++ {
			key |= uint64(rest[j]) << (56 - 8*j)
		}
		list[i].key = key
	}
	slices.SortFunc(list, func(a, b suffix) int { return cmp.Compare(a.key, b.key) })
	for len(list) > 0 {
		key, tied := list[0].key, 1
		for tied < len(list) && list[tied].key == key {
			tied++
		}
		if lineGoesOn := key&0xff != 0; tied > 1 && lineGoesOn {
			sortSuffixes(list[:tied], text, depth+8)
		}
		list = list[tied:]
	}
}
