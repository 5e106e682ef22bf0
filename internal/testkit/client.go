package testkit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/slice"
)

// NoAnswer is the Code of a request that failed on the network.
const NoAnswer = "NO_ANSWER"

var httpClient = &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 512, ExpectContinueTimeout: patience}}

// Client is one person, or a guest.
type Client struct {
	// ID is the user's ID in the API, and Row the one in SQL.
	ID     string
	Row    int64
	Token  string
	Header http.Header

	t   testing.TB
	url func() string
}

// Phone is the phone of person n. Person 0 is the admin.
func Phone(n int) string { return fmt.Sprintf("+86138%08d", n) }

// Guest is not signed in.
func (s *Site) Guest() *Client { return &Client{t: s.t, url: s.nextURL} }

// Admin signs in person 0.
func (s *Site) Admin() *Client { return s.User(0) }

// User signs in person n with a new session, as `tandian token` does.
func (s *Site) User(n int) *Client {
	token, by, err := FeaturesOf(s).Accounts.StartSession(s.t.Context(), Phone(n))
	require.NoError(s.t, err)
	return &Client{ID: s.IDs.Encode(ident.User, by.UserID), Row: by.UserID, Token: token, t: s.t, url: s.nextURL}
}

// Users signs in count people, from person 1,000 up.
func (s *Site) Users(count int) []*Client {
	users := make([]*Client, count)
	InParallel(count, 8, func(i int) { users[i] = s.User(1000 + i) })
	return users
}

// Connect returns a guest of a server that the test started itself.
func Connect(t testing.TB, url string) *Client { return (&Client{t: t}).At(url) }

// At returns the same person, on one server.
func (c *Client) At(url string) *Client {
	pinned := *c
	pinned.url = func() string { return url }
	return &pinned
}

// In returns the same person, who fails another test.
func (c *Client) In(t testing.TB) *Client {
	moved := *c
	moved.t = t
	return &moved
}

// Answer is an HTTP response. Its JSON is read with gjson paths.
type Answer struct {
	gjson.Result
	Status int
	Header http.Header
	Body   string
}

// Code is that of the first error, or else of the first user error, or "".
func (a Answer) Code() string {
	return cmp.Or(a.Get("errors.0.extensions.code").Str, a.Get("errors.0.message").Str, a.Get("data.*.userErrors.0.code").Str)
}

// Payload is the value of the first root field.
func (a Answer) Payload() gjson.Result { return a.Get("data.*") }

// Refusal is "CODE field" of the first user error.
func (a Answer) Refusal() string {
	return a.Code() + " " + strings.Join(Strings(a.Payload().Get("userErrors.0.field")), ".")
}

// Send makes any request to a path on the server.
func (c *Client) Send(method, path, contentType string, body []byte) Answer {
	return exchange(c.request(method, path, contentType, body))
}

func exchange(request *http.Request) Answer {
	var body []byte
	response, err := httpClient.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		return Answer{Result: gjson.Parse(`{"errors":[{"message":"` + NoAnswer + `"}]}`), Body: err.Error()}
	}
	return Answer{Result: gjson.ParseBytes(body), Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

func (c *Client) request(method, path, contentType string, body []byte) *http.Request {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url()+path, bytes.NewReader(body))
	require.NoError(c.t, err)
	maps.Copy(request.Header, c.Header)
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	return request
}

// Fetch is a GET.
func (c *Client) Fetch(path string) Answer { return c.Send(http.MethodGet, path, "", nil) }

// Metric reads one series from a metrics listener.
func (c *Client) Metric(series string) float64 {
	c.t.Helper()
	_, rest, found := strings.Cut(c.Fetch("/metrics").Body, "\n"+series+" ")
	require.True(c.t, found, "no series %s", series)
	return gjson.Parse(rest).Float()
}

// Object is a JSON object.
type Object = map[string]any

// Post sends a GraphQL request.
func (c *Client) Post(request Object) Answer {
	return c.Send(http.MethodPost, "/graphql", "application/json", c.encode(request))
}

