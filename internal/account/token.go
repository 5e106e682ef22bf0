package account

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"strings"
)

// signatureLength gives 80 bits. A signature only spares the stores a look-up; it signs nobody in.
const signatureLength = 16

// newSecret returns the part of a token after its dot: random text and then its signature.
func (s *Service) newSecret() string {
	random := rand.Text()
	return random + s.sign("token", random)[:signatureLength]
}

// IsSigned reports, without asking a store, whether this site issued a token's secret. Its session may have ended.
// The tokens of release 1 are valid but not signed.
func (s *Service) IsSigned(token string) bool {
	_, secret, _ := strings.Cut(token, ".")
	end := len(secret) - signatureLength
	return end > 0 && hmac.Equal([]byte(secret[end:]), []byte(s.sign("token", secret[:end])[:signatureLength]))
}

// phoneDigest stands for a phone in Redis keys, so that they do not give it away.
func (s *Service) phoneDigest(phone string) string { return s.sign("phone", phone)[:32] }

func (s *Service) sign(purpose, text string) string {
	mac := hmac.New(sha256.New, s.settings.Site.Secret)
	mac.Write([]byte(purpose + ":" + text))
	return base32.StdEncoding.EncodeToString(mac.Sum(nil))
}
