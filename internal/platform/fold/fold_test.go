package fold_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/platform/fold"
)

func TestText(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"  Crème   CAFÉ ": "creme cafe",
		"ＣＡＦé":            "cafe",
		"Nora’s Otto´s":   "nora's otto's",
		"Łosoś Grøn Đỏ":   "losos gron do",
		"Bœuf Fırın İz ß": "boeuf firin iz ss",
		"臺南麵館":            "台南面馆",
		"ﾊﾟﾝ":             "パン",
		"ร้านปู":          "ร้านปู",
		"किताब":           "किताब",
		"Sub\u200bway™":   "subway",
		"100% a_b":        "100% a_b",
	} {
		assert.Equal(t, want, fold.Text(text), text)
		assert.Equal(t, want, fold.Text(want), "folding again changes nothing")
	}
}

func TestWords(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		"Nora’s Wok-In & Bar": {"noras", "wok", "in", "bar"},
		"KFC湖滨店（2号）":          {"kfc", "湖滨店", "2", "号"},
		"ハンバーグ亭":              {"ハンバーグ亭"},
		"ร้านปูทอง":           {"ร้านปูทอง"},
		" ?! ":                nil,
	} {
		assert.Equal(t, want, fold.Words(text), text)
	}
}
