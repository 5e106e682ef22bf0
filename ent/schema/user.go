package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// User is an account.
type User struct{ ent.Schema }

func (User) Fields() []ent.Field {
	return []ent.Field{
		field.String("phone").Unique().Sensitive().Comment("E.164."),
		field.String("nickname"),
		optionalText("avatar_url"),
		optionalText("bio"),
		optionalText("city"),
		field.Time("created_at"),
		field.Int("follower_count").Default(0),
		field.Int("following_count").Default(0),
		optionalText("checked_in_on"),
		field.Int("check_in_streak").Default(0).Comment("The run of days that ended on checked_in_on."),
		field.Int("site_roles").Default(0).Comment("A bit for each role on the site's team."),
		field.Time("suspended_until").Optional().Nillable(),
		field.Time("deleted_at").Optional().Nillable().Comment("The row of a deleted account stays, emptied, for its orders."),
		field.Time("purged_at").Optional().Nillable().StructTag(uncached).Comment("When the last of its content had been removed."),
		field.String("former_phone").Optional().Sensitive().Comment("A keyed hash of a deleted account's phone."),
		field.Int64("successor_id").Optional().StructTag(uncached).Comment("The newest account that a deleted one's phone has opened."),
	}
}

func (User) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("liked_blogs", Blog.Type).Through("likes", Like.Type),
	}
}

func (User) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("site_roles").Annotations(entsql.IndexWhere("site_roles <> 0")),
		index.Fields("suspended_until").Annotations(entsql.IndexWhere("suspended_until IS NOT NULL")),
		index.Fields("purged_at", "deleted_at").Annotations(entsql.IndexWhere("deleted_at IS NOT NULL")),
		index.Fields("former_phone").Annotations(entsql.IndexWhere("former_phone IS NOT NULL")),
		index.Fields("successor_id").Annotations(entsql.IndexWhere("successor_id IS NOT NULL")),
	}
}

func (User) Annotations() []schema.Annotation {
	return checks(map[string]string{"users_counts": "follower_count >= 0 AND following_count >= 0"})
}
