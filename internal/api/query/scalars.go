package query

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
)

// coerceScalar returns an int64, float64, string or bool for a built-in scalar. Beyond the specification, it
// takes a number in quotes, such as "2", and a number where text is wanted, such as a phone.
func coerceScalar(typeName string, value any) (any, *misfit) {
	switch typeName {
	case "Int":
		number, ok := numberOf(value)
		if !ok || number != math.Trunc(number) {
			break
		}
		if number < math.MinInt32 || number > math.MaxInt32 {
			return nil, &misfit{message: describe(value) + " overflows signed 32-bit integer", outOfRange: true}
		}
		return int64(number), nil
	case "Float":
		if number, ok := numberOf(value); ok && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number, nil
		}
	case "String", "ID":
		switch value := value.(type) {
		case string:
			return value, nil
		case json.Number:
			return value.String(), nil
		}
	case "Boolean":
		if _, ok := value.(bool); ok {
			return value, nil
		}
	default:
		return value, nil
	}
	return nil, misfitf("cannot use %s as %s", describe(value), typeName)
}

// numberOf also takes a value that has been coerced before, as a variable's is when it reaches an argument.
func numberOf(value any) (float64, bool) {
	switch value := value.(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, true
	case json.Number:
		return numberOf(value.String())
	case string:
		number, err := strconv.ParseFloat(value, 64)
		return number, err == nil || errors.Is(err, strconv.ErrRange)
	default:
		return 0, false
	}
}

// describe names a client's value in a message, briefly.
func describe(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("%.40q", value)
	case json.Number, bool, int64, float64:
		return fmt.Sprintf("%.40s", fmt.Sprint(value))
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	default:
		return "a file"
	}
}
