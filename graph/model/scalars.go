package model

import (
	"errors"
	"time"

	"github.com/99designs/gqlgen/graphql"
)

// MarshalInt writes an Int.
func MarshalInt(n int) graphql.Marshaler { return graphql.MarshalInt(n) }

// UnmarshalInt keeps to the specification's 32 bits, which gqlgen's int does not.
func UnmarshalInt(value any) (int, error) {
	n, err := graphql.UnmarshalInt32(value)
	return int(n), err
}

// MarshalTime writes an instant in UTC.
func MarshalTime(t time.Time) graphql.Marshaler {
	return graphql.MarshalString(t.UTC().Format(time.RFC3339Nano))
}

// UnmarshalTime refuses a time without an offset, which would be a guess.
func UnmarshalTime(value any) (time.Time, error) {
	text, _ := value.(string)
	t, err := time.Parse(time.RFC3339, text)
	if year := t.UTC().Year(); err != nil || year < 1 || year > 9999 {
		return t, errors.New("a Time must be RFC 3339 with an offset, such as 2030-01-31T18:00:00+08:00")
	}
	return t, nil
}

// MarshalDate writes a day.
func MarshalDate(t time.Time) graphql.Marshaler {
	return graphql.MarshalString(t.Format(time.DateOnly))
}

// UnmarshalDate also takes a month or day without its leading zero.
func UnmarshalDate(value any) (time.Time, error) {
	text, _ := value.(string)
	t, err := time.Parse("2006-1-2", text)
	if err != nil {
		return t, errors.New("a Date must be a real day written YYYY-MM-DD, such as 2030-01-31")
	}
	return t, nil
}
