package discover

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/platform/fulltext"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
)

var peopleCursors = page.NewKind(51)

// wholeTerm stands for all of a nickname, also one that is only emoji.
func wholeTerm(nickname string) string {
	digest := sha256.Sum256([]byte(fold.Kana(fold.Text(nickname))))
	return fmt.Sprintf("#%x", digest[:8])
}

// nicknameTerms has each word's beginnings too, since people search as they type.
func nicknameTerms(nickname string) []string {
	terms := []string{wholeTerm(nickname)}
	for _, term := range append(termsOf(nickname), termsOf(strings.Join(wordsOf(nickname), ""))...) {
		for end := range term {
			terms = append(terms, term[:end])
		}
		terms = append(terms, term)
	}
	return lo.Uniq(lo.Compact(terms))
}

func readUsers(ctx context.Context, tx *outbox.Tx, ids []int64) (map[int64][]string, error) {
	rows, err := store.Select[*ent.User](ctx, tx, `SELECT id, nickname FROM users WHERE id = ANY($1) AND deleted_at IS NULL`, ids)
	if err != nil {
		return nil, fmt.Errorf("reading people to index: %w", err)
	}
	return lo.Associate(rows, func(row *ent.User) (int64, []string) { return row.ID, nicknameTerms(row.Nickname) }), nil
}

// People returns a page of those whose nickname is what was typed, and then of those whose nickname has its words. In
// each part the newest account comes first.
func (s *Service) People(ctx context.Context, by actor.Actor, typed string, request page.Request) (follow.Page, error) {
	if err := input.OptionalMultiline("query", &typed, maxQuery); err != nil {
		return follow.Page{}, err
	}
	wanted, whole := newSearch(typed), wholeTerm(typed)
	parts := []fulltext.Query{{All: []string{whole}}, {All: wanted.terms, Without: whole}}
	next := func(ctx context.Context, after *page.Place, limit int) (places []page.Place, err error) {
		start := lo.FromPtrOr(after, page.Place{ID: math.MaxInt64})
		for part := max(start.Key, 0); part < int64(len(parts)) && len(places) < limit; part++ {
			ids, err := s.userIndex.Find(ctx, parts[part], lo.Ternary(part == start.Key, start.ID, math.MaxInt64), limit-len(places))
			if err != nil {
				return nil, err
			}
			for _, id := range ids {
				places = append(places, page.Place{Key: part, ID: id, Person: id})
			}
		}
		return places, nil
	}
	load := func(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.User, error) {
		rows, err := s.visibility.Users(ctx, by, ids)
		return confirm(wanted, rows, func(row *ent.User) string { return strings.Join(wordsOf(row.Nickname), "") }), err
	}
	return page.List[ent.User]{Kind: peopleCursors, Select: page.Whole(next), Load: load, Filter: s.visibility}.Page(ctx, by, 0, request)
}
