package index

import (
	"iter"
	"unicode/utf8"
)

// closeness is how far a match may be from what was typed. Each allows all that those before it do.
type closeness int

const (
	// exact matches whole words, however they are run together or apart.
	exact closeness = iota
	// partial lets the last word be unfinished, and a word be cut into fragments that are found apart.
	partial
	// mistyped forgives one typo in each run of words.
	mistyped
)

type typo int

const (
	noTypo typo = iota
	missingOrSwapped
	wrongOrExtra
)

// match says that some suffixes begin with the phrase's letters, from where the walk began up to a position.
type match struct {
	words suffixes
	end   int
}

// walker follows a phrase through a dictionary, letter by letter, and takes every turn that its closeness allows.
type walker struct {
	phrase
	closeness closeness
	start     int
	found     map[match]bool
}

// matches returns what the suffixes hold of the phrase from a position on.
func (p phrase) matches(among suffixes, start int, allowed closeness) map[match]bool {
	w := walker{phrase: p, closeness: allowed, start: start, found: map[match]bool{}}
	w.readWord(among, start, noTypo)
	return w.found
}

// afterLetter goes on from suffixes that have matched up to a position: within their word, or in the next.
func (w *walker) afterLetter(at suffixes, position int, made typo) {
	if at.len() == 0 {
		return
	}
	wordEnds := at.then(endOfWord)
	w.record(at, wordEnds, position, made)
	if position == w.end() {
		return
	}
	w.readLetter(at, position, made)
	w.afterWord(wordEnds, position, made)
	if w.isBetweenWords(position) && w.forgives(position-1, made) {
		for longer := range alphabeticBranches(at) {
			w.afterLetter(longer, position, missingOrSwapped)
		}
	}
}

func (w *walker) afterWord(at suffixes, position int, made typo) {
	w.readWord(at, position, made)
	w.readWord(at.then("and"+endOfWord), position, made)
}

// readWord goes on from suffixes that are at the start of a word.
func (w *walker) readWord(at suffixes, position int, made typo) {
	w.readLetter(at, position, made)
	for _, other := range w.letters[position].variants {
		ended := at.then(other.text)
		if ended.len() == 0 {
			continue
		}
		w.record(ended, ended, other.end, made)
		if other.end < w.end() {
			w.afterWord(ended, other.end, made)
		}
	}
}

func (w *walker) readLetter(at suffixes, position int, made typo) {
	if at.len() == 0 {
		return
	}
	typed, next := w.letters[position].text, position+1
	w.afterLetter(at.then(typed), next, made)
	if !w.forgives(position, made) {
		return
	}
	w.afterLetter(at, next, wrongOrExtra)
	if !w.isBetweenWords(next) && w.letters[next].mayBeTypo {
		w.afterLetter(at.then(w.letters[next].text).then(typed), next+1, missingOrSwapped)
	}
	for other := range alphabeticBranches(at) {
		w.afterLetter(other, next, wrongOrExtra)
		w.afterLetter(other, position, missingOrSwapped)
	}
}

func (w *walker) forgives(position int, made typo) bool {
	return w.closeness == mistyped && made == noTypo && w.letters[position].mayBeTypo && w.isBetweenWords(w.start)
}

// record keeps the suffixes that have matched up to a position, if a match may end there.
func (w *walker) record(at, wordEnds suffixes, position int, made typo) {
	length := position - w.start
	isCut := !w.isBetweenWords(w.start) || !w.isBetweenWords(position)
	switch {
	case isCut && (w.closeness == exact || made != noTypo || !w.isFragment(w.start, position)):
	case made == missingOrSwapped && length < minTypoWord, made == wrongOrExtra && length < minAnyTypo:
	case position == w.end() && !w.isFinished && w.closeness != exact && (made == noTypo || length >= minUnfinishedTypo):
		w.found[match{at, position}] = true
	case wordEnds.len() > 0:
		w.found[match{wordEnds, position}] = true
	}
}

// alphabeticBranches splits suffixes by their next letter, and leaves out those that cannot be a typo.
func alphabeticBranches(at suffixes) iter.Seq[suffixes] {
	// Thousands of Chinese, Japanese and Korean characters follow this one, and no alphabet that matters.
	const lastAlphabetic = '\u2e7f'
	return func(yield func(suffixes) bool) {
		for at.len() > 0 {
			rest := at.rest(at.from)
			r, size := utf8.DecodeRuneInString(rest)
			branch := at.then(rest[:size])
			if r > lastAlphabetic || isAlphabetic(r) && !yield(branch) {
				return
			}
			at.from = branch.to
		}
	}
}
