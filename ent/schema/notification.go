package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Notification tells one user of something. It has no foreign keys, so that deleting a popular blog need not wait
// for its notifications: they are hidden at once, and pruned later.
type Notification struct{ ent.Schema }

func (Notification) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("user_id"),
		field.String("kind"),
		field.String("cause").Comment("What it is about. A user has at most one unread notification for a cause."),
		field.String("detail").Default("").Comment("An order's new status, or what a moderator removed."),
		field.Int64("blog_id").Default(0),
		field.Int64("comment_id").Default(0),
		field.Int64("order_id").Default(0),
		field.Int64("voucher_id").Default(0),
		field.Int64("request_id").Default(0),
		field.Int64("act_id").Default(0).Comment("The act of the team whose reason the user is told."),
		field.Int("actor_count").Default(0),
		field.Int64("happened_at").Comment("Microseconds, rising in commit order within a user's notifications."),
	}
}

func (Notification) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "happened_at", "id"),
		index.Fields("user_id", "cause", "happened_at"),
		index.Fields("happened_at"),
	}
}

// NotificationActor is one person's part in a notification. It outlasts their like or follow, so that doing it
// again tells nobody.
type NotificationActor struct{ ent.Schema }

func (NotificationActor) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("notification_id"),
		field.Int64("actor_id"),
		field.Int64("user_id").Comment("The notification's."),
		field.String("cause").Comment("The notification's."),
	}
}

func (NotificationActor) Indexes() []ent.Index {
	return []ent.Index{index.Fields("actor_id", "user_id", "cause").Unique(), index.Fields("notification_id", "id")}
}

// NotificationClock is locked by whoever changes one user's notifications.
type NotificationClock struct{ ent.Schema }

func (NotificationClock) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("id").Comment("The user's."),
		field.Int64("latest").Comment("The time of the user's newest notification, in microseconds."),
		field.Int64("read_through").Comment("Notifications up to this time have been read."),
	}
}
