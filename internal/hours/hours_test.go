package hours_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/hours"
)

// at reads a time such as "Tu 09:30".
func at(t *testing.T, text string) hours.Minute {
	clock, err := time.Parse("15:04", text[3:])
	require.NoError(t, err)
	day := slices.Index(strings.Fields("Mo Tu We Th Fr Sa Su"), text[:2])
	return hours.MinuteOf(time.Date(2024, 1, 1+day, clock.Hour(), clock.Minute(), 0, 0, time.UTC), time.UTC)
}

var understood = []struct{ text, open, closed string }{
	{"10:00-22:00", "Mo 10:00,Su 21:59", "Mo 09:59,Su 22:00"},
	{"11:30-14:00,17:00-22:00", "We 13:59,We 17:00", "We 14:00"},
	{"１１：３０～１４：００， 17:00 – 22:00", "We 13:59,We 17:00", "We 14:00"},
	{"10:00-02:00", "Mo 01:59,Tu 00:00", "Mo 02:00"},
	{"00:00-24:00", "Mo 00:00,Su 23:59", "-"},
	{"24/7; Su off", "Sa 23:59", "Su 00:00"},
	{"Fr-Mo 9:00-17:00;", "Su 09:00,Mo 16:00", "Tu 10:00"},
	{"Mo,We-Th 18:00-26:00", "Tu 01:00,Fr 01:59", "We 01:00"},
	{"Mo-Fr 10:00-20:00; We 12:00-14:00", "We 13:00", "We 11:00"},
	{"Mo-Fr 10:00-12:00, We 14:00-16:00", "We 11:00,We 15:00", "Tu 15:00"},
	{"Mo-Fr 10:00-20:00; We 12:00-14:00 off", "We 11:00", "We 13:00"},
	{"Sa 18:00-02:00; Su 12:00-20:00", "Sa 23:59", "Su 01:00"},
	{"Sa 18:00-02:00, Su 12:00-20:00", "Su 01:00", "Su 02:00"},
	{"closed", "-", "Mo 12:00"},
}

func TestHoursThatAreUnderstood(t *testing.T) {
	t.Parallel()
	for _, c := range understood {
		schedule, ok := hours.Parse(c.text)
		require.True(t, ok, c.text)
		for want, times := range map[bool]string{true: c.open, false: c.closed} {
			for when := range strings.SplitSeq(times, ",") {
				if when != "-" {
					assert.Equal(t, want, schedule.IsOpen(at(t, when)), "%s at %s", c.text, when)
				}
			}
		}
	}
}

func TestNothingIsGuessed(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"", ";", "Mo-Fr", "9:00-5:00", "18:00+", "Mo-Su 10:00-22:00; PH off", "Dec 25 off", "11am-10pm", "25:00-26:00",
		"10:00-49:00", "10:60-12:00", "11:00-14:00; 17:00-22:00", `10:00-22:00 "ring first"`, "sunrise-sunset", "周一休息",
	} {
		_, ok := hours.Parse(text)
		assert.False(t, ok, text)
	}
}

func TestHoursFollowTheClocksOfTheZone(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	assert.Equal(t, at(t, "Su 01:59"), hours.MinuteOf(time.Date(2026, 3, 8, 6, 59, 0, 0, time.UTC), zone))
	assert.Equal(t, at(t, "Su 03:00"), hours.MinuteOf(time.Date(2026, 3, 8, 7, 0, 0, 0, time.UTC), zone))
}

// Whatever is understood can be extended by a rule, which changes its own day and no other.
func FuzzParse(f *testing.F) {
	for i, c := range understood {
		f.Add(c.text, uint16(700*i))
	}
	f.Fuzz(func(t *testing.T, text string, number uint16) {
		schedule, ok := hours.Parse(text)
		if !ok {
			require.Empty(t, schedule)
			return
		}
		extended, ok := hours.Parse(text + "; Mo off")
		if !ok {
			// Only a separator at the end of the text can spoil the new rule.
			extended, ok = hours.Parse(text + " Mo off")
		}
		require.True(t, ok)
		const day = 24 * 60
		minute := hours.Minute(number % (7 * day))
		require.Equal(t, minute >= day && schedule.IsOpen(minute), extended.IsOpen(minute))
	})
}
