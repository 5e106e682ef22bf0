package webhook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// maxAnswer is how much of an answer is read, so that its connection can be used again.
const maxAnswer = 64 << 10

// message is a request's body. It names its subject, and the receiver reads the rest through the API.
type message struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      Data      `json:"data"`
}

// Data names a message's subject.
type Data struct {
	ID string `json:"id"`
	// UserID and Kind are for a notification, which only its owner can read.
	UserID string `json:"userId,omitempty"`
	Kind   string `json:"kind,omitempty"`
}

// receiver is the operator's service.
type receiver struct {
	address string
	// digest names the address in SQL, since the address may hold a key.
	digest string
	signer *standardwebhooks.Webhook
	client *http.Client
}

func newReceiver(address string, signer *standardwebhooks.Webhook) *receiver {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = workers * callsPerWorker
	// A redirect would send the message to an address that the operator did not name.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := &http.Client{Transport: transport, CheckRedirect: stay}
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(address)))
	return &receiver{address: address, digest: digest, signer: signer, client: client}
}

// send posts a message. If it fails, the receiver may have asked for a pause.
func (r *receiver) send(ctx context.Context, id string, m message) (pauseUntil time.Time, err error) {
	request, err := r.signedRequest(ctx, id, m)
	if err != nil {
		return time.Time{}, fmt.Errorf("preparing a webhook: %w", err)
	}
	response, err := r.client.Do(request)
	if err != nil {
		// The client's own error quotes the URL, which may hold a key.
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		return time.Time{}, fmt.Errorf("calling the webhook receiver: %w", err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswer) // The status alone decides.
	if response.StatusCode/100 != 2 {
		return askedPause(response), fmt.Errorf("the webhook receiver answered %s", response.Status)
	}
	return time.Time{}, nil
}

// signedRequest signs the time of this attempt, since receivers refuse an old signature.
func (r *receiver) signedRequest(ctx context.Context, id string, m message) (*http.Request, error) {
	body, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := r.signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
