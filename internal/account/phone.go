package account

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"

	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/input"
)

const (
	maxPhoneLength = 40

	mexicoCountryCode   = 52
	mexicanNumberLength = 10
)

// formerMexicanPrefixes were dialled before a number until 2019. Address books and chat apps still show them.
var formerMexicanPrefixes = []string{"1", "01", "044", "045"}

// ParsePhone returns a number, however it was typed or pasted, in E.164 form. Its
// refusal never quotes the number, so it is safe to log.
func ParsePhone(typed, region string) (string, error) {
	typed = input.Visible(typed)
	if err := input.Text("phone", typed, maxPhoneLength); err != nil {
		return "", err
	}
	number, err := phonenumbers.ParseAndKeepRawInput(typed, region)
	if errors.Is(err, phonenumbers.ErrInvalidCountryCode) {
		return "", input.Refuse("phone", "begins with an unknown country code")
	}
	if err != nil && strings.HasPrefix(typed, "+") {
		return "", input.Refuse("phone", "is not a country code followed by a whole number")
	}
	if err != nil {
		return "", invalidInRegion(region)
	}
	if number.GetExtension() != "" {
		return "", input.Refuse("phone", "must not have an extension")
	}
	dropFormerMexicanPrefix(number)
	if phonenumbers.IsValidNumber(number) {
		return phonenumbers.Format(number, phonenumbers.E164), nil
	}
	switch number.GetCountryCodeSource() {
	case phonenumbers.PhoneNumber_FROM_NUMBER_WITH_PLUS_SIGN, phonenumbers.PhoneNumber_FROM_NUMBER_WITH_IDD:
		return "", input.Refuse("phone", "is not a valid number for the country code +%d", number.GetCountryCode())
	default:
		return "", invalidInRegion(region)
	}
}

func invalidInRegion(region string) error {
	return input.Refuse("phone", "is not a valid number in %s; begin one from elsewhere with + and its country code", region)
}

func dropFormerMexicanPrefix(number *phonenumbers.PhoneNumber) {
	digits := phonenumbers.GetNationalSignificantNumber(number)
	prefixLength := len(digits) - mexicanNumberLength
	if number.GetCountryCode() != mexicoCountryCode || prefixLength <= 0 {
		return
	}
	if slices.Contains(formerMexicanPrefixes, digits[:prefixLength]) {
		// The library holds the digits as an integer, and their leading zeros apart.
		number.NationalNumber = new(number.GetNationalNumber() % 1e10)
		number.ItalianLeadingZero, number.NumberOfLeadingZeros = nil, nil
	}
}

// checkServed refuses a number that is costly or useless to text, unless it is an admin's or already has an account.
func (s *Service) checkServed(ctx context.Context, phone string) error {
	refusal := checkMobile(phone, s.settings.SMSCountries)
	if refusal == nil || s.isAdmin(phone) {
		return nil
	}
	hasAccount, err := s.db.Ent().User.Query().Where(entuser.Phone(phone)).Exist(ctx)
	if err != nil {
		return fmt.Errorf("looking for a phone's account: %w", err)
	}
	if hasAccount {
		return nil
	}
	return refusal
}

// checkMobile takes an E.164 number, and the countries allowed, or none for all.
func checkMobile(phone string, countries []string) error {
	number, err := phonenumbers.Parse(phone, "")
	if err != nil {
		return fmt.Errorf("reading a phone's type: %w", err)
	}
	kind, country := phonenumbers.GetNumberType(number), phonenumbers.GetRegionCodeForNumber(number)
	isMobile := kind == phonenumbers.MOBILE || kind == phonenumbers.FIXED_LINE_OR_MOBILE
	// A satellite phone counts as a mobile, but is in no country.
	if !isMobile || !IsRegion(country) {
		return input.Refuse("phone", "is not an ordinary mobile number, so it cannot be sent a code")
	}
	if len(countries) > 0 && !slices.Contains(countries, country) {
		return input.Refuse("phone", "is in %s; codes are sent only to %s", country, strings.Join(countries, ", "))
	}
	return nil
}

// IsRegion reports whether ParsePhone knows an ISO 3166 code.
func IsRegion(region string) bool { return phonenumbers.GetSupportedRegions()[region] }
