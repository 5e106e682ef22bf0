// Package hours reads weekly opening hours: OpenStreetMap's syntax, such as "Mo-Fr 11:30-14:00,17:00-02:00; Su off", and
// plain English or Chinese. Rules for holidays are passed over. Text with two readings, seasons or comments is refused.
package hours

import (
	"slices"
	"time"

	"github.com/tandian/tandian/internal/platform/fold"
)

const (
	noon           = 12 * 60
	minutesPerDay  = 24 * 60
	minutesPerWeek = 7 * minutesPerDay
)

// Minute is a wall-clock time in a week, counted from the start of Monday.
type Minute int

// MinuteOf returns what the clocks of a zone show at an instant.
func MinuteOf(instant time.Time, zone *time.Location) Minute {
	local := instant.In(zone)
	sinceMonday := (int(local.Weekday()) + 6) % 7
	return Minute(sinceMonday*minutesPerDay + local.Hour()*60 + local.Minute())
}

// Schedule is a week's periods. Where they overlap, the later one decides.
type Schedule []period

// period is a stretch of the week, which may run on from Sunday into Monday.
type period struct {
	start, length int
	open          bool
}

// IsOpen is false at a time that the schedule does not mention.
func (s Schedule) IsOpen(at Minute) bool {
	for _, p := range slices.Backward(s) {
		if (int(at)-p.start+minutesPerWeek)%minutesPerWeek < p.length {
			return p.open
		}
	}
	return false
}

// Parse reports false if any part of the text is not understood.
func Parse(text string) (Schedule, bool) {
	folded := fold.Text(text)
	schedule, isOSM := parseOSM(folded)
	if !isOSM {
		schedule = parseProse(folded)
	}
	return schedule, schedule != nil
}

// Span is a time of opening, in minutes from the midnight that begins its day. Monday is day 1.
type Span struct{ Day, Opens, Closes int }

// Spans lists the week in order. A night that ends by noon belongs to the day on which it began.
func (s Schedule) Spans() []Span {
	spans := []Span{}
	edges := s.edges()
	for i, start := range edges[:len(edges)-1] {
		if !s.IsOpen(Minute(start)) {
			continue
		}
		next := Span{Day: 1 + start/minutesPerDay, Opens: start % minutesPerDay}
		next.Closes = next.Opens + edges[i+1] - start
		if last := len(spans) - 1; last >= 0 && spans[last].Day == next.Day && spans[last].Closes == next.Opens {
			spans[last].Closes = next.Closes
		} else {
			spans = append(spans, next)
		}
	}
	return joinNights(spans)
}

// edges lists the midnights, and the minutes at which a period begins or ends.
func (s Schedule) edges() (edges []int) {
	for day := range 8 {
		edges = append(edges, day*minutesPerDay)
	}
	for _, p := range s {
		edges = append(edges, p.start%minutesPerWeek, (p.start+p.length)%minutesPerWeek)
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

func joinNights(spans []Span) []Span {
	joined := make([]Span, 0, len(spans))
	isJoined := make([]bool, len(spans))
	for i := range spans {
		evening, next := &spans[i], (i+1)%len(spans)
		morning := spans[next]
		if evening.Closes == minutesPerDay && morning.Day == evening.Day%7+1 && morning.Opens == 0 && morning.Closes <= noon {
			evening.Closes += morning.Closes
			isJoined[next] = true
		}
	}
	for i, span := range spans {
		if !isJoined[i] {
			joined = append(joined, span)
		}
	}
	return joined
}
