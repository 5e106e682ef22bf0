package voucher

import (
	"cmp"
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/staff"
)

const (
	maxTitle = 100
	maxRules = 2000
	// maxIssued keeps the stock within a GraphQL Int.
	maxIssued = 1_000_000_000
)

// NewVoucher is a voucher to create.
type NewVoucher struct {
	ShopID           int64
	Title            string
	Subtitle, Rules  *string
	Price, FaceValue int
	LimitPerUser     *int
	ValidUntil       *time.Time
	Sale             *NewSale
}

// NewSale makes a new voucher a flash sale.
type NewSale struct {
	Stock            int
	BeginsAt, EndsAt time.Time
}

func (in NewVoucher) check() error {
	return cmp.Or(
		input.Text("input.title", in.Title, maxTitle),
		input.OptionalText("input.subtitle", in.Subtitle, maxTitle),
		input.OptionalMultiline("input.rules", in.Rules, maxRules),
		input.NotNegative("input.price", &in.Price),
		input.NotNegative("input.faceValue", &in.FaceValue),
		in.Sale.check(),
		in.checkLimit(),
		in.checkValidUntil())
}

func (sale *NewSale) check() error {
	switch {
	case sale == nil:
		return nil
	case sale.Stock < 0 || sale.Stock > maxIssued:
		return input.Refuse("input.seckill.stock", "must be from 0 to %d", maxIssued)
	case !sale.EndsAt.After(sale.BeginsAt):
		return input.Refuse("input.seckill.endsAt", "must be later than beginsAt")
	}
	return nil
}

func (in NewVoucher) checkLimit() error {
	switch {
	case in.LimitPerUser == nil:
		return nil
	case *in.LimitPerUser < 1:
		return input.Refuse("input.limitPerUser", "must be at least 1")
	case in.Sale != nil && *in.LimitPerUser != 1:
		return input.Refuse("input.limitPerUser", "is always 1 in a flash sale")
	}
	return nil
}

func (in NewVoucher) checkValidUntil() error {
	switch {
	case in.ValidUntil == nil:
		return nil
	case !in.ValidUntil.After(time.Now()):
		return input.Refuse("input.validUntil", "must be in the future")
	case in.Sale != nil && !in.ValidUntil.After(in.Sale.BeginsAt):
		return input.Refuse("input.validUntil", "must be later than seckill.beginsAt")
	}
	return nil
}

// Create adds a voucher.
func (s *Service) Create(ctx context.Context, by actor.Actor, in NewVoucher) (row *ent.Voucher, err error) {
	if err := cmp.Or(s.staff.RequireActive(ctx, by, staff.Manager, actor.RunShops, in.ShopID), in.check(),
		s.checkWords(&in.Title, in.Subtitle, in.Rules)); err != nil {
		return nil, err
	}
	if s.CheckPrice != nil && in.Price > 0 {
		if err := s.CheckPrice("input.price", in.Price); err != nil {
			return nil, err
		}
	}
	seller, err := page.Loader[ent.Shop](s.shops.Read).One(ctx, by, in.ShopID)
	if err != nil {
		return nil, err
	}
	if seller == nil {
		return nil, fault.Missing("input.shopId", "shop")
	}
	if seller.Closed || seller.MergedIntoID != 0 {
		return nil, input.Refuse("input.shopId", "names a shop that has closed")
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		create := tx.Ent().Voucher.Create().SetShopID(in.ShopID).SetTitle(in.Title).SetNillableSubtitle(in.Subtitle).
			SetNillableRules(in.Rules).SetPrice(in.Price).SetFaceValue(in.FaceValue).SetNillableLimitPerUser(in.LimitPerUser)
		if in.ValidUntil != nil {
			create.SetValidUntil(stored(*in.ValidUntil))
		}
		if sale := in.Sale; sale != nil {
			create.SetIssued(sale.Stock).SetStock(sale.Stock).SetBeginsAt(stored(sale.BeginsAt)).SetEndsAt(stored(sale.EndsAt))
		}
		if row, err = create.Save(ctx); err != nil {
			return err
		}
		tx.Drop(s.sellers.Key())
		return staff.RecordOutsider(ctx, tx, by, staff.Manager, in.ShopID, acts.Act{Action: acts.VoucherCreated, Kind: ident.Voucher, ID: row.ID})
	})
	return row, err
}

func (s *Service) checkWords(title, subtitle, rules *string) error {
	return cmp.Or(s.words.Check("input.title", title), s.words.Check("input.subtitle", subtitle), s.words.Check("input.rules", rules))
}

// stored returns a time as both databases keep it.
func stored(t time.Time) time.Time { return t.Truncate(time.Microsecond) }
