package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
)

// Site is one row: what the database remembers of its installation.
type Site struct{ ent.Schema }

func (Site) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("id").Comment("Always 1."),
		field.Bytes("secret").Sensitive().Immutable().Comment("Keys the public IDs."),
		field.String("currency"),
		field.Int("currency_digits").Optional().Nillable().Comment("The decimals in a price."),
		field.String("time_zone").Optional().Comment("Empty until a flag names one."),
		field.String("phone_region").Optional().Comment("Empty until a flag names one."),
		field.String("sales_zone").Optional().Comment("The zone of the days in daily_sales. Empty until a server has counted them."),
		field.Bool("sends_webhooks").Optional().Comment("Every instance and command then queues messages."),
		field.String("paused_receiver").Optional().Comment("A hash of the webhook URL that last asked for a pause."),
		field.Int64("paused_until").Optional().Comment("Microseconds: when that pause ends."),
	}
}
