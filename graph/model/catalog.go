package model

import "github.com/tandian/tandian/ent"

// ShopRequest is something that a person asks of the catalogue.
type ShopRequest struct {
	*ent.ShopRequest
	Sibling[ShopRequest]
}

// ShopRequests makes a family.
func ShopRequests(rows ...*ent.ShopRequest) []*ShopRequest {
	return wrap(rows, func(row *ent.ShopRequest) ShopRequest { return ShopRequest{ShopRequest: row} })
}

func (r *ShopRequest) Kind() ShopRequestKind     { return ShopRequestKind(r.ShopRequest.Kind) }
func (r *ShopRequest) Status() ShopRequestStatus { return ShopRequestStatus(r.ShopRequest.Status) }
