package order_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

func TestTitlesThatLookLikeValuesStayTextInTheLedgersFile(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	written := []string{"'¥50", "'5月1日", "'May 1", "'7 PM", "'True", "'#N/A", "'1e5", "May", "Market 1", "Lunch for 2", "#1 deal"}
	for _, cell := range written {
		created := admin.Must("createVoucher(input:{shopId:?, title:?, price:1, faceValue:2})", "voucher{id}", shop, strings.TrimPrefix(cell, "'"))
		admin.Pay(admin.Buy(created.Get("voucher.id").Str))
	}
	_, out, _ := site.Command("export", "ledger", "--from", site.Site.Day(-1), "--to", site.Site.Day(0))
	rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, written, slice.Map(rows[1:], func(row []string) string { return row[6] }))
}
