package hours

import (
	"regexp"
	"slices"
	"strings"
)

// This file reads hours as people write them, such as "Mon-Sat: 7 AM - 9 PM" or "周一至周五 10:00-22:00 周末休息".

const (
	throughPattern = ` ?(?:[-~〜]+|to|through|thru|until|till?|至|到) ?`
	allDayPattern  = `24/7|24 ?(?:hours|hrs|h\b|小时)|all day|全天`
	offPattern     = `closed|off|休息|不营业|店休|闭店|公休|歇业`
	asidePattern   = `[ :,;.。、|/()&]|(?:opening |business )?hours|open|from|and|on|only|breakfast|brunch|lunch|dinner|` +
		`营业时间|营业|全年无休|无休|[早午晚夜][市餐]`
)

// tokenPattern's groups are a list of days, a range of times, the whole day, and closing.
var tokenPattern = regexp.MustCompile(`^(?:(` + dayListPattern + `)|(` + clockPattern + throughPattern + clockPattern + `)|(` +
	allDayPattern + `)|(` + offPattern + `)|` + asidePattern + `)`)

// clause is a run of days, a run of times, or a word for closed. The last has neither days nor times.
type clause struct {
	days  string
	times []period
}

func (c clause) isDays() bool   { return c.days != "" }
func (c clause) isClosed() bool { return c.days == "" && c.times == nil }

// statement says when some days are open. With no times, they are closed.
type statement struct {
	days  string
	times []period
}

// parseProse returns nil unless all of the text is understood, and has one reading.
func parseProse(text string) Schedule {
	clauses, ok := clausesOf(text)
	if !ok {
		return nil
	}
	clauses, closings := withoutClosings(clauses)
	statements, ok := pair(clauses)
	if !ok {
		return nil
	}
	return weekOf(append(statements, closings...))
}

func clausesOf(text string) (clauses []clause, ok bool) {
	for text != "" {
		match := tokenPattern.FindStringSubmatch(text)
		if match == nil {
			return nil, false
		}
		text = text[len(match[0]):]
		days, times, wholeDay, closed := match[1], match[2], match[3], match[4]
		switch {
		case days != "":
			clauses = append(clauses, clause{days: days})
		case closed != "":
			clauses = append(clauses, clause{})
		case wholeDay != "":
			clauses = append(clauses, clause{times: []period{allDay}})
		case times != "":
			if len(clauses) == 0 || clauses[len(clauses)-1].times == nil {
				clauses = append(clauses, clause{})
			}
			last := &clauses[len(clauses)-1]
			next, ok := readTimes(times, last.times)
			if !ok {
				return nil, false
			}
			last.times = append(last.times, next)
		}
	}
	return clauses, true
}

// withoutClosings takes out each "closed Mondays", whose days follow it.
func withoutClosings(clauses []clause) (rest []clause, closings []statement) {
	daysLead := len(clauses) > 0 && clauses[0].isDays()
	for i := 0; i < len(clauses); i++ {
		followsDays := len(rest) > 0 && rest[len(rest)-1].isDays()
		// Where times lead, as in "9am-5pm daily, closed Sunday", the days before it belong to those times.
		leadsDays := i+1 < len(clauses) && clauses[i+1].isDays() && (!followsDays || !daysLead && i+2 == len(clauses))
		if clauses[i].isClosed() && leadsDays {
			i++
			closings = append(closings, statement{days: clauses[i].days})
		} else {
			rest = append(rest, clauses[i])
		}
	}
	return rest, closings
}

// pair gives each run of times its days, which come before it throughout or after it throughout.
func pair(clauses []clause) (statements []statement, ok bool) {
	if len(clauses) == 0 {
		return nil, false
	}
	timesLead := !clauses[0].isDays() && clauses[len(clauses)-1].isDays()
	if !clauses[0].isDays() && !timesLead {
		// In "9am-5pm Mon-Fri, Sat 10am-2pm", nothing says where the first days end.
		if len(clauses) > 1 && strings.Contains(clauses[1].days, ",") {
			return nil, false
		}
		clauses = slices.Insert(clauses, 0, clause{days: "daily"})
	}
	for both := range slices.Chunk(clauses, 2) {
		days, times := both[0], both[len(both)-1]
		if timesLead {
			days, times = times, days
		}
		if !days.isDays() || times.isDays() {
			return nil, false
		}
		statements = append(statements, statement{days.days, times.times})
	}
	return statements, true
}

// weekOf lets a later statement replace the times that it clashes with, and otherwise add to them. A night belongs to
// the day on which it begins.
func weekOf(statements []statement) (schedule Schedule) {
	var week [7][]period
	var named [7]bool
	mayMeanWeekend := false
	for _, s := range statements {
		mayMeanWeekend = mayMeanWeekend || strings.Contains(s.days, "节假日")
		for _, day := range readDays(s.days) {
			if s.times == nil || clash(week[day], s.times) {
				week[day] = nil
			}
			week[day], named[day] = append(week[day], s.times...), true
		}
	}
	const saturday, sunday = 5, 6
	if mayMeanWeekend && (!named[saturday] || !named[sunday]) {
		return nil
	}
	for day, times := range week {
		for _, t := range times {
			schedule = append(schedule, period{start: day*minutesPerDay + t.start, length: t.length, open: true})
		}
	}
	return schedule
}

func clash(some, others []period) bool {
	return slices.ContainsFunc(some, func(a period) bool {
		return slices.ContainsFunc(others, func(b period) bool { return a.start < b.start+b.length && b.start < a.start+a.length })
	})
}
