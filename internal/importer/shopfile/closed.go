package shopfile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/platform/slice"
)

var (
	yesWords = []string{"1", "true", "t", "yes", "y", "x", "是", "はい", "예"}
	noWords  = []string{"0", "false", "f", "no", "n", "否", "いいえ", "아니오"}
	// goneWords say that a shop has closed for good.
	goneWords = slice.Map([]string{
		"closed", "permanently closed", "closed permanently", "out of business", "ceased",
		"已关闭", "已关门", "停业", "已停业", "注销", "歇業", "閉店", "廃業", "폐업",
	}, headerKey)
	// tradingWords say that it has not, though it may be shut for a while.
	tradingWords = slice.Map([]string{
		"open", "active", "operational", "operating", "temporarily closed", "closed temporarily",
		"营业", "营业中", "正常", "正常营业", "暂停营业", "營業中", "営業中", "休業", "영업", "영업/정상", "정상", "휴업",
	}, headerKey)
)

// readClosed reads whether the shop has closed for good, from the first of three fields that says.
func (r *reader) readClosed(c *cells, row *Row) Optional[bool] {
	for _, f := range []field{fieldClosed, fieldOpen, fieldStatus} {
		closed := optional(r, c, row, f, func(text string) (bool, error) { return parseClosed(f, text) })
		if closed.Value != nil {
			return closed
		}
	}
	// Lists tend to mark the closed shops alone.
	if c.has(fieldClosed) && c.text(fieldClosed) == "" {
		return Optional[bool]{Set: true, Value: new(false)}
	}
	return Optional[bool]{}
}

func parseClosed(f field, text string) (bool, error) {
	word := headerKey(withoutDecimal(text))
	switch {
	case slices.Contains(goneWords, word):
		return true, nil
	case slices.Contains(tradingWords, word):
		return false, nil
	case f == fieldStatus:
		// Each list has its own codes, so a status of 0 or 1 says nothing.
	case slices.Contains(yesWords, word):
		return f == fieldClosed, nil
	case slices.Contains(noWords, word):
		return f == fieldOpen, nil
	case f == fieldClosed:
		date, _, _ := strings.Cut(strings.Replace(text, "T", " ", 1), " ")
		if day, err := time.Parse(time.DateOnly, date); err == nil {
			return day.Before(time.Now()), nil
		}
	}
	return false, fmt.Errorf("%s %.40q does not say whether the shop has closed for good", f, text)
}
