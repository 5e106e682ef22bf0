package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// StaffMember says that a user works at a shop.
type StaffMember struct{ ent.Schema }

func (StaffMember) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("shop_id"),
		field.Int64("user_id"),
		field.String("role").Comment("MANAGER or CASHIER."),
	}
}

func (StaffMember) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("shop", Shop.Type).Field("shop_id").Unique().Required(),
		edge.To("user", User.Type).Field("user_id").Unique().Required(),
	}
}

func (StaffMember) Indexes() []ent.Index {
	return []ent.Index{index.Fields("user_id", "shop_id").Unique(), index.Fields("shop_id")}
}

// StaffInvitation offers a role at a shop to whoever has its code.
type StaffInvitation struct{ ent.Schema }

func (StaffInvitation) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("shop_id"),
		field.Int64("inviter_id"),
		field.String("role"),
		field.Bytes("code_hash").Unique().Sensitive(),
		field.Time("expires_at"),
	}
}

func (StaffInvitation) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("shop", Shop.Type).Field("shop_id").Unique().Required(),
		edge.To("inviter", User.Type).Field("inviter_id").Unique().Required(),
	}
}

func (StaffInvitation) Indexes() []ent.Index {
	return []ent.Index{index.Fields("inviter_id"), index.Fields("expires_at")}
}
