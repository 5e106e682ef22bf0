package model

import (
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/export"
)

// TeamMember is someone who runs the site.
type TeamMember struct {
	*account.Member
	Sibling[TeamMember]
}

// TeamMembers makes a family.
func TeamMembers(members ...*account.Member) []*TeamMember {
	return wrap(members, func(member *account.Member) TeamMember { return TeamMember{Member: member} })
}

// DataExport is an archive of one person's data.
type DataExport struct {
	RequestedAt time.Time
	URL         *string
	ExpiresAt   *time.Time
}

// ExportOf keeps a nil.
func ExportOf(row *ent.DataExport) *DataExport {
	if row == nil {
		return nil
	}
	return &DataExport{RequestedAt: row.RequestedAt, URL: export.URL(row), ExpiresAt: row.ExpiresAt}
}
