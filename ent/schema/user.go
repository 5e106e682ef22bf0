package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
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
	}
}

func (User) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("liked_blogs", Blog.Type).Through("likes", Like.Type),
	}
}

func (User) Annotations() []schema.Annotation {
	return checks(map[string]string{"users_counts": "follower_count >= 0 AND following_count >= 0"})
}
