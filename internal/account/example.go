package account

import "github.com/nyaruka/phonenumbers"

// ExamplePhone returns a mobile number as people in the site's region write it.
// It may be someone's real number, so nothing should be sent to it.
func (s *Service) ExamplePhone() string {
	number := phonenumbers.GetExampleNumberForType(s.settings.Region, phonenumbers.MOBILE)
	if number == nil {
		number = phonenumbers.GetExampleNumber(s.settings.Region)
	}
	return phonenumbers.Format(number, phonenumbers.NATIONAL)
}
