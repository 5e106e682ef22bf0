package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// StoredImage is the row that an upload, a new use and the deletion of one file all lock.
// A file of release 1 has none until one of those happens.
type StoredImage struct{ ent.Schema }

func (StoredImage) Fields() []ent.Field {
	return []ent.Field{
		field.String("name").Unique(),
		field.Bool("inherited").Default(false).Comment("Release 1 stored it, so it stays until it loses a use."),
		field.Bool("deleted").Default(false).Comment("The row stays, so that the URL can be refused."),
		field.Int64("deleting_until").Default(0).Comment("Microseconds: until then, a job may be deleting the files."),
	}
}

// ImageHold keeps an image for the user who uploaded it and has not used it yet.
type ImageHold struct{ ent.Schema }

func (ImageHold) Fields() []ent.Field {
	return []ent.Field{
		field.String("name"),
		field.Int64("user_id"),
		field.Int64("expires_at").Comment("Microseconds."),
	}
}

func (ImageHold) Indexes() []ent.Index {
	return []ent.Index{index.Fields("name", "user_id").Unique(), index.Fields("user_id")}
}

// imageListIndexes find the rows whose image_urls name an upload: by its path, or else among the few that may hold
// its full address. The conditions are spelt as PostgreSQL prints them, or every migration would make them anew.
func imageListIndexes(table string) []ent.Index {
	return []ent.Index{
		index.Fields("image_urls").Annotations(
			entsql.IndexTypes(map[string]string{dialect.Postgres: "GIN"}),
			entsql.OpClass("jsonb_path_ops"),
			entsql.IndexWhere("image_urls IS NOT NULL"),
		),
		imageAddressIndex(table, "image_urls"),
	}
}

// avatarIndexes are imageListIndexes for a user's one image.
func avatarIndexes() []ent.Index {
	return []ent.Index{
		index.Fields("avatar_url").Annotations(entsql.IndexWhere("((avatar_url)::text ~~ '/images/%'::text)")),
		imageAddressIndex("user", "avatar_url"),
	}
}

func imageAddressIndex(table, column string) ent.Index {
	return index.Fields("id").StorageKey(table + "_image_address").
		Annotations(entsql.IndexWhere("((" + column + ")::text ~~ '%://%/images/%-%x%'::text)"))
}
