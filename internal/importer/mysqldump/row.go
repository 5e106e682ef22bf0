package mysqldump

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"vitess.io/vitess/go/vt/sqlparser"
)

// ErrNotUTF8 is returned for a wanted value in another encoding.
var ErrNotUTF8 = errors.New("the text is not UTF-8; name its encoding, such as --encoding gbk")

// Row is one tuple of an INSERT.
type Row struct {
	// Line is where the INSERT starts.
	Line   int
	layout *layout
	values []string
}

// layout is what the rows of one INSERT share.
type layout struct {
	columns        []string
	datetimes      map[string]bool
	local, session *time.Location
}

// Text returns a column's value: empty if it is NULL or not in the dump.
func (r Row) Text(column string) string {
	if i := slices.Index(r.layout.columns, column); i >= 0 {
		return r.values[i]
	}
	return ""
}

// Int reads a decimal, zero-filled or not. NULL is 0.
func (r Row) Int(column string) (int64, error) {
	text := r.Text(column)
	if text == "" {
		return 0, nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%s %.40q is not a whole number", column, text)
	}
	return number, nil
}

// Time reads a time in the zone that it was dumped in: MySQL converts a
// TIMESTAMP to the session's zone, and a DATETIME never. NULL and MySQL's zero
// date are the zero Time.
func (r Row) Time(column string) (time.Time, error) {
	text := r.Text(column)
	if text == "" || strings.HasPrefix(text, "0000-00-00") {
		return time.Time{}, nil
	}
	zone := r.layout.session
	if r.layout.datetimes[column] {
		zone = r.layout.local
	}
	instant, err := time.ParseInLocation(time.DateTime, text, zone)
	if err != nil {
		return time.Time{}, fmt.Errorf("%s %.40q is not a time", column, text)
	}
	return instant.UTC(), nil
}

func literal(expr sqlparser.Expr) (string, error) {
	switch expr := expr.(type) {
	case *sqlparser.NullVal, *sqlparser.Default:
		return "", nil
	case sqlparser.BoolVal:
		if expr {
			return "1", nil
		}
		return "0", nil
	case *sqlparser.IntroducerExpr: // _utf8mb4'text'
		return literal(expr.Expr)
	case *sqlparser.UnaryExpr:
		text, err := literal(expr.Expr)
		if expr.Operator == sqlparser.UMinusOp {
			text = "-" + text
		}
		return text, err
	case *sqlparser.Literal:
		if expr.Type == sqlparser.HexNum || expr.Type == sqlparser.HexVal || expr.Type == sqlparser.BitNum {
			return "", errors.New("the value is in hexadecimal or binary; dump it as text")
		}
		if !utf8.ValidString(expr.Val) {
			return "", ErrNotUTF8
		}
		return expr.Val, nil
	}
	return "", errors.New("the value is an expression, not a constant")
}

var zoneOffset = regexp.MustCompile(`^([-+])(\d{1,2}):(\d\d)$`)

func parseZone(name string) (*time.Location, error) {
	if parts := zoneOffset.FindStringSubmatch(name); parts != nil {
		offset, err := time.ParseDuration(parts[1] + parts[2] + "h" + parts[3] + "m")
		return time.FixedZone(name, int(offset.Seconds())), err
	}
	return time.LoadLocation(name)
}
