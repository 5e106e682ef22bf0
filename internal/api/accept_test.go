package api_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

const urqlAccept = "application/graphql-response+json, application/graphql+json, application/json, text/event-stream, multipart/mixed"

func TestTheAnswerHasTheFormatThatAcceptRanksFirst(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	const plain, graphQL, stream = "application/json", "application/graphql-response+json", "text/event-stream"
	for accept, want := range map[string]string{
		"":                                     plain,
		"*/*":                                  plain,
		"text/html, *; q=.2":                   plain,
		urqlAccept:                             graphQL,
		stream:                                 stream,
		"Text/Event-Stream":                    stream,
		stream + ";q=0":                        plain,
		stream + ";q=0.5, " + plain:            plain,
		plain + ";q=0.5, " + stream:            stream,
		graphQL + ";q=0, */*":                  plain,
		graphQL + "; charset=utf-8, " + plain:  graphQL,
		"multipart/mixed;deferSpec=1," + plain: plain,
	} {
		guest.Header = http.Header{"Accept": {accept}}
		answer := guest.Do("{site{currency}}")
		assert.Equal(t, want+"; charset=utf-8", answer.Header.Get("Content-Type"), accept)
		assert.Contains(t, answer.Body, `"CNY"`, accept)
	}
	guest.Header = http.Header{"Accept": {urqlAccept}}
	assert.Equal(t, http.StatusBadRequest, guest.Do("{nothing}").Status)
}

func TestASubscriptionStreamsIfAcceptNamesEventStreamsAtAll(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	for accept, want := range map[string]string{
		urqlAccept:                   "event: complete",
		"*/*":                        "needs a WebSocket",
		"text/event-stream;q=0, */*": "needs a WebSocket",
	} {
		guest.Header = http.Header{"Accept": {accept}}
		assert.Contains(t, guest.Do("subscription{feedUpdated{kind}}").Body, want, accept)
	}
}

func TestOnlyLargeJSONIsCompressedAndOnlyOnRequest(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t).User(1)
	const large = "{__schema{types{name description}}}"
	ask := func(encoding, accept, query string) testkit.Answer {
		person.Header = http.Header{"Accept-Encoding": {encoding}, "Accept": {accept}}
		return person.Do(query)
	}
	plain, packed := ask("identity", "*/*", large), ask("gzip", "*/*", large)
	assert.Empty(t, plain.Header.Get("Content-Encoding"))
	assert.Equal(t, "gzip", packed.Header.Get("Content-Encoding"))
	assert.Equal(t, "Accept-Encoding", packed.Header.Get("Vary"))
	assert.Less(t, len(packed.Body), len(plain.Body)/2)
	reader, err := gzip.NewReader(strings.NewReader(packed.Body))
	require.NoError(t, err)
	unpacked, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, plain.Body, string(unpacked))

	assert.Equal(t, "zstd", ask("gzip, deflate, br, zstd", "*/*", large).Header.Get("Content-Encoding"))
	assert.Equal(t, plain.Body, ask("gzip;q=0", "*/*", large).Body)
	assert.Contains(t, ask("gzip", "*/*", "{site{currency}}").Body, "CNY")
	assert.Contains(t, ask("gzip", "text/event-stream", large).Body, plain.Body)
}

func TestAnImageIsNotSentAgainToAClientThatHasIt(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t).User(1)
	url := person.Upload(testkit.OnePixelWebP()).Payload().Get("image.url").Str
	tag := person.Fetch(url).Header.Get("ETag")
	require.NotEmpty(t, tag)
	person.Header = http.Header{"If-None-Match": {tag}}
	assert.Equal(t, http.StatusNotModified, person.Fetch(url).Status)
	person.Header = http.Header{"If-None-Match": {`"another"`}}
	assert.Equal(t, http.StatusOK, person.Fetch(url).Status)
}

func TestAPageOnAListedOriginMayReadRetryAfter(t *testing.T) {
	t.Parallel()
	page := testkit.Start(t, func(s *testkit.Settings) { s.CORSOrigins = []string{"https://app.example"} }).Guest()
	page.Header = http.Header{"Origin": {"https://app.example"}}
	assert.Equal(t, "Retry-After", page.Do("{site{id}}").Header.Get("Access-Control-Expose-Headers"))
}
