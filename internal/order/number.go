package order

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/shortcode"
)

// Number is an order's row ID for people and providers. The letter keeps a spreadsheet from rounding it.
func Number(row *ent.Order) string { return fmt.Sprintf("T%019d", row.ID) }

// parseNumber takes a number as it is typed or read out, and returns 0 if it is none.
func parseNumber(typed string) int64 {
	id, err := strconv.ParseInt(strings.TrimPrefix(shortcode.Parse(typed), "T"), 10, 64)
	if err != nil {
		return 0
	}
	return id
}
