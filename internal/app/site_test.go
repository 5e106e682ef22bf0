package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func inCurrency(code string) testkit.Option { return func(s *testkit.Settings) { s.Currency = code } }

func pricedShops(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "shops.csv")
	require.NoError(t, os.WriteFile(path, []byte("name,type,lat,lng,price\nWarung,Food,-6.2,106.8,25000\n"), 0o600))
	return path
}

func TestTheSiteRemembersItsZoneAndRegionUntilAServerIsToldOthers(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) { s.TimeZone, s.PhoneRegion = "Australia/Melbourne", "au" })
	restart := func(zone, region string, admins ...string) string {
		site.Settings.TimeZone, site.Settings.PhoneRegion, site.Settings.AdminPhones = zone, region, admins
		site.Restart()
		return site.Guest().Get("site{timeZone}").Get("timeZone").Str
	}
	status, _, complaint := site.Command("token", "--phone-region=US", "--time-zone=UTC", "202 555 0100")
	require.Zero(t, status, complaint)

	assert.Equal(t, "Australia/Melbourne", restart("", "", "0491 570 156"))
	assert.JSONEq(t, `{"phone":"+61491570156","isAdmin":true}`, site.Guest().SignIn("0491 570 156").Get("viewer{phone isAdmin}").Raw)

	assert.Equal(t, "America/New_York", restart("America/New_York", "US"))
	assert.Contains(t, site.Log.String(), "time zone has changed")
	assert.Equal(t, "America/New_York", restart("", ""))
	assert.Equal(t, "+12025550101", site.Guest().SignIn("202 555 0101").Get("viewer{phone}").Get("phone").Str)
}

func TestTheCurrencyChangesUntilTheSiteHoldsAPrice(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	for code, digits := range map[string]int{"VES": 2, "mru": 2, "SLE": 2, "IDR": 2, "COP": 2, "PKR": 2, "JPY": 0, "IQD": 3} {
		site.Settings.Currency = code
		site.Restart()
		assert.Equal(t, strings.ToUpper(code), site.Guest().Get("site{currency}").Get("currency").Str)
		assert.EqualValues(t, digits, site.Guest().Get("site{currencyDigits}").Get("currencyDigits").Int(), code)
	}
	site.ImportShops(pricedShops(t), "--currency=IDR")
	status, _, complaint := site.Command("check", "--currency=EUR")
	assert.Equal(t, 1, status)
	assert.Contains(t, complaint, "keeps its prices in IDR")
}

func TestASiteOfRelease1KeepsTheDecimalsOfItsPrices(t *testing.T) {
	t.Parallel()
	const asRelease1 = `UPDATE sites SET currency = 'IDR', currency_digits = NULL;`
	unpriced := testkit.StartRelease2With(t, asRelease1+`DELETE FROM sale_watches; DELETE FROM orders; DELETE FROM vouchers;
		UPDATE shops SET average_price = NULL`)
	assert.Equal(t, 2, unpriced.Instance.Site.CurrencyDigits, "with no price, there is nothing to keep")
	assert.NotContains(t, unpriced.Log.String(), "other decimals")

	site := testkit.StartRelease2With(t, asRelease1)
	assert.Contains(t, site.Log.String(), "other decimals")
	assert.Equal(t, "0", site.Guest().Get("site{currencyDigits}").Get("currencyDigits").Raw)
	site.ImportShops(pricedShops(t))
	assert.Equal(t, 25_000, site.Number(`SELECT average_price FROM shops WHERE name = 'Warung'`))
}
