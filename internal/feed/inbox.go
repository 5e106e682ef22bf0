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

// An inbox is a sorted set of a feed's newest entries. Its member of score 0 is
// a label: a lease while it is being built, and then "FINGERPRINT TIME", which says
// from which follows and when it was built. Its life is never extended, so a
// push that Redis lost is missed for kv.MaxTTL at most.
const (
	inboxSize    = 800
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
	label, found, ok := r.fetchInbox(ctx, r.userID, before, limit)
	if !ok || strings.HasPrefix(label, leasePrefix) {
		return stretch{}, nil
	}
	fingerprint := strconv.FormatUint(following.Fingerprint, 36) + " "
	builtAt, sameFollows := strings.CutPrefix(label, fingerprint)
	if !sameFollows || number(builtAt) < recent.Floor {
		rebuilt, err := r.rebuild(ctx, r.userID, fingerprint+strconv.FormatInt(recent.Head, 36))
		rebuilt.entries = slices.DeleteFunc(rebuilt.entries, func(e entry) bool { return e.At >= before })
		return rebuilt, err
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

func (s *Service) fetchInbox(ctx context.Context, userID, before int64, limit int) (label string, found stretch, ok bool) {
	reply, err := readScript.Run(ctx, s.redis, s.inboxKey(userID), before, limit)
	if err != nil {
		return "", found, false
	}
	parts := reply.Val().([]any)
	found.entries = make([]entry, 0, limit)
	for member := range strings.FieldsSeq(parts[2].(string)) {
		score, rest, _ := strings.Cut(member, ":")
		blog, author, _ := strings.Cut(rest, ":")
		found.entries = append(found.entries, entry{number(score), number(blog), number(author)})
	}
	// Entries leave only to make room, so an inbox that is not full is the whole feed.
	found.last = len(found.entries) < limit && parts[1].(int64) < inboxSize
	return parts[0].(string), found, true
}

// rebuild returns the newest part of a feed, and keeps it if Redis allows.
func (s *Service) rebuild(ctx context.Context, userID int64, label string) (stretch, error) {
	key, lease := s.inboxKey(userID), leasePrefix+rand.Text()
	_, _ = beginScript.Run(ctx, s.redis, key, lease, leaseSeconds) // without the lease nothing is kept
	entries, err := s.between(ctx, userID, 0, math.MaxInt64, inboxSize)
	if err != nil {
		return stretch{}, err
	}
	life := kv.MaxTTL - mathrand.N(kv.MaxTTL/5)
	_, _ = finishScript.Run(ctx, s.redis, key, withMembers([]any{lease, label, int(life.Seconds()), inboxSize}, entries)...)
	return stretch{entries, len(entries) < inboxSize}, nil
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
