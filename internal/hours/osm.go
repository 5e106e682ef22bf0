package hours

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The patterns match folded text.
const (
	dayPattern = `(?:mon?|tue?|wed?|thu?|fri?|sat?|sun?)`
	// A holiday is public, of the schools, Easter, a date such as "dec 24-25", or a day such as "nov th[4]".
	holidayPattern = `(?:ph|sh|easter|` + monthPattern + ` ?(?:\d\d?(?:-\d\d?)?|` + dayPattern + `\[-?\d\]))`
	monthPattern   = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
	daysPattern    = `(?:` + dayPattern + `(?: ?- ?` + dayPattern + `)?|` + holidayPattern + `)`
	timesPattern   = `(\d\d?):([0-5]\d) ?[-~] ?(\d\d?):([0-5]\d)`
)

var (
	rulePattern = regexp.MustCompile(`^(?P<days>` + daysPattern + `(?: ?, ?` + daysPattern + `)*)? ?` +
		`(?P<times>` + timesPattern + `(?: ?, ?` + timesPattern + `)*)? ?(?P<off>off|closed)? ?(?P<separator>[;,]|$) ?`)
	holiday   = regexp.MustCompile(`^ ?` + holidayPattern)
	timeRange = regexp.MustCompile(timesPattern)

	dayNames = []string{"mo", "tu", "we", "th", "fr", "sa", "su"}
	allDay   = period{length: minutesPerDay}
)

// rule is the text between two separators, such as "mo-fr 10:00-22:00".
type rule struct {
	days, times string
	off         bool
	// adds is true after a comma. After a semicolon, a rule replaces what was said of its days.
	adds bool
}

// parseOSM returns nil unless the text is understood. isOSM is false if it is not in OpenStreetMap's syntax.
func parseOSM(rest string) (schedule Schedule, isOSM bool) {
	if after, ok := strings.CutPrefix(rest, "24/7"); ok {
		rest = "00:00-24:00" + after
	}
	isSure := true
	for adds := false; rest != ""; {
		match := rulePattern.FindStringSubmatch(rest)
		if match == nil {
			return nil, false
		}
		part := func(name string) string { return match[rulePattern.SubexpIndex(name)] }
		periods, ok := rule{days: part("days"), times: part("times"), off: part("off") != "", adds: adds}.periods()
		// In "11:00-14:00; 17:00-22:00" the syntax says that the second replaces the first, but people mean both.
		if !ok || part("days") == "" && schedule != nil {
			isSure = false
		}
		schedule = append(schedule, periods...)
		rest, adds = rest[len(match[0]):], part("separator") == ","
	}
	if !isSure {
		return nil, true
	}
	return schedule, true
}

func (r rule) periods() ([]period, bool) {
	times, ok := parseTimes(r.times)
	if !ok || times == nil && !r.off {
		return nil, false
	}
	if times == nil {
		times = []period{allDay}
	}
	var periods []period
	days := parseDays(r.days)
	if !r.adds && !r.off {
		// As in OpenStreetMap, this also ends a night that an earlier rule let run into the day.
		for _, day := range days {
			periods = append(periods, period{start: day * minutesPerDay, length: minutesPerDay})
		}
	}
	for _, day := range days {
		for _, t := range times {
			periods = append(periods, period{start: day*minutesPerDay + t.start, length: t.length, open: !r.off})
		}
	}
	return periods, true
}

// parseDays numbers Monday 0, and leaves out holidays. No text means every day.
func parseDays(text string) (days []int) {
	if text == "" {
		text = "mo-su"
	}
	number := func(name string) int { return slices.Index(dayNames, strings.TrimSpace(name)[:2]) }
	for item := range strings.SplitSeq(text, ",") {
		if !holiday.MatchString(item) {
			ends := strings.Split(item, "-")
			days = append(days, dayRange(number(ends[0]), number(ends[len(ends)-1]))...)
		}
	}
	slices.Sort(days)
	return slices.Compact(days)
}

// dayRange may pass Sunday.
func dayRange(first, last int) (days []int) {
	for i := range (last-first+7)%7 + 1 {
		days = append(days, (first+i)%7)
	}
	return days
}

// parseTimes returns periods that start within one day.
func parseTimes(text string) (times []period, ok bool) {
	for _, match := range timeRange.FindAllStringSubmatch(text, -1) {
		start, end := minutes(match[1], match[2]), minutes(match[3], match[4])
		if end <= start {
			// "9:00-5:00" is more likely a twelve-hour clock than a night.
			if endHour := match[3]; len(endHour) == 1 && endHour != "0" {
				return nil, false
			}
			end += minutesPerDay
		}
		if start >= minutesPerDay || end > 2*minutesPerDay {
			return nil, false
		}
		times = append(times, period{start: start, length: end - start})
	}
	return times, true
}

func minutes(hour, minute string) int {
	h, _ := strconv.Atoi(hour) // The pattern allows only digits.
	m, _ := strconv.Atoi(minute)
	return 60*h + m
}
