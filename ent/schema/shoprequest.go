package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// ShopRequest asks the site's team to add a shop, to correct one, or to make the author its manager.
type ShopRequest struct{ ent.Schema }

func (ShopRequest) Fields() []ent.Field {
	return []ent.Field{
		field.String("kind"),
		field.String("status"),
		field.Int64("author_id"),
		field.Int64("shop_id").Default(0).Comment("0 for a new shop until it is approved."),
		field.Text("wanted").Comment("The shop.Change as JSON, apart from its images."),
		field.Strings("image_urls").Optional().Comment("The wanted images, while the request is open."),
		field.Text("judged").Default("").Comment("The changes as JSON, as they stood when it was resolved."),
		optionalText("note"),
		optionalText("reason"),
		field.Time("created_at"),
	}
}

func (ShopRequest) Indexes() []ent.Index {
	return []ent.Index{index.Fields("status", "id"), index.Fields("author_id", "id"), index.Fields("shop_id")}
}
