package order

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/ent/predicate"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

var deskCursors = page.NewKind(33)

// Filter narrows the order desk. Without Statuses it means all but FAILED.
type Filter struct {
	Statuses                     []Status
	ShopID, VoucherID            *int64
	BuyerPhone, PaymentReference *string
	Number                       *string
	// From is included and To is not.
	From, To *time.Time
}

// search is a checked Filter.
type search struct {
	statuses []string
	// vouchers limits the search if byVoucher is set.
	vouchers  []int64
	byVoucher bool
	// few are conditions that leave few orders: one buyer's, or those of one payment or number.
	few   []predicate.Order
	from  int64
	below page.Place
}

// inStatuses searches all time. No statuses mean all but FAILED, which never were orders.
func inStatuses(statuses []Status) search {
	return search{
		statuses: slice.Map(lo.Uniq(lo.CoalesceSliceOrEmpty(statuses, placedStatuses)), func(status Status) string { return string(status) }),
		from:     math.MinInt64, below: page.Place{Key: math.MaxInt64, ID: math.MinInt64},
	}
}

// List is the order desk: a page of orders, newest first. A manager must name their own shop.
func (s *Service) List(ctx context.Context, by actor.Actor, filter Filter, request page.Request) (page.Page[ent.Order], error) {
	wanted, err := s.checkFilter(ctx, by, filter)
	if err != nil {
		return page.Page[ent.Order]{}, err
	}
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		if after != nil && page.Compare(*after, wanted.below) < 0 {
			wanted.below = *after
		}
		selectPlaces := lo.Ternary(len(wanted.few) > 0, s.selectFew, s.selectMany)
		places, err := selectPlaces(store.Unprepared(ctx), wanted, limit)
		if err != nil {
			return nil, fmt.Errorf("listing orders: %w", err)
		}
		return places, nil
	}
	return page.List[ent.Order]{Kind: deskCursors, Select: page.Whole(next), Load: s.readListed}.Page(ctx, by, 0, request)
}

func (s *Service) checkFilter(ctx context.Context, by actor.Actor, f Filter) (search, error) {
	if f.BuyerPhone != nil || f.PaymentReference != nil {
		if err := by.Require(actor.ReadOrders); err != nil {
			return search{}, err
		}
	}
	if err := s.staff.Require(ctx, by, staff.Manager, actor.ReadOrders, lo.FromPtr(f.ShopID)); err != nil {
		return search{}, err
	}
	if f.From != nil && f.To != nil && f.From.After(*f.To) {
		return search{}, input.Refuse("filter.from", "must not be later than filter.to")
	}
	wanted := inStatuses(f.Statuses)
	if f.From != nil {
		wanted.from = f.From.UnixMicro()
	}
	if f.To != nil {
		wanted.below.Key = f.To.UnixMicro()
	}
	var err error
	if wanted.few, err = s.fewOrders(ctx, by, f); err != nil {
		return search{}, err
	}
	if wanted.byVoucher = f.ShopID != nil || f.VoucherID != nil; wanted.byVoucher {
		wanted.vouchers, err = s.vouchersOf(ctx, f)
	}
	return wanted, err
}

func (s *Service) fewOrders(ctx context.Context, by actor.Actor, f Filter) (conditions []predicate.Order, err error) {
	if f.PaymentReference != nil {
		if err := input.Opaque("filter.paymentReference", *f.PaymentReference, maxReference); err != nil {
			return nil, err
		}
		// A reference is stored as it came, and a pasted one often has a space around it.
		conditions = append(conditions, entorder.PaymentReferenceIn(*f.PaymentReference, strings.TrimSpace(*f.PaymentReference)))
	}
	if f.Number != nil {
		conditions = append(conditions, entorder.ID(parseNumber(*f.Number)))
	}
	if f.BuyerPhone != nil {
		buyer, err := s.accounts.Find(ctx, by, *f.BuyerPhone)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, entorder.BuyerID(buyer))
	}
	return conditions, nil
}

func (s *Service) vouchersOf(ctx context.Context, f Filter) ([]int64, error) {
	query := s.db.Ent().Voucher.Query()
	if f.ShopID != nil {
		query.Where(entvoucher.ShopID(*f.ShopID))
	}
	if f.VoucherID != nil {
		query.Where(entvoucher.ID(*f.VoucherID))
	}
	ids, err := query.IDs(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding the vouchers of a filter: %w", err)
	}
	return ids, nil
}
