package hours

import (
	"regexp"
	"slices"
	"strings"
)

const (
	englishDayPattern = `(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|tues|weds|thurs?|` + dayPattern + `)\b\.?`
	numeralPattern    = `[一二三四五六日天]`
	chineseDayPattern = `每?(?:周|星期|礼拜)` + numeralPattern
	namedDayPattern   = `(?:` + englishDayPattern + `|` + chineseDayPattern + `)`
	// After the first day, Chinese may give only the numerals, as in 周一至五 and 周六日.
	laterDayPattern = `(?:` + namedDayPattern + `|` + numeralPattern + `)`

	everyDayPattern = `daily|every ?day|7 days(?: a week)?|每天|每日`
	weekdayPattern  = `weekdays?|工作日|平日`
	weekendPattern  = `weekends?|周末|双休日`
	feastPattern    = `(?:public |bank )?holidays?|ph\b|(?:法定)?节假日|节日`

	groupPattern   = `(?:` + everyDayPattern + `|` + weekdayPattern + `|` + weekendPattern + `|` + feastPattern + `)`
	dayListPattern = `(?:` + groupPattern + `|` + namedDayPattern + `)(?:` + throughPattern + laterDayPattern +
		`| ?(?:[,、&/和及]|and|, and) ?(?:` + groupPattern + `|` + laterDayPattern + `)|` + chineseDayPattern + `|` + numeralPattern + `)*`
)

// dayItem's groups are every day, weekdays, the weekend, and the two ends of a range.
var dayItem = regexp.MustCompile(`(` + everyDayPattern + `)|(` + weekdayPattern + `)|(` + weekendPattern + `)|` + feastPattern +
	`|(` + laterDayPattern + `)(?:` + throughPattern + `(` + laterDayPattern + `))?`)

// readDays takes what dayListPattern matched, and leaves out holidays.
func readDays(list string) (days []int) {
	for _, item := range dayItem.FindAllStringSubmatch(list, -1) {
		everyDay, weekdays, weekend, first, last := item[1], item[2], item[3], item[4], item[5]
		switch {
		case everyDay != "":
			days = append(days, dayRange(0, 6)...)
		case weekdays != "":
			days = append(days, dayRange(0, 4)...)
		case weekend != "":
			days = append(days, dayRange(5, 6)...)
		case last != "":
			days = append(days, dayRange(dayNumber(first), dayNumber(last))...)
		case first != "":
			days = append(days, dayNumber(first))
		}
	}
	slices.Sort(days)
	return slices.Compact(days)
}

func dayNumber(name string) int {
	if number := slices.Index(dayNames, name[:2]); number >= 0 {
		return number
	}
	return min(6, slices.IndexFunc(strings.Split("一二三四五六日天", ""), func(numeral string) bool { return strings.HasSuffix(name, numeral) }))
}
