package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/slice"
)

// Outcomes that are not error codes of the API.
const (
	answered = "answered"
	noAnswer = "no answer"
)

var proxyClient = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 512, DisableCompression: true}}

// visitor is someone at an address, whose requests reach the server as if through a proxy.
type visitor struct{ url, address, authorization string }

// post is a request's body and the headers that go with it.
type post struct {
	body                  []byte
	contentType, encoding string
}

func document(format string, values ...any) post {
	body, _ := json.Marshal(map[string]string{"query": fmt.Sprintf(format, values...)}) // Strings always marshal.
	return post{body: body, contentType: "application/json"}
}

func (v visitor) send(ctx context.Context, p post) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, v.url+"/graphql", bytes.NewReader(p.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", p.contentType)
	request.Header.Set("Accept-Encoding", cmp.Or(p.encoding, "identity"))
	request.Header.Set("X-Forwarded-For", v.address)
	if v.authorization != "" {
		request.Header.Set("Authorization", v.authorization)
	}
	return proxyClient.Do(request)
}

// ask returns the answer's first root field, and its outcome.
func (v visitor) ask(ctx context.Context, p post) (payload gjson.Result, outcome string) {
	response, err := v.send(ctx, p)
	if err != nil {
		return payload, noAnswer
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return payload, noAnswer
	}
	return gjson.GetBytes(body, "data.*"), outcomeOf(response, body)
}

// outcomeOf is the first error's code, or else the first user error's, or else answered.
func outcomeOf(response *http.Response, body []byte) string {
	answer := gjson.ParseBytes(body)
	code := cmp.Or(answer.Get("errors.0.extensions.code").Str, answer.Get("errors.0.message").Str, answer.Get("data.*.userErrors.0.code").Str)
	if code == "" && response.StatusCode != http.StatusOK {
		return response.Status
	}
	return cmp.Or(code, answered)
}

// tally counts outcomes from many goroutines.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(outcome string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[outcome]++
}

func (t *tally) String() string {
	outcomes := slices.Sorted(maps.Keys(t.counts))
	return strings.Join(slice.Map(outcomes, func(outcome string) string { return fmt.Sprint(t.counts[outcome], " ", outcome) }), ", ")
}
