package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Report gathers the complaints about one subject until an admin resolves it.
// It has no foreign key to the subject, which it outlives.
type Report struct{ ent.Schema }

func (Report) Fields() []ent.Field {
	return []ent.Field{
		field.String("subject_kind"),
		field.Int64("subject_id"),
		field.Int64("author_id").Optional().Comment("Whose text the excerpt is. A shop has no author."),
		field.Text("excerpt"),
		field.Strings("image_urls").Optional().Comment("Kept while the report is open."),
		field.Text("status"),
		field.Int("reporter_count").Default(0),
		field.Strings("reasons").Optional().Comment("Each reason that a complaint gave, once."),
		field.Int64("created_at").Comment("Microseconds."),
		field.Int64("resolved_by_id").Optional(),
	}
}

func (Report) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("subject_kind", "subject_id").Unique().Annotations(entsql.IndexWhere("status = 'OPEN'")),
		index.Fields("status", "created_at", "id"),
		index.Fields("author_id"),
	}
}

// Complaint is one person's part in a report.
type Complaint struct{ ent.Schema }

func (Complaint) Fields() []ent.Field {
	return []ent.Field{field.Int64("report_id"), field.Int64("reporter_id"), optionalText("note")}
}

func (Complaint) Edges() []ent.Edge {
	return []ent.Edge{edge.To("report", Report.Type).Field("report_id").Unique().Required()}
}

func (Complaint) Indexes() []ent.Index {
	return []ent.Index{index.Fields("reporter_id", "report_id").Unique(), index.Fields("report_id", "id")}
}

// AdminAct records one use of a role, or of an admin's rights.
type AdminAct struct{ ent.Schema }

func (AdminAct) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("admin_id"),
		field.String("action"),
		field.String("subject_kind"),
		field.Int64("subject_id"),
		field.Time("at"),
		field.Time("until").Optional().Nillable().Comment("The end of a suspension."),
		optionalText("reason"),
		field.Int64("person_id").Default(0).Comment("Who is told of it, or 0."),
		optionalText("excerpt"),
	}
}

func (AdminAct) Indexes() []ent.Index {
	return []ent.Index{index.Fields("person_id", "id")}
}
