package order

import (
	"context"
	"crypto/rand"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

const (
	// codeAlphabet leaves out every character that can be taken for another: 0 O Q, 1 I L, 2 Z, 5 S, 8 B, G, U and V.
	codeAlphabet = "34679ACDEFHJKMNPRTWXY"
	// codeLength gives 1.7e13 codes. A shop that spends its whole allowance of wrong ones for a year, with 10,000
	// orders unused, has a chance of 1 in 600 of finding one.
	codeLength = 10
	// maxTypedCode is in bytes.
	maxTypedCode = 200
)

// A manager can appoint more cashiers, so the shop has an allowance too. It is too large for one person to use up.
var (
	wrongCodesByUser = ratelimit.Declare(ratelimit.Rule{Name: "till-user", What: "wrong codes", Count: 30, Per: 30 * time.Minute})
	wrongCodesByShop = ratelimit.Declare(ratelimit.Rule{Name: "till-shop", What: "wrong codes at this shop", Count: 300, Per: time.Hour})
)

func newCode() string {
	code := make([]byte, codeLength)
	for i := range code {
		n, _ := rand.Int(rand.Reader, big.NewInt(int64(len(codeAlphabet)))) // The system's source never fails.
		code[i] = codeAlphabet[n.Int64()]
	}
	return string(code)
}

// parseCode returns a typed or pasted code as it is stored: its letters and digits, in upper case and half width.
func parseCode(typed string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, norm.NFKC.String(typed))
}

// RedeemCode returns an order's code in two groups, or nil unless the order is PAID and the actor is its buyer.
func (s *Service) RedeemCode(ctx context.Context, by actor.Actor, row *ent.Order) (*string, error) {
	if by.UserID != row.BuyerID || statusOf(row) != Paid {
		return nil, nil
	}
	if row.RedeemCode == nil {
		// The order is not booked yet. Its buyer may be at the till, so this does not wait for the job.
		ticket := TicketOf(row)
		err := s.changeOrders(ctx, ticket.Voucher, func(ctx context.Context, c *change) (err error) {
			row, err = c.loadOne(ctx, ticket.Key)
			return err
		})
		if err != nil || row.RedeemCode == nil {
			return nil, err
		}
	}
	code := *row.RedeemCode
	return new(code[:codeLength/2] + "-" + code[codeLength/2:]), nil
}

// ByCode is for a shop's staff. It returns the shop's order with that code, in any status, or nil.
func (s *Service) ByCode(ctx context.Context, by actor.Actor, shopID int64, typed string) (*ent.Order, error) {
	if err := s.staff.Require(ctx, by, staff.Cashier, shopID); err != nil || len(typed) > maxTypedCode {
		return nil, err
	}
	giveBack, err := s.limiter.Reserve(ctx,
		wrongCodesByUser.For(strconv.FormatInt(by.UserID, 10), 1), wrongCodesByShop.For(strconv.FormatInt(shopID, 10), 1))
	if err != nil {
		return nil, err
	}
	row, err := store.Found(s.db.Ent().Order.Query().
		Where(entorder.RedeemCode(parseCode(typed)), entorder.HasVoucherWith(entvoucher.ShopID(shopID))).Only(ctx))
	if row != nil || err != nil {
		giveBack()
	}
	if err != nil {
		return nil, fmt.Errorf("finding an order by its code: %w", err)
	}
	return row, nil
}
