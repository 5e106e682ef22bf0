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
	{"Mo-Sa 08:30-19:00; Su,PH off", "Sa 08:30", "Su 12:00"},
	{"Mo-Su,PH 10:00-22:00; Dec 24-25 off; Nov Th[4] 10:00-12:00", "Th 13:00", "Th 09:00"},
	{"周一至周日 10:00-22:00", "Tu 12:00,Su 21:59", "Tu 22:00"},
	{"营业时间：周一至五 11:00-14:00 17:00-21:00\n周六、日 10:00-次日02:00", "Fr 17:00,Su 01:00,Mo 01:59", "Fr 15:00,Sa 01:00"},
	{"星期二到星期天 上午10点半至晚上12点", "Tu 10:30,Su 23:59", "Tu 10:29,Mo 12:00,We 00:00"},
	{"18:00-凌晨2点（周一休息）", "Mo 01:00,Tu 18:00", "Mo 19:00,Tu 01:00"},
	{"工作日 9:00-18:00，周末及节假日 10:00-20:00", "Fr 09:00,Su 19:00", "Fr 19:00,Sa 09:00"},
	{"周一至周日 11:00-14:00 周一至周日 17:00-21:00", "We 11:00,We 17:00", "We 15:00"},
	{"24小时营业", "Mo 00:00,Su 23:59", "-"},
	{"Mon-Sat: 7 AM - 9 PM", "Tu 07:00,Sa 20:59", "Tu 21:00,Su 12:00"},
	{"8am-10pm", "Tu 12:00", "Tu 22:00,Tu 07:59"},
	{"Tuesday to Sunday 11:30 a.m.–2:30 p.m., 5–10 p.m.; closed Mondays", "Tu 11:30,Su 17:00", "Mo 12:00,Tu 06:00,Tu 16:00"},
	{"Fri & Sat 6pm-2am; Sun noon-midnight", "Su 01:00,Su 23:59", "Mo 00:00,Su 11:59"},
	{"9am-5pm Mon-Fri; 10am-2pm Sat, closed Sunday", "Fr 16:00,Sa 13:00", "Sa 15:00,Su 11:00"},
	{"Daily 11-2pm, Friday 11am-11pm", "Th 11:00,Fr 22:00", "Th 14:00"},
	{"Monday: Closed\nTuesday: Open 24 hours", "Tu 03:00", "Mo 03:00,We 03:00"},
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
		"", ";", "Mo-Fr", "9:00-5:00", "18:00+", "PH 10:00-22:00", "Dec 25 off", "May-Sep 10:00-22:00", "25:00-26:00",
		"10:00-49:00", "10:60-12:00", "11:00-14:00; 17:00-22:00", `10:00-22:00 "ring first"`, "sunrise-sunset", "周一休息",
		"9-5", "7-9pm", "9am-11", "Monday 9:00-5:00", "10点-2点", "工作日 9:00-18:00 节假日 10:00-20:00", "9am-5pm Mon-Fri, Sat 10am-2pm",
		"11am-late", "10:00-22:00 14:00-17:00休息",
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

func TestANightIsListedWithTheDayOnWhichItBegins(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]hours.Span{
		"Mo 11:00-14:00,17:00-22:00; Su 18:00-02:00, Mo 12:00-15:00": {
			{Day: 1, Opens: 660, Closes: 900}, {Day: 1, Opens: 1020, Closes: 1320}, {Day: 7, Opens: 1080, Closes: 1560},
		},
		"Sa-Su 00:00-24:00": {{Day: 6, Closes: 1440}, {Day: 7, Closes: 1440}},
		"closed":            {},
	} {
		schedule, _ := hours.Parse(text)
		assert.Equal(t, want, schedule.Spans(), text)
	}
}

// Whatever is understood has spans that say the same.
func FuzzParse(f *testing.F) {
	for i, c := range understood {
		f.Add(c.text, uint16(700*i))
	}
	f.Fuzz(func(t *testing.T, text string, number uint16) {
		schedule, ok := hours.Parse(text)
		require.Equal(t, ok, len(schedule) > 0)
		const day, week = 24 * 60, 7 * 24 * 60
		minute, covering := int(number%week), 0
		for _, span := range schedule.Spans() {
			require.True(t, 1 <= span.Day && span.Day <= 7 && 0 <= span.Opens && span.Opens < min(day, span.Closes), span)
			if (minute-(span.Day-1)*day-span.Opens+week)%week < span.Closes-span.Opens {
				covering++
			}
		}
		require.LessOrEqual(t, covering, 1)
		require.Equal(t, schedule.IsOpen(hours.Minute(minute)), covering == 1)
	})
}
