package blockedwords_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/testkit"
)

func TestTextWithABlockedWordIsRefusedHoweverItIsSpelled(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "words.txt")
	const list = "\ufeff# Scams\r\nass\r\n\r\n  Free Money \r\n赌博，代开发票\r\n!反赌博\r\n"
	require.NoError(t, os.WriteFile(file, []byte(list), 0o600))
	ann := testkit.Start(t, func(s *testkit.Settings) { s.BlockedWords = file }).User(1)
	blog := ann.Publish("Dumplings")
	comment := func(text string) testkit.Answer {
		return ann.Try("addComment(input:{blogId:?, content:?})", "", blog, text)
	}

	for _, text := range []string{"ASS!", "ｆｒｅｅ\n  MÓNEY here", "a\u200bss", "来賭博吧", "反赌博，赌博", "找ass吧"} {
		assert.Equal(t, "INVALID input.content", comment(text).Refusal(), text)
	}
	for _, text := range []string{"A classy glass of Assam", "free tea, little money", "打个赌，博士请客", "反赌博宣传", "Scams"} {
		assert.Empty(t, comment(text).Code(), text)
	}
	assert.Contains(t, comment("FREE money").Body, `contains \"free money\"`)
	assert.Equal(t, "INVALID input.title", ann.Try(`publishBlog(input:{title:"ass", content:"B"})`, "").Refusal())
	assert.Equal(t, "INVALID input.content", ann.Try(`updateBlog(id:?, input:{content:"ass"})`, "", blog).Refusal())
	for _, field := range []string{"nickname", "bio", "city"} {
		assert.Equal(t, "INVALID input."+field, ann.Try(`updateProfile(input:{`+field+`:"ass"})`, "").Refusal())
	}
}

func TestAnEntryMatchesWhatItMeansAndNoMore(t *testing.T) {
	t.Parallel()
	cases := []struct {
		entry             string
		refused, accepted []string
	}{
		{
			entry:    "free money",
			refused:  []string{"Free money.", "free-money", "free 💰 money", "free.money", "Hello. Frée money!"},
			accepted: []string{"Parking is free. Money well spent.", "Is it free? Money is tight", "It's free, money stays home", `"Free." Money saved`, "free *"},
		},
		{entry: "c++", refused: []string{"I teach C++.", "ｃ＋＋17"}, accepted: []string{"rich in vitamin C", "grade C+", "C + + D", "abc++"}},
		{entry: "spam.example", refused: []string{"see https://spam.example/a"}, accepted: []string{"No spam. Example: this"}},
		{entry: "🖕", refused: []string{"the waiter 🖕", "so🖕🏽rude"}, accepted: []string{"the waiter 👍"}},
		{entry: "☠\ufe0f", refused: []string{"☠", "☠\ufe0f"}},
		{entry: "buồi", refused: []string{"BUỒI", "buo\u0302\u0300i"}, accepted: []string{"Buổi sáng rất ngon", "bưởi", "buoi sang"}},
		{entry: "ma túy", refused: []string{"ma túy", "ma tuý"}, accepted: []string{"mà túy", "ma tuy"}},
		{entry: "đĩ", refused: []string{"Đĩ"}, accepted: []string{"dĩ nhiên", "đi ăn"}},
		{entry: "BAHİS", refused: []string{"bahis", "Bahİs"}},
		{
			entry:    "赌博, !反赌博",
			refused:  []string{"这里能赌 博", "赌*博", "赌.博", "賭 - 🎲 - 博", "赌\u0336博\u0336", "反。赌博"},
			accepted: []string{"打个赌。博士输了", "敢赌？博士敢", "打个赌……博士请客", "赌a博", "反赌 博"},
		},
		{entry: "代开 发票", refused: []string{"代开发票", "代 开 发 票"}},
		{entry: "カジノ", refused: []string{"カ ジ ノ", "ｶｼﾞﾉ"}, accepted: []string{"カシノ"}},
		{entry: "도박", refused: []string{"도박장", "도*박"}, accepted: []string{"오늘도 박수"}},
		{entry: "พนัน", refused: []string{"เว็บพนันออนไลน์"}, accepted: []string{"ภาพ นันทา"}},
	}
	var list strings.Builder
	for _, c := range cases {
		list.WriteString(c.entry + "\n")
	}
	file := filepath.Join(t.TempDir(), "words.txt")
	require.NoError(t, os.WriteFile(file, []byte(list.String()), 0o600))
	ann := testkit.Start(t, func(s *testkit.Settings) { s.BlockedWords = file }).User(1)
	blog := ann.Publish("Dumplings")

	const comment = "addComment(input:{blogId:?, content:?})"
	for _, c := range cases {
		for _, text := range c.refused {
			assert.Equal(t, "INVALID input.content", ann.Try(comment, "", blog, text).Refusal(), "%s in %s", c.entry, text)
		}
		for _, text := range c.accepted {
			assert.Empty(t, ann.Try(comment, "", blog, text).Code(), "%s in %s", c.entry, text)
		}
	}
	assert.Contains(t, ann.Try(comment, "", blog, "C++").Body, `contains \"c++\"`)
}

func TestAListThatIsNotUTF8IsRefused(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "gbk.txt")
	require.NoError(t, os.WriteFile(file, []byte("\xb6\xc4\xb2\xa9"), 0o600))
	_, err := blockedwords.Read(file)
	assert.ErrorContains(t, err, "save it as UTF-8")
}