// Begin returns once the server is waiting for a request's body, which finish sends.
func (c *Client) Begin(document string) (finish func() Answer) {
	body := c.encode(Object{"query": document})
	request := c.request(http.MethodPost, "/graphql", "application/json", body)
	withheld, rest := io.Pipe()
	request.Body = withheld
	request.Header.Set("Expect", "100-continue")
	waiting, answer := make(chan struct{}), make(chan Answer, 1)
	traced := httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(waiting) }})
	go func() { answer <- exchange(request.WithContext(traced)) }()
	select {
	case <-waiting:
	case early := <-answer:
		require.FailNow(c.t, "answered before the body", early.Body)
	}
	return func() Answer {
		_, err := rest.Write(body)
		require.NoError(c.t, errors.Join(err, rest.Close()))
		return <-answer
	}
}

func (c *Client) encode(value any) []byte {
	text, err := json.Marshal(value)
	require.NoError(c.t, err)
	return text
}

// fill puts a value, as a literal, in place of each "?".
func (c *Client) fill(document string, values []any) string {
	parts := strings.Split(document, "?")
	require.Len(c.t, values, len(parts)-1, document)
	for i, value := range values {
		parts[i] += string(c.encode(value))
	}
	return strings.Join(parts, "")
}

// Do sends a document, with values in place of its question marks.
func (c *Client) Do(document string, values ...any) Answer {
	return c.Post(Object{"query": c.fill(document, values)})
}

// Get asks for one root field, which must succeed, and returns its value.
func (c *Client) Get(field string, values ...any) gjson.Result {
	c.t.Helper()
	return c.must(c.Do("{"+field+"}", values...))
}

// Try sends one mutation, and selects its user errors too.
func (c *Client) Try(call, selection string, values ...any) Answer {
	return c.Do("mutation {"+call+"{"+selection+" userErrors{code message field}}}", values...)
}

// Must is Try for a mutation that must succeed. It returns the payload.
func (c *Client) Must(call, selection string, values ...any) gjson.Result {
	c.t.Helper()
	return c.must(c.Try(call, selection, values...))
}

func (c *Client) must(answer Answer) gjson.Result {
	c.t.Helper()
	require.Empty(c.t, answer.Code(), answer.Body)
	require.Equal(c.t, http.StatusOK, answer.Status, answer.Body)
	return answer.Payload()
}

// Edges pages to the end of a connection, and checks that every page but the
// last is full. In field, PAGE stands for the paging arguments and EDGES for
// the selection; path leads from the root field to the connection.
func (c *Client) Edges(field, path, edge string, size int, values ...any) (edges []gjson.Result) {
	c.t.Helper()
	for after := "null"; ; {
		page := c.Get(strings.NewReplacer(
			"PAGE", fmt.Sprintf("first:%d, after:%s", size, after),
			"EDGES", "{edges{"+edge+"} pageInfo{hasNextPage endCursor}}",
		).Replace(field), values...).Get(cmp.Or(path, "@this"))
		found := page.Get("edges").Array()
		require.True(c.t, len(found) > 0 || after == "null", "hasNextPage promised more")
		if edges = append(edges, found...); !page.Get("pageInfo.hasNextPage").Bool() {
			return edges
		}
		require.Len(c.t, found, size, "a page before the last")
		require.Less(c.t, len(edges), 500_000, "paging does not end")
		after = page.Get("pageInfo.endCursor").Raw
	}
}

// IDs is Edges for the IDs of the nodes.
func (c *Client) IDs(field, path string, size int, values ...any) []string {
	c.t.Helper()
	return slice.Map(c.Edges(field, path, "node{id}", size, values...), func(edge gjson.Result) string { return edge.Get("node.id").Str })
}

// Strings returns a JSON array's items as text.
func Strings(array gjson.Result) []string { return slice.Map(array.Array(), gjson.Result.String) }

// IDsOf returns the people's IDs.
func IDsOf(people ...*Client) []string {
	return slice.Map(people, func(c *Client) string { return c.ID })
}
