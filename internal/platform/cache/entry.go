package cache

import (
	"encoding/binary"
	"math/rand/v2"
	"reflect"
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

func (e entry) refreshAt() time.Time {
	return time.UnixMilli(int64(binary.BigEndian.Uint64([]byte(e[9:headerSize]))))
}

func (e entry) isAgeing() bool { return e.is(tagValue) && time.Now().After(e.refreshAt()) }

// decodeInto reports whether an entry answers a look-up, with a value or its absence, and if so adds its row.
func (c *Cache[V]) decodeInto(rows map[int64]*row, id int64, e entry) bool {
	var value *V
	if e.is(tagValue) {
		value = new(V)
		if _, err := json.Parse([]byte(e.payload()), value, json.ZeroCopy|json.DontMatchCaseInsensitiveStructFields); err != nil {
			return false
		}
	} else if !e.is(tagAbsent) {
		return false
	}
	rows[id] = c.rowOf(value, e)
	return true
}

// rowOf bounds the row's life by this instance's own clock too, since another's may have set the entry's.
func (c *Cache[V]) rowOf(value *V, e entry) *row {
	life := min(time.Until(e.refreshAt()), c.spec.TTL)
	return &row{value: value, until: time.Now().Add(life), bytes: len(e) + int(reflect.TypeFor[V]().Size())}
}

func encode[V any](value *V) (string, error) {
	payload, err := json.Append(nil, value, 0)
	return string(payload), err
}
