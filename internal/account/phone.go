package account

import (
	"github.com/nyaruka/phonenumbers"

	"github.com/tandian/tandian/internal/platform/input"
)

const maxPhoneLength = 40

// ParsePhone returns a number, however it was typed, in E.164 form. Its
// refusal never quotes the number, so it is safe to log.
func ParsePhone(typed, region string) (string, error) {
	if err := input.Text("phone", typed, maxPhoneLength); err != nil {
		return "", err
	}
	number, err := phonenumbers.Parse(typed, region)
	if err != nil || !phonenumbers.IsValidNumber(number) || number.GetExtension() != "" {
		return "", input.Refuse("phone", "is not a valid number in %s; begin one from elsewhere with + and its country code", region)
	}
	return phonenumbers.Format(number, phonenumbers.E164), nil
}

// IsRegion reports whether ParsePhone knows an ISO 3166 code.
func IsRegion(region string) bool { return phonenumbers.GetSupportedRegions()[region] }
