package app

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/tandian/tandian/internal/payment"
	"github.com/tandian/tandian/internal/payment/stripe"
	"github.com/tandian/tandian/internal/sms"
)

// ProviderSettings say who texts login codes, and who takes the money.
type ProviderSettings struct {
	SiteName  string `default:"Tandian" help:"The site's name, in texts and pages."`
	PublicURL string `help:"Where people reach the site, such as https://example.com." name:"public-url" placeholder:"URL"`

	SMSURL           string `help:"Text login codes through twilio://SID:TOKEN@?from=NUMBER or aliyun://KEY:SECRET@?sign=NAME&template=CODE." name:"sms-url" placeholder:"URL"`
	SMSWebhookURL    string `help:"Your own service, which receives login codes to deliver." name:"sms-webhook-url" placeholder:"URL"`
	SMSWebhookSecret string `help:"Signs the webhook's requests. Unless given, the one that 'tandian webhook-secret' prints." name:"sms-webhook-secret" placeholder:"TEXT"`

	StripeKey           string `help:"Take payments through Stripe Checkout, with this secret key." placeholder:"sk_…"`
	StripeWebhookSecret string `help:"What signs Stripe's callbacks to /payments/stripe." placeholder:"whsec_…"`
	StripeAPIURL        string `help:"A stand-in for Stripe's API." name:"stripe-api-url" placeholder:"URL"`
	CheckoutURL         string `help:"Your own payment service's page, with {id} and {number} for the order's." name:"checkout-url" placeholder:"URL"`

	texts    sms.Sender
	checkout payment.CheckoutURL
}

func (s *ProviderSettings) checkProviders() error {
	s.SiteName, s.PublicURL = strings.TrimSpace(s.SiteName), strings.TrimRight(strings.TrimSpace(s.PublicURL), "/")
	if s.SiteName == "" {
		return errors.New("--site-name must not be blank")
	}
	if address, ok := webURL(s.PublicURL); s.PublicURL != "" && (!ok || address.Path != "" || address.RawQuery != "") {
		return errors.New("--public-url must be an origin such as https://example.com")
	}
	return cmp.Or(s.checkTexts(), s.checkPayments())
}

func (s *ProviderSettings) checkTexts() (err error) {
	if _, ok := webURL(s.SMSWebhookURL); s.SMSWebhookURL != "" && !ok {
		return errors.New("--sms-webhook-url must be an http or https URL")
	}
	switch {
	case s.SMSURL == "":
		return nil
	case s.SMSWebhookURL != "":
		return errors.New("give --sms-url or --sms-webhook-url, not both")
	}
	if s.texts, err = sms.Open(s.SMSURL, s.SiteName); err != nil {
		return fmt.Errorf("--sms-url %w", err)
	}
	return nil
}

func (s *ProviderSettings) checkPayments() (err error) {
	s.StripeKey, s.StripeWebhookSecret = strings.TrimSpace(s.StripeKey), strings.TrimSpace(s.StripeWebhookSecret)
	if _, ok := webURL(s.StripeAPIURL); s.StripeAPIURL != "" && !ok {
		return errors.New("--stripe-api-url must be an http or https URL")
	}
	switch {
	case s.StripeKey != "" && s.CheckoutURL != "":
		return errors.New("give --stripe-key or --checkout-url, not both")
	case strings.HasPrefix(s.StripeKey, "pk_"):
		return errors.New("--stripe-key is a publishable key; give the secret one, which begins with sk_ or rk_")
	case s.StripeKey != "" && s.StripeWebhookSecret == "":
		return errors.New("--stripe-key needs --stripe-webhook-secret, which Stripe shows for the endpoint /payments/stripe")
	case s.StripeKey != "" && s.PublicURL == "":
		return errors.New("--stripe-key needs --public-url, to which Stripe sends buyers back")
	case s.StripeKey == "" && s.StripeWebhookSecret+s.StripeAPIURL != "":
		return errors.New("--stripe-webhook-secret and --stripe-api-url need --stripe-key")
	case s.CheckoutURL == "":
		return nil
	}
	if s.checkout, err = payment.ParseCheckoutURL(s.CheckoutURL); err != nil {
		return fmt.Errorf("--checkout-url %w", err)
	}
	return nil
}

func (s *ProviderSettings) textsCodes() bool { return s.SMSURL != "" || s.SMSWebhookURL != "" }
func (s *ProviderSettings) takesMoney() bool { return s.StripeKey != "" || s.CheckoutURL != "" }

// textSender is nil if login codes have nowhere to go.
func (a *App) textSender(serving *ServeSettings) sms.Sender {
	if serving.SMSWebhookURL != "" {
		return sms.Webhook{URL: serving.SMSWebhookURL, Secret: cmp.Or(serving.SMSWebhookSecret, a.webhookSecret())}
	}
	return serving.texts
}

func (a *App) webhookSecret() string {
	mac := hmac.New(sha256.New, a.Site.Secret)
	mac.Write([]byte("sms webhook"))
	return hex.EncodeToString(mac.Sum(nil))
}

func (a *App) paymentSettings(serving *ServeSettings) payment.Settings {
	settings := payment.Settings{Checkout: serving.checkout, PublicURL: serving.PublicURL}
	if serving.StripeKey != "" {
		account := stripe.Settings{Key: serving.StripeKey, WebhookSecret: serving.StripeWebhookSecret, APIURL: serving.StripeAPIURL}
		settings.Provider = stripe.New(account, a.Site, a.Log)
	} else if serving.Dev && !serving.takesMoney() {
		settings.Provider = payment.Pretend{Site: a.Site, SiteName: serving.SiteName, PublicURL: serving.PublicURL}
	}
	return settings
}
