package model

import (
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/slice"
)

// Report is the complaints about one subject.
type Report struct {
	*ent.Report
	Sibling[Report]
}

// Reports makes a family.
func Reports(rows ...*ent.Report) []*Report {
	return wrap(rows, func(row *ent.Report) Report { return Report{Report: row} })
}

func (r *Report) Status() ReportStatus { return ReportStatus(r.Report.Status) }
func (r *Report) CreatedAt() time.Time { return time.UnixMicro(r.Report.CreatedAt) }

func (r *Report) Images() []media.Image { return slice.Map(r.ImageUrls, media.Describe) }

func (r *Report) Reasons() []ReportReason {
	return slice.Map(r.Report.Reasons, func(reason string) ReportReason { return ReportReason(reason) })
}

// AdminAct is one use of a role.
type AdminAct struct {
	*ent.AdminAct
	Sibling[AdminAct]
}

// AdminActs makes a family.
func AdminActs(rows ...*ent.AdminAct) []*AdminAct {
	return wrap(rows, func(row *ent.AdminAct) AdminAct { return AdminAct{AdminAct: row} })
}

func (a *AdminAct) Action() AdminAction { return AdminAction(a.AdminAct.Action) }

func (u *User) IsDeleted() bool { return u.DeletedAt != nil }
