// Package graph resolves the schema: each resolver decodes its arguments, calls
// a feature, and shapes the result.
package graph

//go:generate go run ../internal/tools/gqlgen

import (
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/discover"
	"github.com/tandian/tandian/internal/duplicate"
	"github.com/tandian/tandian/internal/export"
	"github.com/tandian/tandian/internal/feed"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/launch"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/moderation"
	"github.com/tandian/tandian/internal/notification"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/payment"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/request"
	"github.com/tandian/tandian/internal/review"
	"github.com/tandian/tandian/internal/sale"
	"github.com/tandian/tandian/internal/search"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/staff"
	"github.com/tandian/tandian/internal/visibility"
	"github.com/tandian/tandian/internal/visit"
	"github.com/tandian/tandian/internal/voucher"
)

// Features is all that resolvers may call.
type Features struct {
	Installation  site.Site
	Launch        *launch.Setup
	IDs           *ident.Codec
	Accounts      *account.Service
	Visibility    *visibility.Service
	Shops         *shop.Service
	Search        *search.Service
	Discover      *discover.Service
	Blogs         *blog.Service
	Likes         *like.Service
	Follows       *follow.Service
	Feed          *feed.Service
	Staff         *staff.Service
	Vouchers      *voucher.Service
	Orders        *order.Service
	Payments      *payment.Service
	Sales         *sale.Service
	Moderation    *moderation.Service
	Notifications *notification.Service
	Visits        *visit.Service
	Media         *media.Service
	Acts          *acts.Service
	Exports       *export.Service
	Requests      *request.Service
	Duplicates    *duplicate.Service
	Reviews       *review.Service
}

// Resolver is the root of the resolvers.
type Resolver struct{ app Features }

// NewResolver returns the root.
func NewResolver(features Features) *Resolver { return &Resolver{features} }
