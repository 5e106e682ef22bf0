package model

import (
	"time"

	"github.com/tandian/tandian/internal/notification"
)

// Notification is something that the viewer is told.
type Notification struct {
	*notification.Notification
	Sibling[Notification]
}

// Notifications makes a family.
func Notifications(rows ...*notification.Notification) []*Notification {
	return wrap(rows, func(row *notification.Notification) Notification { return Notification{Notification: row} })
}

func (n *Notification) Kind() NotificationKind { return NotificationKind(n.Notification.Kind) }
func (n *Notification) At() time.Time          { return time.UnixMicro(n.HappenedAt) }

func (n *Notification) OrderStatus() *OrderStatus {
	if n.Kind() != NotificationKindOrderChanged {
		return nil
	}
	return new(OrderStatus(n.Detail))
}

func (n *Notification) RemovedContent() *RemovedContent {
	if n.Kind() != NotificationKindContentRemoved {
		return nil
	}
	return new(RemovedContent(n.Detail))
}
