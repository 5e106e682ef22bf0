package account_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestAMexicanNumberWithAFormerPrefixIsTheSameAccount(t *testing.T) {
	t.Parallel()
	spellings := map[string][]string{
		"CN": {"+52 1 55 4000 0101", "005215540000101"},
		"MX": {"+5215540000101", "55 4000 0101", "044 55 4000 0101", "045 55 4000 0101", "01 55 4000 0101"},
	}
	for region, typed := range spellings {
		guest := testkit.Start(t, func(s *testkit.Settings) { s.PhoneRegion = region }).Guest()
		account := guest.SignIn("+52 55 4000 0101")
		for _, spelling := range typed {
			assert.Equal(t, account.ID, guest.SignIn(spelling).ID, spelling)
		}
	}
}

func TestARefusedPhoneIsJudgedByItsOwnCountry(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	messages := map[string]string{
		"+52 2 55 4000 0101":       "not a valid number for the country code +52",
		"+52 1 55 4000 010":        "not a valid number for the country code +52",
		"0044 7400 12":             "not a valid number for the country code +44",
		"+86 138 0000":             "not a valid number for the country code +86",
		"+52 1":                    "not a country code followed by a whole number",
		"+999 5550 0101":           "unknown country code",
		"+1 202 555 0101 ext. 204": "must not have an extension",
		"138 0000":                 "not a valid number in CN; begin one from elsewhere with +",
	}
	for typed, message := range messages {
		answer := guest.Try("sendLoginCode(phone:?)", "", typed)
		assert.Equal(t, "INVALID phone", answer.Refusal(), typed)
		assert.Contains(t, answer.Body, message, typed)
	}
}
