package order

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/shortcode"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

// codeGroups gives 1.7e13 codes. A shop that spends its whole allowance of wrong ones for a year, with 10,000 orders
// unused, has a chance of 1 in 600 of finding one.
const codeGroups = 2

// A manager can invite more cashiers, so the shop has an allowance too. It is too large for one person to use up.
var (
	wrongCodesByUser = ratelimit.Declare(ratelimit.Rule{Name: "till-user", What: "wrong codes", Count: 30, Per: 30 * time.Minute})
	wrongCodesByShop = ratelimit.Declare(ratelimit.Rule{Name: "till-shop", What: "wrong codes at this shop", Count: 300, Per: time.Hour})
)

var errWrongCode = fault.Refuse(fault.WrongCode, "code", "this is not the order's code; ask the buyer to show it")

// giveCode gives a PAID order the code that it keeps.
func giveCode(row *ent.Order) {
	if StatusOf(row) == Paid && row.RedeemCode == nil {
		row.RedeemCode = new(shortcode.New(codeGroups))
	}
}

// RedeemCode returns an order's code in two groups, or nil unless the order is PAID and the actor is its buyer.
func RedeemCode(by actor.Actor, row *ent.Order) *string {
	if by.UserID != row.BuyerID || StatusOf(row) != Paid || row.RedeemCode == nil {
		return nil
	}
	return new(shortcode.Format(*row.RedeemCode))
}

// ByCode is for a shop's staff. It returns the shop's order with that code, in any status, or nil.
func (s *Service) ByCode(ctx context.Context, by actor.Actor, shopID int64, typed string) (*ent.Order, error) {
	if err := s.staff.Require(ctx, by, staff.Cashier, actor.RunShops, shopID); err != nil {
		return nil, err
	}
	giveBack, err := s.reserveGuess(ctx, by, shopID)
	if err != nil {
		return nil, err
	}
	row, err := store.Found(s.db.Ent().Order.Query().
		Where(entorder.RedeemCode(shortcode.Parse(typed)), entorder.HasVoucherWith(entvoucher.ShopID(shopID))).Only(ctx))
	if row != nil || err != nil {
		giveBack()
	}
	if err != nil {
		return nil, fmt.Errorf("finding an order by its code: %w", err)
	}
	return row, nil
}

// Redeem uses up a paid order. It is for the shop's staff, who must give the buyer's code.
func (s *Service) Redeem(ctx context.Context, by actor.Actor, ticket Ticket, typedCode *string) (*ent.Order, error) {
	offer, err := s.vouchers.Get(ctx, ticket.Voucher)
	if err != nil {
		return nil, err
	}
	shopID := lo.FromPtr(offer).ShopID
	if err := s.staff.RequireActive(ctx, by, staff.Cashier, actor.RunShops, shopID); err != nil {
		return nil, err
	}
	redemption := request{ticket: ticket, wanted: redeeming, by: by, action: acts.OrderRedeemed}
	if typedCode == nil && by.Can(actor.RedeemWithoutCode) {
		return s.advance(ctx, redemption)
	}
	giveBack, err := s.reserveGuess(ctx, by, shopID)
	if err != nil {
		return nil, err
	}
	redemption.code = new(shortcode.Parse(lo.FromPtr(typedCode)))
	row, err := s.advance(ctx, redemption)
	if !errors.Is(err, errWrongCode) {
		giveBack()
	}
	return row, err
}

var redemptionCursors = page.NewKind(37)

// Redemptions returns a page of the orders that the actor has redeemed at their shop since a time, newest first.
func (s *Service) Redemptions(ctx context.Context, by actor.Actor, shopID int64, since time.Time, request page.Request,
) (page.Page[ent.Order], error) {
	if err := s.staff.Require(ctx, by, staff.Cashier, actor.RunShops, shopID); err != nil {
		return page.Page[ent.Order]{}, err
	}
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		below := lo.FromPtrOr(after, page.Place{Key: math.MaxInt64})
		return store.Select[page.Place](ctx, s.db, `
			SELECT at AS key, order_id AS id FROM order_steps s
			WHERE user_id <> 0 AND user_id = $1 AND at >= $3 AND at <= $4 AND (at, order_id) < ($4, $5) AND status = 'REDEEMED'
				AND (SELECT shop_id FROM orders o JOIN vouchers v ON v.id = o.voucher_id WHERE o.id = s.order_id) = $2
				AND id = (SELECT max(id) FROM order_steps WHERE order_id = s.order_id AND status <> '')
			ORDER BY at DESC, order_id DESC LIMIT $6`, by.UserID, shopID, since.UnixMicro(), below.Key, below.ID, limit)
	}
	return page.List[ent.Order]{Kind: redemptionCursors, Select: page.Whole(next), Load: s.readListed}.Page(ctx, by, 0, request)
}

// UndoRedemption makes a used order good again, with a new code. It is for SUPPORT and the shop's managers.
func (s *Service) UndoRedemption(ctx context.Context, by actor.Actor, ticket Ticket, reason string) (*ent.Order, error) {
	offer, err := s.vouchers.Get(ctx, ticket.Voucher)
	if err != nil {
		return nil, err
	}
	err = cmp.Or(s.staff.RequireActive(ctx, by, staff.Manager, actor.UndoRedemptions, lo.FromPtr(offer).ShopID),
		requireAnothers(by, ticket), acts.RequireReason(reason), s.words.Check("reason", &reason))
	if err != nil {
		return nil, err
	}
	return s.advance(ctx, request{ticket: ticket, wanted: undoing, by: by, action: acts.RedemptionUndone, reason: &reason})
}

// afterUndoing gives the money back if the order can no longer be used.
func (c *change) afterUndoing(ctx context.Context, row *ent.Order) error {
	deleted, err := c.hasLostItsBuyer(ctx, row)
	if deleted {
		c.take(row, returning, byServer)
	}
	c.applyDeadlines(row)
	return err
}

// reserveGuess counts a code as wrong until giveBack is called.
func (s *Service) reserveGuess(ctx context.Context, by actor.Actor, shopID int64) (giveBack func(), err error) {
	return s.limiter.Reserve(ctx,
		wrongCodesByUser.For(strconv.FormatInt(by.UserID, 10), 1), wrongCodesByShop.For(strconv.FormatInt(shopID, 10), 1))
}
