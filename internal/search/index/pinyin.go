package index

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mozillazg/go-pinyin"
)

// Fewer initials than minInitials would match too many names by chance.
const minInitials = 3

// readings spells a Chinese character in pinyin without tones. For most, the two are the same.
type readings struct{ usual, other string }

// twoReadings lists the characters that shop and place names often use with either of two sounds, as 重 in 重庆.
// The library's own list has too many rare readings to search by.
var twoReadings = map[rune]readings{
	'重': {"chong", "zhong"}, '长': {"chang", "zhang"}, '都': {"du", "dou"}, '厦': {"sha", "xia"},
	'乐': {"le", "yue"}, '行': {"hang", "xing"}, '藏': {"zang", "cang"}, '朝': {"chao", "zhao"},
	'调': {"tiao", "diao"}, '茄': {"qie", "jia"}, '莞': {"guan", "wan"}, '蚌': {"bang", "beng"},
	'番': {"fan", "pan"}, '什': {"shi", "shen"}, '地': {"di", "de"}, '参': {"shen", "can"},
	'曾': {"zeng", "ceng"}, '单': {"dan", "shan"}, '仔': {"zai", "zi"}, '佛': {"fo", "fu"},
	'壳': {"ke", "qiao"}, '薄': {"bo", "bao"}, '传': {"chuan", "zhuan"}, '咖': {"ka", "ga"},
	'卜': {"bo", "bu"}, '便': {"bian", "pian"}, '泊': {"bo", "po"}, '干': {"gan", "qian"},
	'熟': {"shu", "shou"}, '血': {"xue", "xie"}, '觉': {"jue", "jiao"}, '弄': {"long", "nong"},
	'柏': {"bai", "bo"}, '沈': {"shen", "chen"}, '解': {"jie", "xie"}, '还': {"hai", "huan"},
}

var knownReadings sync.Map // From rune to readings, filled as characters are met.

// readingOf reports false unless the word is one Chinese character.
func readingOf(word string) (readings, bool) {
	character, size := utf8.DecodeRuneInString(word)
	if size == 1 || size < len(word) {
		return readings{}, false
	}
	known, ok := knownReadings.Load(character)
	if !ok {
		known = lookUpReadings(character)
		knownReadings.Store(character, known)
	}
	found := known.(readings)
	return found, found.usual != ""
}

func lookUpReadings(character rune) readings {
	if found, ok := twoReadings[character]; ok {
		return found
	}
	sounds := pinyin.SinglePinyin(character, pinyin.NewArgs())
	if len(sounds) == 0 {
		return readings{}
	}
	// The library writes ü as v, as input methods do, but people also type u.
	return readings{sounds[0], strings.ReplaceAll(sounds[0], "v", "u")}
}
