package feed

import (
	"cmp"
	"context"
	"crypto/rand"
	"math"
	mathrand "math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/tandian/tandian/internal/platform/kv"
)

// An inbox is a sorted set of a feed's newest entries. Its member of score 0 is a label: a lease while it is being
// built, and then "FINGERPRINT TIME FLOOR". That says from which follows and when it was built, and back to which time.
// Its life is never extended, so a push that Redis lost is missed for kv.MaxTTL at most.
const (
	inboxSize = 800
	// An inbox is built with two pages, and again with inboxGrowth times as much when its reader goes further.
	inboxGrowth  = 4
	leasePrefix  = "lease "
	leaseSeconds = 5
)

var (
	readScript   = kv.NewScript(scripts, "read.lua")
	beginScript  = kv.NewScript(scripts, "begin.lua")
	finishScript = kv.NewScript(scripts, "finish.lua")
)

const inboxPrefix = "inbox:"

// DropInboxes makes every feed be rebuilt from SQL when it is next read.
func (s *Service) DropInboxes(ctx context.Context) error {
	return s.redis.DeletePrefixed(ctx, inboxPrefix)
}

func (s *Service) inboxKey(userID int64) []string {
	return []string{s.redis.Key(inboxPrefix + strconv.FormatInt(userID, 10))}
}

// stretch is consecutive entries of a feed, newest first. Some may be of deleted blogs.
type stretch struct {
	entries []entry
	// last is set if the feed has nothing older.
	last bool
}

// readInbox returns the start of a feed before a time. An empty stretch that is
// not the last leaves the answer to SQL.
func (r reader) readInbox(ctx context.Context, before int64, limit int) (stretch, error) {
	following, recent := r.following, r.recent
	if len(following.IDs) == 0 || !r.redis.IsCurrent() {
		return stretch{last: len(following.IDs) == 0}, nil
	}
	label, size, entries, err := r.fetchInbox(ctx, before, limit)
	if err != nil || strings.HasPrefix(label, leasePrefix) {
		return stretch{}, nil //nolint:nilerr // SQL answers instead.
	}
	words := strings.Fields(label)
	if len(words) != 3 || words[0] != r.fingerprint() || number(words[1]) < recent.Floor {
		return r.rebuild(ctx, before, 2*limit)
	}
	// A late push may have added an entry below the floor, with others missing above it.
	floor := number(words[2])
	found := stretch{entries: slices.DeleteFunc(entries, func(e entry) bool { return e.At < floor })}
	// Entries leave only to make room, so an inbox that is not full has all since its floor.
	if len(found.entries) < limit && size < inboxSize {
		if floor > 0 {
			return r.rebuild(ctx, before, inboxGrowth*max(size, limit))
		}
		found.last = true
	}
	oldest := before
	if found.last {
		oldest = 0
	} else if len(found.entries) > 0 {
		oldest = found.entries[len(found.entries)-1].At
	}
	for _, e := range recent.Entries {
		if e.At > oldest && e.At < before {
			found.entries = append(found.entries, e)
		}
	}
	// This also removes a push that landed after an unfollow.
	found.entries = slices.DeleteFunc(found.entries, func(e entry) bool { return !following.Has(e.Author) })
	slices.SortFunc(found.entries, func(a, b entry) int { return cmp.Compare(b.At, a.At) })
	found.entries = slices.Compact(found.entries)
	return found, nil
}

func (r reader) fingerprint() string { return strconv.FormatUint(r.following.Fingerprint, 36) }

func (r reader) fetchInbox(ctx context.Context, before int64, limit int) (label string, size int, entries []entry, err error) {
	reply, err := readScript.Run(ctx, r.redis, r.inboxKey(r.userID), before, limit)
	if err != nil {
		return "", 0, nil, err
	}
	parts := reply.Val().([]any)
	entries = make([]entry, 0, limit)
	for member := range strings.FieldsSeq(parts[2].(string)) {
		score, rest, _ := strings.Cut(member, ":")
		blog, author, _ := strings.Cut(rest, ":")
		entries = append(entries, entry{number(score), number(blog), number(author)})
	}
	return parts[0].(string), int(parts[1].(int64)), entries, nil
}

// rebuild keeps the newest entries of a feed if Redis allows, and returns those of them before a time.
func (r reader) rebuild(ctx context.Context, before int64, size int) (stretch, error) {
	key, lease, size := r.inboxKey(r.userID), leasePrefix+rand.Text(), min(size, inboxSize)
	_, _ = beginScript.Run(ctx, r.redis, key, lease, leaseSeconds) // Without the lease, nothing is kept.
	entries, err := r.between(ctx, r.userID, 0, math.MaxInt64, size)
	if err != nil {
		return stretch{}, err
	}
	var floor int64
	if len(entries) == size {
		floor = entries[size-1].At
	}
	label := r.fingerprint() + " " + strconv.FormatInt(r.recent.Head, 36) + " " + strconv.FormatInt(floor, 36)
	life := kv.MaxTTL - mathrand.N(kv.MaxTTL/5)
	_, _ = finishScript.Run(ctx, r.redis, key, withMembers([]any{lease, label, int(life.Seconds()), inboxSize}, entries)...)
	return stretch{slices.DeleteFunc(entries, func(e entry) bool { return e.At >= before }), floor == 0}, nil
}

func withMembers(args []any, entries []entry) []any {
	for _, e := range entries {
		args = append(args, e.At, strconv.FormatInt(e.At, 36)+":"+strconv.FormatInt(e.Blog, 36)+":"+strconv.FormatInt(e.Author, 36))
	}
	return args
}

func number(base36 string) int64 {
	n, _ := strconv.ParseInt(base36, 36, 64) // this package wrote it
	return n
}
