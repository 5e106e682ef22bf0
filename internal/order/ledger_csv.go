package order

import (
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

const csvBatch = 1000

const months = `jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?`

// A spreadsheet would run a formula, and read a constant as a truth value or an error. It takes a figure that has a
// digit for a number, a sum, a date or a time.
var (
	formula  = regexp.MustCompile(`^[\s\p{Zs}]*[=+\-@＝＋－＠]|^[\t\r\n']`)
	constant = regexp.MustCompile(`(?i)^\s*(true|false|#n/a|#[a-z0/]+[!?])\s*$`)
	figure   = regexp.MustCompile(`(?i)^([\p{Nd}\p{Sc}\s.,:/%()年月日时分秒-]|e[+-]?\d|[ap]m|` + months + `)+$`)
)

func asText(text string) string {
	if formula.MatchString(text) || constant.MatchString(text) || figure.MatchString(text) && strings.ContainsFunc(text, unicode.IsDigit) {
		return "'" + text
	}
	return text
}

// WriteLedger writes some days of the ledger as CSV, both ends included, with times by the site's clocks and amounts in
// the major unit. It writes nothing if it refuses.
func (s *Service) WriteLedger(ctx context.Context, by actor.Actor, from, to time.Time, shopID *int64, out io.Writer) error {
	if from.After(to) {
		return input.Refuse("from", "must not be later than to")
	}
	midnight := func(day time.Time) time.Time {
		return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, s.zone)
	}
	next, err := s.ledgerOf(ctx, by, Period{From: midnight(from), To: midnight(to.AddDate(0, 0, 1)), ShopID: shopID})
	if err != nil {
		return err
	}
	file := csv.NewWriter(out)
	file.UseCRLF = true
	// Excel takes a file for UTF-8 only if it begins with a byte order mark.
	lines := [][]string{{"\ufefftime", "kind", "amount", "currency", "order", "shop", "voucher", "reference", "by"}}
	for after := (*page.Place)(nil); ; lines = nil {
		places, err := next(ctx, after, csvBatch)
		if err != nil {
			return err
		}
		more, err := s.ledgerLines(ctx, by, page.IDs(places))
		if err != nil {
			return err
		}
		if err := file.WriteAll(append(lines, more...)); err != nil || len(places) < csvBatch {
			return err
		}
		after = &places[len(places)-1]
	}
}

func (s *Service) ledgerLines(ctx context.Context, by actor.Actor, ids []int64) ([][]string, error) {
	entries, err := s.readEntries(ctx, by, ids)
	if err != nil {
		return nil, err
	}
	vouchers, err := s.vouchers.Read(ctx, by, slice.Map(entries, func(e *Entry) int64 { return e.Order.VoucherID }))
	if err != nil {
		return nil, err
	}
	shops, err := s.shops.Read(ctx, by, slice.Map(vouchers, func(row *ent.Voucher) int64 { return row.ShopID }))
	if err != nil {
		return nil, err
	}
	people, err := s.accounts.Named(ctx, by, slice.Map(entries, func(e *Entry) int64 { return e.By }))
	if err != nil {
		return nil, err
	}
	return lo.Map(entries, func(e *Entry, i int) []string {
		return []string{
			e.At.In(s.zone).Format(time.DateTime), string(e.Kind), s.site.Major(e.Amount), s.site.Currency, Number(e.Order),
			asText(shops[i].Name), asText(vouchers[i].Title), asText(lo.FromPtr(e.Reference)), asText(lo.FromPtr(people[i]).Nickname),
		}
	}), nil
}
