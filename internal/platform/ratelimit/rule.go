package ratelimit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxCount  = 1_000_000_000
	minPeriod = time.Second
	maxPeriod = 366 * 24 * time.Hour
)

// Rule allows each subject Count events in each Per, all at once or spread out.
type Rule struct {
	// Name is what --rate-limit calls it, and is part of the Redis key.
	Name string
	// What completes "too many …".
	What  string
	Count int
	Per   time.Duration
}

// declared finds a rule by its name. It is filled while packages initialise.
var declared = map[string]*Rule{}

// Declare makes a rule known to limiters and to --rate-limit. It is for package-level variables.
func Declare(rule Rule) *Rule {
	if declared[rule.Name] != nil {
		panic("two rate limits are named " + rule.Name)
	}
	declared[rule.Name] = &rule
	return &rule
}

// Claim is a share of one subject's allowance.
type Claim struct {
	rule    *Rule
	subject string
	events  int
}

// For claims n events of a subject.
func (r *Rule) For(subject string, n int) Claim { return Claim{r, subject, n} }

// Overrides are the operator's versions of rules, by name. One with no Count is off.
type Overrides map[string]Rule

// ParseOverrides reads settings of the form NAME=COUNT/PERIOD or NAME=off. The last for a name counts.
func ParseOverrides(settings []string) (Overrides, error) {
	overrides := Overrides{}
	for _, setting := range settings {
		name, allowance, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(setting, " ", "")), "=")
		if declared[name] == nil {
			names := strings.Join(slices.Sorted(maps.Keys(declared)), ", ")
			return nil, fmt.Errorf("no limit is named %q; the names are %s", name, names)
		}
		rule := *declared[name]
		var ok bool
		if rule.Count, rule.Per, ok = parseAllowance(allowance); !ok {
			return nil, fmt.Errorf("%q must look like %s=100/1h or %[2]s=off, with a count of 1 to %d and a period of "+
				"1s to %.0fh", setting, name, maxCount, maxPeriod.Hours())
		}
		overrides[name] = rule
	}
	return overrides, nil
}

func parseAllowance(text string) (count int, per time.Duration, ok bool) {
	if text == "off" {
		return 0, 0, true
	}
	number, period, _ := strings.Cut(text, "/")
	count, err := strconv.Atoi(number)
	if err != nil {
		return 0, 0, false
	}
	if len(period) == 1 { // 100/h
		period = "1" + period
	}
	per, err = time.ParseDuration(period)
	return count, per, err == nil && count >= 1 && count <= maxCount && per >= minPeriod && per <= maxPeriod
}
