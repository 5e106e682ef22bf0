// Package hours reads weekly opening hours in OpenStreetMap's syntax, such as "Mo-Fr 11:30-14:00,17:00-02:00; Su off".
// It refuses what it cannot be sure of: holidays, dates, comments, open ends and prose.
package hours

import (
	"slices"
	"time"
)

const (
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
