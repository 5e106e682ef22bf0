package sms

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/tandian/tandian/internal/platform/fault"
)

// Webhook is the operator's service that texts login codes.
type Webhook struct{ URL, Secret string }

func (w Webhook) Send(ctx context.Context, text Text) error {
	body, err := json.Marshal(struct {
		Phone     string `json:"phone"`
		Code      string `json:"code"`
		ExpiresIn int    `json:"expiresInSeconds"`
	}{text.Phone, text.Code, int(text.Life.Seconds())})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Tandian-Timestamp", timestamp)
	request.Header.Set("Tandian-Signature", "sha256="+sign(w.Secret, timestamp+"."+string(body)))

	status, _, err := call(request, "the SMS webhook")
	if err == nil && status/100 != 2 {
		return fault.Outage(fmt.Errorf("the SMS webhook answered %d", status))
	}
	return err
}

func sign(secret, text string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(text))
	return fmt.Sprintf("%x", mac.Sum(nil))
}
