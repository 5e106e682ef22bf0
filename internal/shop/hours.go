package shop

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/hours"
)

// schedules spares a page of shops the parsing of their hours. It holds nil for text that is not understood.
var schedules = lo.Must(lru.New[string, hours.Schedule](4096))

// IsOpen is nil if the shop's hours are missing or not understood. A shop that has closed for good is never open.
func IsOpen(row *ent.Shop, at time.Time, zone *time.Location) *bool {
	schedule := scheduleOf(row)
	if schedule == nil {
		return nil
	}
	return new(!row.Closed && schedule.IsOpen(hours.MinuteOf(at, zone)))
}

// WeeklyHours is nil if the shop's hours are missing or not understood.
func WeeklyHours(row *ent.Shop) []*hours.Span {
	schedule := scheduleOf(row)
	if schedule == nil {
		return nil
	}
	return lo.ToSlicePtr(schedule.Spans())
}

func scheduleOf(row *ent.Shop) hours.Schedule {
	text := lo.FromPtr(row.OpenHours)
	schedule, known := schedules.Get(text)
	if !known {
		schedule, _ = hours.Parse(text)
		schedules.Add(text, schedule)
	}
	return schedule
}
