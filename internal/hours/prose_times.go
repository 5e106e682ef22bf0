package hours

import (
	"regexp"
	"slices"
	"strings"
)

const (
	partOfDayPattern = `凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|早|晚`
	minutesPattern   = `[:.][0-5]\d|[点时](?:半|[0-5]?\d分|[0-5]\d)?`
	clockPattern     = `(?:(?:12 ?)?(?:noon|midnight)|(?:次日)?(?:` + partOfDayPattern + `)? ?\d\d?(?:` + minutesPattern + `)?(?: ?[ap]\.?m\b\.?)?)`
)

var (
	clockPair  = regexp.MustCompile(`^(` + clockPattern + `)` + throughPattern + `(` + clockPattern + `)$`)
	clockParts = regexp.MustCompile(`^(次日)?(` + partOfDayPattern + `)? ?(\d+)\D?(\d*|半)分? ?(?:([ap])\.?m\.?)?$`)
)

// clock is a time as it was written.
type clock struct {
	minutes int
	// isSure is false if it may also mean twelve hours later. hasHalf is true if it said am, pm or the like.
	isSure, hasHalf bool
	isBareHour      bool
}

func readClock(text string) clock {
	switch text = strings.TrimSpace(text); {
	case strings.HasSuffix(text, "noon"):
		return clock{minutes: noon, isSure: true, hasHalf: true}
	case strings.HasSuffix(text, "midnight"):
		return clock{isSure: true, hasHalf: true}
	}
	parts := clockParts.FindStringSubmatch(text)
	nextDay, half, hour, minute := parts[1], parts[2]+parts[5], parts[3], strings.Replace(parts[4], "半", "30", 1)
	c := clock{minutes: minutes(hour, minute), hasHalf: half != "", isBareHour: text == hour}
	const five, thirteen = 5 * 60, 13 * 60
	is24Hour := hour[0] == '0' || c.minutes >= thirteen
	c.isSure = c.hasHalf || is24Hour || nextDay != ""
	switch {
	case half == "" || c.minutes >= thirteen:
	case half == "中午":
		if c.minutes < five {
			c.minutes += noon
		}
	case half == "p", half == "下午", half == "傍晚", strings.HasPrefix(half, "晚") && c.minutes >= five && c.minutes < noon:
		c.minutes = c.minutes%noon + noon
	case half != "上午": // 上午12点 is noon, but 12 am and 晚上12点 are midnight.
		c.minutes %= noon
	}
	return c
}

// readings lists what a clock may mean beside one that says am or pm. A bare 12 is noon.
func (c clock) readings() []int {
	if c.isSure || c.minutes >= noon {
		return []int{c.minutes}
	}
	return []int{c.minutes, c.minutes + noon}
}

// readTimes reads a range that follows others on its day, and reports false unless it has one reading.
func readTimes(text string, earlier []period) (period, bool) {
	both := clockPair.FindStringSubmatch(text)
	from, to := readClock(both[1]), readClock(both[2])
	if from.minutes >= minutesPerDay || to.minutes > 2*minutesPerDay {
		return period{}, false
	}
	if !from.hasHalf && !to.hasHalf {
		// "9-5" and "9:00-5:00" are more likely a twelve-hour clock than a morning or a night.
		isDoubtful := !to.isSure && (to.isBareHour || to.minutes <= from.minutes && !from.isSure)
		return between(from.minutes, to.minutes), !isDoubtful
	}
	var found []period
	for _, start := range from.readings() {
		for _, end := range to.readings() {
			found = append(found, between(start, end))
		}
	}
	if !from.isSure || !to.isSure {
		// Nobody who is open for so long, or through the night into the afternoon, leaves out an am or a pm.
		const longest, nextNoon = 18 * 60, minutesPerDay + noon
		found = slices.DeleteFunc(found, func(p period) bool {
			return p.length > longest || p.start+p.length >= nextNoon || clash(earlier, []period{p})
		})
	}
	if len(found) != 1 {
		return period{}, false
	}
	return found[0], true
}

func between(start, end int) period {
	if end <= start {
		end += minutesPerDay
	}
	return period{start: start, length: end - start}
}
