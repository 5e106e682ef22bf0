package hmdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entmark "github.com/tandian/tandian/ent/importmark"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

// marks name what earlier runs brought. Whatever has a mark and is missing has been deleted, and must stay so.
// Marks are stored, so their spelling cannot change.
type marks struct {
	keys map[string]struct{}
	// upgraded is when a site that had been imported into began to keep marks, and is otherwise zero.
	upgraded time.Time
	// lastOldUser is our ID of the site's newest user at that time.
	lastOldUser int64
}

func rowMark(rec *record) string { return fmt.Sprintf("%s %d", rec.table, rec.id) }

func typeMark(name string) string { return "type " + shop.Fold(name) }

// followMark and likeMark take our IDs.
func followMark(follower, followee int64) string {
	return fmt.Sprintf("follow %d %d", follower, followee)
}

func likeMark(user, blog int64) string { return fmt.Sprintf("like %d %d", user, blog) }

func (r *run) readMarks(ctx context.Context) error {
	keys, err := r.DB.Ent().ImportMark.Query().Select(entmark.FieldKey).Strings(ctx)
	if err != nil {
		return fmt.Errorf("reading what earlier runs brought: %w", err)
	}
	r.marks = marks{keys: lo.Keyify(keys)}
	for _, key := range keys {
		var second, user int64
		if _, err := fmt.Sscanf(key, "upgraded %d %d", &second, &user); err == nil && !r.IncludeOlder {
			r.marks.upgraded, r.marks.lastOldUser = time.Unix(second, 0), user
		}
	}
	return nil
}

func (m marks) has(key string) bool { return lo.HasKey(m.keys, key) }

// mayBeUnmarked reports whether a run that kept no marks may have brought what these users did at that time.
// The time is zero if hmdp kept none.
func (m marks) mayBeUnmarked(at time.Time, users ...int64) bool {
	return !m.upgraded.IsZero() && !at.After(m.upgraded) && slices.Max(users) <= m.lastOldUser
}

// errMaybeDeleted marks a row that is missing from the site, and older than its marks.
var errMaybeDeleted = errors.New("older than the site's upgrade")

// refuseIfUnmarked is for a row of these users that the site does not have.
func (r *record) refuseIfUnmarked(users ...int64) {
	if r.run.marks.mayBeUnmarked(lo.FromPtr(r.instant("create_time")), users...) {
		r.fail(errMaybeDeleted)
	}
}

func (r *run) noteMaybeDeleted(what string, count int) {
	if count > 0 {
		r.note("skipped %d %s from before this site's upgrade, since they may have been imported and then deleted; "+
			"--include-older brings them", count, what)
	}
}

func saveMarks(ctx context.Context, tx *outbox.Tx, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	rows := slice.Map(keys, func(key string) *ent.ImportMarkCreate { return tx.Ent().ImportMark.Create().SetKey(key) })
	return tx.Ent().ImportMark.CreateBulk(rows...).OnConflictColumns(entmark.FieldKey).DoNothing().Exec(store.Unprepared(ctx))
}
