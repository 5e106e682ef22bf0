package shopfile

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	weekdays = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}
	// clockRange also takes the 9:0-17:0 of exports that pad nothing.
	clockRange = regexp.MustCompile(`^(\d\d?):(\d\d?)(?::00)? ?[-–~] ?(\d\d?):(\d\d?)(?::00)?$`)
	// pythonToJSON is for a dictionary that was printed into a cell.
	pythonToJSON = strings.NewReplacer("'", `"`, "None", "null")
)

// weekday returns 0 for Monday, Mon or mo, and so on, or -1.
func weekday(name string) int {
	key := headerKey(name)
	return slices.IndexFunc(weekdays, func(day string) bool { return len(key) >= 2 && strings.HasPrefix(strings.ToLower(day), key) })
}

// byWeekday reads an object with a member for each day, or a list of objects that each name their day.
// It returns nil for anything else.
func byWeekday(value json.RawMessage) map[int][]json.RawMessage {
	days := map[int][]json.RawMessage{}
	for name, hours := range membersOf(value) {
		day := weekday(name)
		if day < 0 {
			return nil
		}
		days[day] = append(days[day], hours)
	}
	for _, item := range itemsOf(value) {
		day := weekday(scalar(membersOf(item).first("day", "dayOfWeek", "weekday")))
		if day < 0 {
			return nil
		}
		days[day] = append(days[day], item)
	}
	if len(days) == 0 {
		return nil
	}
	return days
}

// parseHours writes hours that are given by day in OpenStreetMap's form, and leaves plain text as it is.
func parseHours(text string) (string, error) {
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[{") {
		return text, nil
	}
	days := byWeekday(json.RawMessage(pythonToJSON.Replace(text)))
	var rules []string
	for day, name := range weekdays {
		times, ok := timesOf(days[day])
		if !ok {
			return "", fmt.Errorf("hours %.60q have no times that can be read for %s", text, name)
		}
		if len(times) > 0 {
			rules = append(rules, name[:2]+" "+strings.Join(times, ","))
		}
	}
	if len(rules) == 0 {
		return "", fmt.Errorf("hours %.60q are neither text nor times by weekday", text)
	}
	return strings.Join(rules, "; "), nil
}

// timesOf spells one day's hours. Each value is a text, an object with two times, or a list of those.
func timesOf(values []json.RawMessage) (times []string, ok bool) {
	for _, value := range values {
		object := membersOf(value)
		opens, closes := object.first("open", "opens", "start", "from"), object.first("close", "closes", "end", "to")
		var more []string
		switch {
		case value[0] == '[':
			more, ok = timesOf(itemsOf(value))
		case object == nil:
			more, ok = clockRanges(scalar(value)), true
		case object.get("hours") != nil:
			more, ok = timesOf([]json.RawMessage{object.get("hours")})
		default:
			more, ok = clockRanges(strings.Trim(scalar(opens)+"-"+scalar(closes), "-")), opens != nil && closes != nil
		}
		if !ok {
			return nil, false
		}
		times = append(times, more...)
	}
	return times, true
}

func clockRanges(text string) (ranges []string) {
	for _, item := range splitList(text) {
		if parts := clockRange.FindStringSubmatch(item); parts != nil {
			item = fmt.Sprintf("%02s:%02s-%02s:%02s", parts[1], parts[2], parts[3], parts[4])
		}
		switch strings.ToLower(item) {
		case "00:00-00:00":
			item = "00:00-24:00"
		case "closed":
			item = "off"
		}
		ranges = append(ranges, item)
	}
	return ranges
}
