package cache

import (
	"encoding/binary"
	"math/rand/v2"
	"time"

	"github.com/segmentio/encoding/json"
)

// entry is a key's content: a tag, a random token, the time at which to
// refresh, and JSON. The header before the JSON is unique to each write.
type entry string

const (
	tagLease = 'L'
	// tagValue takes the next letter in each release that changes a cached type. It then ignores what the release
	// before left in Redis.
	tagValue  = 'W'
	tagAbsent = 'A'

	headerSize = 1 + 8 + 8
)

func newEntry(tag byte, refreshAt time.Time, payload string) entry {
	header := [headerSize]byte{tag}
	binary.BigEndian.PutUint64(header[1:], rand.Uint64())
	binary.BigEndian.PutUint64(header[9:], uint64(refreshAt.UnixMilli()))
	return entry(string(header[:]) + payload)
}

func (e entry) is(tag byte) bool { return len(e) >= headerSize && e[0] == tag }
func (e entry) header() string   { return string(e[:min(len(e), headerSize)]) }
func (e entry) payload() string  { return string(e[min(len(e), headerSize):]) }

func (e entry) isAgeing(now time.Time) bool {
	return e.is(tagValue) && now.UnixMilli() > int64(binary.BigEndian.Uint64([]byte(e[9:headerSize])))
}

// decode reports whether e answers a look-up, with a value or its absence.
func decode[V any](e entry) (*V, bool) {
	if !e.is(tagValue) {
		return nil, e.is(tagAbsent)
	}
	value := new(V)
	if _, err := json.Parse([]byte(e.payload()), value, json.ZeroCopy|json.DontMatchCaseInsensitiveStructFields); err != nil {
		return nil, false
	}
	return value, true
}

func encode[V any](value *V) (string, error) {
	payload, err := json.Append(nil, value, 0)
	return string(payload), err
}
