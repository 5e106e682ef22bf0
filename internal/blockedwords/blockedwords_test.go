package blockedwords_test

import (
	"os"
	"path/filepath"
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

func TestAListThatIsNotUTF8IsRefused(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "gbk.txt")
	require.NoError(t, os.WriteFile(file, []byte("\xb6\xc4\xb2\xa9"), 0o600))
	_, err := blockedwords.Read(file)
	assert.ErrorContains(t, err, "save it as UTF-8")
}
