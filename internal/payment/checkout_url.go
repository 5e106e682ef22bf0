package payment

import (
	"errors"
	"net/url"
	"strings"
)

// CheckoutURL is the page of an operator's own payment service, with {id} and {number} for an order's.
type CheckoutURL string

// ParseCheckoutURL adds both to the query of a URL that has neither.
func ParseCheckoutURL(typed string) (CheckoutURL, error) {
	example := CheckoutURL(typed).of("order", "T1")
	address, err := url.Parse(example)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return "", errors.New("must be an http or https URL")
	case strings.ContainsAny(example, "{}"):
		return "", errors.New("may have only {id} and {number} in braces")
	case example != typed:
		return CheckoutURL(typed), nil
	}
	address.RawQuery = strings.TrimPrefix(address.RawQuery+"&id={id}&number={number}", "&")
	return CheckoutURL(address.String()), nil
}

func (c CheckoutURL) of(id, number string) string {
	return strings.NewReplacer("{id}", url.QueryEscape(id), "{number}", number).Replace(string(c))
}
