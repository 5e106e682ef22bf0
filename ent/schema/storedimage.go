package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// StoredImage is the row that an upload, a new use and the deletion of one file all lock. The first of them makes it,
// and it is deleted with the file.
type StoredImage struct{ ent.Schema }

func (StoredImage) Fields() []ent.Field {
	return []ent.Field{
		field.String("name").Unique(),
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
		field.Bool("pending").Default(false).Comment("The file is not known to be stored, so the user cannot use it."),
	}
}

func (ImageHold) Indexes() []ent.Index {
	return []ent.Index{index.Fields("name", "user_id").Unique(), index.Fields("user_id")}
}

// ImageUse keeps an image for a row that shows it.
type ImageUse struct{ ent.Schema }

func (ImageUse) Fields() []ent.Field {
	return []ent.Field{
		field.String("name"),
		field.String("column_name").Comment("Such as blogs.image_urls."),
		field.Int64("row_id"),
		field.Int64("user_id").Comment("Who saved the image there, or 0 if that is unknown."),
	}
}

func (ImageUse) Indexes() []ent.Index {
	return []ent.Index{index.Fields("name", "column_name", "row_id").Unique(), index.Fields("name", "user_id")}
}
