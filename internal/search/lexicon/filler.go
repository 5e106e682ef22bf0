package lexicon

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

var englishFiller = strings.Fields(`
	a an the and n or of in on at to for with from by around near nearby nearest closest close me my i we you here
	best good great top nice popular recommended tasty delicious
	where what which is are can find show get want need looking some any please open now today tonight
	eat food menu hours place places spot spots shop shops joint joints`)

var (
	chineseFiller = regexp.MustCompile(`(?:离我|我家)?(?:附近|周边|周围|最近)[的有]?|最?(?:好吃|好喝|有名|正宗)的?|最好的|` +
		`(?:我|我们)?(?:想|要)[吃喝找去]|哪里有|哪儿有|在哪[里儿]?|哪家好?|有什么|有没有|推荐|请问|一家|吗`)
	// chineseEnding is a word for a shop, after at least two characters that say what kind.
	chineseEnding = regexp.MustCompile(`^(\p{Han}{2,}?)的?(?:餐厅|餐馆|饭店|饭馆|店铺|地方|店|馆)$`)
)

// WithoutFiller takes folded words, and leaves out those that say nothing of which shop is meant.
func WithoutFiller(words []string) (meant []string) {
	for _, word := range words {
		for piece := range strings.FieldsSeq(chineseFiller.ReplaceAllString(word, " ")) {
			meant = append(meant, strings.Trim(chineseEnding.ReplaceAllString(piece, "$1"), "的"))
		}
	}
	return lo.Reject(meant, func(word string, _ int) bool {
		return word == "" || word == "店" || slices.Contains(englishFiller, word)
	})
}
