package input_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

const family = "👨\u200d👩\u200d👧\u200d👦"

func TestALineTakesWhatPeopleWriteAndNothingThatHidesOrDisturbs(t *testing.T) {
	t.Parallel()
	ann := testkit.Start(t).User(1)
	for _, nickname := range []string{
		strings.Repeat(family, 5), strings.Repeat(family, 32), strings.Repeat("e\u0301", 32), "❤\ufe0f", "a\tb",
		"שלום\u200f", "می\u200cخواهم", "\u2068مريم\u2069", "\u202aAnn\u202c", "\u200bAnn",
	} {
		saved := ann.Must("updateProfile(input:{nickname:?})", "", nickname)
		assert.Equal(t, nickname, ann.Get("user(id:?){nickname}", ann.ID).Get("nickname").Str, saved.Raw)
	}
	for nickname, cause := range map[string]string{
		"\u3164": "blank", "\u200b \u200b": "blank", "\u2800": "blank", "\ufe0f\u00ad": "blank",
		"\u202enimda\u202c": "U+202E", "\u202dAnn\u202c": "U+202D", "Ann\u2067": "U+2069", "\u202bAnn\u2069": "U+202C",
		"Ann\nAdmin": "one line", "Ann\u2028Admin": "one line", "\x1b[31mAnn": "U+001B", "\u009b31mAnn": "U+009B",
		strings.Repeat(family, 33): "33 characters", "a" + strings.Repeat("\u0301", 600): "1201 bytes",
	} {
		answer := ann.Try("updateProfile(input:{nickname:?})", "", nickname)
		assert.Equal(t, "INVALID input.nickname", answer.Refusal(), "%q", nickname)
		assert.Contains(t, answer.Body, cause)
	}
}

func TestLongTextKeepsItsLinesAndIsBoundedInBytes(t *testing.T) {
	t.Parallel()
	ann := testkit.Start(t).User(1)
	const lines = "Call \u202d138 0000 0200\u202c\r\n\tbefore noon.\n"
	blog := ann.Must(`publishBlog(input:{title:"Lunch", content:?})`, "blog{id content}", lines).Get("blog")
	assert.Equal(t, lines, blog.Get("content").Str)
	ann.Must("updateProfile(input:{bio:?})", "", lines)
	comment := func(content string) string {
		return ann.Try("addComment(input:{blogId:?, content:?})", "", blog.Get("id").Str, content).Code()
	}
	assert.Empty(t, comment(lines))
	assert.Empty(t, comment(strings.Repeat("😋", 1000)))
	for _, content := range []string{"\u3164\n\u2800", "a\x1b[2J", "a\u202eb", strings.Repeat(family, 161)} {
		assert.Equal(t, "INVALID", comment(content), "%.20q", content)
	}
	assert.Equal(t, "INVALID input.title", ann.Try(`publishBlog(input:{title:"a\nb", content:"c"})`, "").Refusal())
}

func TestAPastedPhoneIsTheSameAccount(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	id := guest.SignIn("13800000200").ID
	for _, pasted := range []string{
		"\u202d+86 138 0000 0200\u202c", "138\u202f0000\u202f0200", "\u2068+86\u2069 138\u20110000\u20110200\n",
	} {
		assert.Equal(t, id, guest.SignIn(pasted).ID, "%q", pasted)
	}
}
