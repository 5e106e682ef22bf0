package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Shop is a place that people review.
type Shop struct{ ent.Schema }

func (Shop) Fields() []ent.Field {
	return []ent.Field{
		field.String("name"),
		field.Int64("type_id"),
		field.Strings("image_urls").Optional(),
		optionalText("area"),
		optionalText("address"),
		field.Float("latitude"),
		field.Float("longitude"),
		field.Int64("strip").StructTag(uncached).Comment("Latitude in hundredths of a degree: a box is one range of longitude in each strip."),
		field.Int("average_price").Optional().Nillable(),
		optionalText("open_hours"),
		optionalText("phone"),
		optionalText("website"),
		field.Strings("tags").Optional(),
		field.Bool("closed").Default(false).Comment("Closed for good."),
		field.Int64("merged_into_id").Default(0).Comment("The shop that took its place, or 0."),
		field.Int64("revision").Default(0).StructTag(uncached).Comment("The shop clock at the last change that search must see."),
		field.Int("rating_count").Default(0),
		field.Int("rating_tenths").Default(0).Comment("The sum of the ratings, in tenths of a star."),
		field.Int("rating_rank").Default(0).StructTag(uncached).Comment("Their mean in millionths of a star, or 0."),
		field.Int("votes_of_1").Default(0).Comment("How many people gave one star, leaving out any imported baseline."),
		field.Int("votes_of_2").Default(0),
		field.Int("votes_of_3").Default(0),
		field.Int("votes_of_4").Default(0),
		field.Int("votes_of_5").Default(0),
		field.Int("sold_count").Default(0),
		field.Int("base_rating_count").Default(0).StructTag(uncached).Comment("The base columns hold imported totals that have no rows."),
		field.Int("base_rating_tenths").Default(0).StructTag(uncached),
		field.Int("base_sold_count").Default(0).StructTag(uncached),
		field.Strings("edited_fields").Optional().StructTag(uncached).Comment("The fields that a person has set, which no file changes."),
		field.Strings("unsure_fields").Optional().StructTag(uncached).
			Comment("The fields that a person may have set before that was recorded. Each leaves once a file agrees with it."),
		sourceKey(),
	}
}

func (Shop) Edges() []ent.Edge {
	return []ent.Edge{edge.To("type", ShopType.Type).Field("type_id").Unique().Required()}
}

func (Shop) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("revision", "id"),
		index.Fields("revision", "id").StorageKey("shop_closed").Annotations(entsql.IndexWhere("closed AND merged_into_id = 0")),
		index.Fields("rating_count", "id"),
		index.Fields("type_id"),
		index.Fields("merged_into_id").Annotations(entsql.IndexWhere("merged_into_id <> 0")),
		// The last two let a search nearby read the index alone.
		index.Fields("strip", "longitude", "latitude", "id"),
	}
}

func (Shop) Annotations() []schema.Annotation {
	return checks(map[string]string{"shops_counts": "rating_count >= 0 AND sold_count >= 0"})
}
