// Package acts is the record of what the site's team has done with its rights.
package acts

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
)

// Action is the API's AdminAction.
type Action string

// These are stored.
const (
	BlogDeleted      Action = "BLOG_DELETED"
	CommentDeleted   Action = "COMMENT_DELETED"
	ReplyDeleted     Action = "REPLY_DELETED"
	VoucherRemoved   Action = "VOUCHER_REMOVED"
	ProfileReset     Action = "PROFILE_RESET"
	ReportUpheld     Action = "REPORT_UPHELD"
	ReportDismissed  Action = "REPORT_DISMISSED"
	UserSuspended    Action = "USER_SUSPENDED"
	SuspensionLifted Action = "SUSPENSION_LIFTED"

	RolesSet     Action = "ROLES_SET"
	TokenIssued  Action = "TOKEN_ISSUED"
	PersonFound  Action = "PERSON_FOUND"
	PhoneViewed  Action = "PHONE_VIEWED"
	PhoneChanged Action = "PHONE_CHANGED"

	ShopCreated     Action = "SHOP_CREATED"
	ShopUpdated     Action = "SHOP_UPDATED"
	ShopsMerged     Action = "SHOPS_MERGED"
	ShopsKeptApart  Action = "SHOPS_KEPT_APART"
	ShopReplied     Action = "SHOP_REPLIED"
	TypeCreated     Action = "TYPE_CREATED"
	TypeUpdated     Action = "TYPE_UPDATED"
	TypeDeleted     Action = "TYPE_DELETED"
	RequestApproved Action = "REQUEST_APPROVED"
	RequestRejected Action = "REQUEST_REJECTED"
	StaffSet        Action = "STAFF_SET"
	StaffInvited    Action = "STAFF_INVITED"
	StaffRemoved    Action = "STAFF_REMOVED"

	VoucherCreated   Action = "VOUCHER_CREATED"
	VoucherUpdated   Action = "VOUCHER_UPDATED"
	PaymentConfirmed Action = "PAYMENT_CONFIRMED"
	RefundRequested  Action = "REFUND_REQUESTED"
	OrderRefunded    Action = "ORDER_REFUNDED"
	OrderRedeemed    Action = "ORDER_REDEEMED"
	RedemptionUndone Action = "REDEMPTION_UNDONE"
)

const (
	maxReason = 500
	// excerptLength is enough for a person to know what was removed.
	excerptLength = 100
)

// Act is something that was done to the thing that Kind and ID name.
type Act struct {
	Action Action
	Kind   ident.Kind
	ID     int64
	// PersonID is whom it concerns, if anyone. Their export has it, and Removed is erased with their account.
	PersonID int64
	Reason   *string
	// Removed is the text that the act took away.
	Removed string
	Until   *time.Time
}

// CheckReason checks an argument named reason, which may be absent.
func CheckReason(reason *string) error { return input.OptionalMultiline("reason", reason, maxReason) }

// RequireReason checks one that may not.
func RequireReason(reason string) error { return input.Multiline("reason", reason, maxReason) }

// Record stores acts.
func Record(ctx context.Context, tx *outbox.Tx, by actor.Actor, acts ...Act) error {
	if by.IsGuest() { // It is a command, such as the one that fills the sample town.
		return nil
	}
	return tx.Ent().AdminAct.CreateBulk(slice.Map(acts, func(act Act) *ent.AdminActCreate { return act.row(tx, by) })...).Exec(ctx)
}

// RecordForTelling stores an act, and returns the ID by which a notification finds its reason.
func RecordForTelling(ctx context.Context, tx *outbox.Tx, by actor.Actor, act Act) (int64, error) {
	row, err := act.row(tx, by).Save(ctx)
	if err != nil {
		return 0, fmt.Errorf("recording an act: %w", err)
	}
	return row.ID, nil
}

func (a Act) row(tx *outbox.Tx, by actor.Actor) *ent.AdminActCreate {
	row := tx.Ent().AdminAct.Create().SetAdminID(by.UserID).SetAction(string(a.Action)).SetSubjectKind(string(a.Kind)).SetSubjectID(a.ID).
		SetAt(time.Now().Truncate(time.Microsecond)).SetPersonID(a.PersonID).SetNillableUntil(a.Until).
		SetNillableExcerpt(lo.EmptyableToPtr(lo.Substring(a.Removed, 0, excerptLength)))
	if input.Visible(lo.FromPtr(a.Reason)) != "" {
		row.SetReason(*a.Reason)
	}
	return row
}
