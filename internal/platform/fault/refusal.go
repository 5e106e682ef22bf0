package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Reason is the API's UserErrorCode.
type Reason string

const (
	Invalid        Reason = "INVALID"
	NotFound       Reason = "NOT_FOUND"
	WrongCode      Reason = "WRONG_CODE"
	LimitReached   Reason = "LIMIT_REACHED"
	SaleNotStarted Reason = "SALE_NOT_STARTED"
	SaleEnded      Reason = "SALE_ENDED"
	SoldOut        Reason = "SOLD_OUT"
	AlreadyOrdered Reason = "ALREADY_ORDERED"
	WrongStatus    Reason = "WRONG_STATUS"
	Blocked        Reason = "BLOCKED"
	Suspended      Reason = "SUSPENDED"
)

// Refusal is an answer that a person can act on: the API's UserError.
type Refusal struct {
	Code    Reason
	Message string
	Field   []string
}

// Refuse blames the argument at a dotted path, such as "input.title", or none
// if the path is empty.
func Refuse(code Reason, path, format string, args ...any) *Refusal {
	refusal := &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
	if path != "" {
		refusal.Field = strings.Split(path, ".")
	}
	return refusal
}

// Missing refuses an ID that names no such thing.
func Missing(path, noun string) *Refusal {
	return Refuse(NotFound, path, "no such %s", noun)
}

func (r *Refusal) Error() string { return r.Message }

// IgnoreMissing is for removing something that may be gone already.
func IgnoreMissing(err error) error {
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Code == NotFound {
		return nil
	}
	return err
}
