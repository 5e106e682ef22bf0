package voucher

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/staff"
)

// Change is an update of a voucher. Its price never changes, since orders were placed at it.
type Change struct {
	Title, Subtitle, Rules input.Change[string]
	OnSale                 input.Change[bool]
	ValidUntil             input.Change[time.Time]
}

func (c Change) check(before *ent.Voucher) error {
	return cmp.Or(
		input.ChangedText("input.title", c.Title, maxTitle),
		input.OptionalText("input.subtitle", c.Subtitle.Value, maxTitle),
		input.OptionalMultiline("input.rules", c.Rules.Value, maxRules),
		c.OnSale.Required("input.onSale"),
		c.checkTerms(before),
		checkLater(c.ValidUntil.Value, before.ValidUntil))
}

// checkTerms keeps a shop from rewriting what buyers were promised.
func (c Change) checkTerms(before *ent.Voucher) error {
	const fixed = "cannot change once anyone has ordered; take the voucher off sale and create another"
	switch {
	case !before.Ordered:
		return nil
	case c.Title.Set && c.Title.OrZero() != before.Title:
		return input.Refuse("input.title", fixed)
	case c.Subtitle.Set && c.Subtitle.OrZero() != lo.FromPtr(before.Subtitle):
		return input.Refuse("input.subtitle", fixed)
	case c.Rules.Set && c.Rules.OrZero() != lo.FromPtr(before.Rules):
		return input.Refuse("input.rules", fixed)
	}
	return nil
}

// checkLater keeps a shop from shortening what buyers have paid for. A nil time is never.
func checkLater(wanted, current *time.Time) error {
	switch {
	case wanted == nil:
		return nil
	case current == nil:
		return input.Refuse("input.validUntil", "only moves later, and this voucher never runs out")
	case wanted.Before(*current):
		return input.Refuse("input.validUntil", "only moves later; it is %s", current.UTC().Format(time.RFC3339Nano))
	}
	return nil
}

func (c Change) writeTo(row *ent.VoucherMutation) {
	if c.Title.Value != nil {
		row.SetTitle(*c.Title.Value)
	}
	if c.OnSale.Value != nil {
		row.SetWithdrawn(!*c.OnSale.Value)
	}
	c.Subtitle.Apply(row.SetSubtitle, row.ClearSubtitle)
	c.Rules.Apply(row.SetRules, row.ClearRules)
	c.ValidUntil.Apply(func(t time.Time) { row.SetValidUntil(stored(t)) }, row.ClearValidUntil)
	if c.ValidUntil.Set {
		row.SetRefundsRaised(false)
	}
}

// Update changes a voucher.
func (s *Service) Update(ctx context.Context, by actor.Actor, id int64, change Change) (*ent.Voucher, error) {
	return s.edit(ctx, by, id, func(before *ent.Voucher, update *ent.VoucherUpdateOne) error {
		change.writeTo(update.Mutation())
		return cmp.Or(change.check(before), s.checkWords(change.Title.Value, change.Subtitle.Value, change.Rules.Value))
	})
}

// Restock adds stock to a flash sale.
func (s *Service) Restock(ctx context.Context, by actor.Actor, id int64, amount int) (*ent.Voucher, error) {
	return s.edit(ctx, by, id, func(before *ent.Voucher, update *ent.VoucherUpdateOne) error {
		if !IsFlash(before) {
			return input.Refuse("id", "is an ordinary voucher, which has no stock")
		}
		if room := maxIssued - before.Issued; amount < 1 || amount > room {
			return input.Refuse("amount", "must be from 1 to %d", room)
		}
		update.AddIssued(amount).AddStock(amount)
		return nil
	})
}

// edit lets a manager change a voucher under its lock, so every order is placed wholly before or after the change.
func (s *Service) edit(ctx context.Context, by actor.Actor, id int64,
	describe func(before *ent.Voucher, update *ent.VoucherUpdateOne) error,
) (*ent.Voucher, error) {
	row, err := s.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := s.staff.RequireActive(ctx, by, staff.Manager, actor.RunShops, lo.FromPtr(row).ShopID); err != nil {
		return nil, err
	}
	var locked *Locked
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) (err error) {
		if locked, err = LockOne(ctx, tx, id); err != nil {
			return err
		}
		if locked.Removed {
			return input.Refuse("id", "names a voucher that a moderator has removed")
		}
		act := acts.Act{Action: acts.VoucherUpdated, Kind: ident.Voucher, ID: id}
		if err := staff.RecordOutsider(ctx, tx, by, staff.Manager, locked.ShopID, act); err != nil {
			return err
		}
		update := tx.Ent().Voucher.UpdateOneID(id)
		if err := describe(locked.Voucher, update); err != nil {
			return err
		}
		if err := s.save(ctx, tx, locked, update, by.UserID); err != nil {
			return err
		}
		return s.TermsChanged.Record(ctx, tx, Event{VoucherID: id})
	})
	if err != nil {
		return nil, err
	}
	return locked.Voucher, nil
}
