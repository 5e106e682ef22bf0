package request

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/samber/lo"

	entshoprequest "github.com/tandian/tandian/ent/shoprequest"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

const (
	shopColumn   = "shop_requests.shop_id"
	mergedReason = "The shop was merged into another."
)

// move first rejects the open requests to close or reopen a merged shop. That is how people flag a duplicate, and
// approving one afterwards would close the shop that stayed.
func (s *Service) move(ctx context.Context, tx *outbox.Tx, from, to int64) (more bool, err error) {
	open, err := tx.Ent().ShopRequest.Query().Where(entshoprequest.ShopID(from), entshoprequest.Status(string(Open)), store.Locked).All(ctx)
	if err != nil {
		return false, err
	}
	for _, row := range open {
		wanted, err := wantedBy(row)
		if err != nil {
			return false, err
		}
		if wanted.Closed.Value == nil {
			continue
		}
		judged := lo.Must(json.Marshal([]shop.Difference{{Field: shop.FieldClosed, To: new(strconv.FormatBool(*wanted.Closed.Value))}}))
		if _, err := s.end(ctx, tx, row, verdict{status: Rejected, reason: new(mergedReason), judged: string(judged)}); err != nil {
			return false, err
		}
	}
	return feature.Moved(shopColumn).Move(ctx, tx, from, to)
}
