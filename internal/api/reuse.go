package api

import (
	"bytes"
	"context"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tandian/tandian/internal/platform/actor"
)

// Guests have no writes of their own to read, so in a crowd they share answers.
const (
	// reuseFor and the lag of the hot ranking add up to less than the two seconds in which others' writes show.
	reuseFor = time.Second
	// maxSharedBytes bounds the answers of one period, and maxSharedAnswer each of them.
	maxSharedBytes, maxSharedAnswer = 16 << 20, 64 << 10
	// entryBytes is roughly what an answer takes besides its text.
	entryBytes = 100
)

// guestAnswers holds the answers of the current period.
type guestAnswers struct {
	// crowdFrom is how many requests of each period share nothing, so that a quiet site always answers afresh.
	crowdFrom uint

	mu      sync.Mutex
	current *period
}

// period is forgotten whole when it ends, and holds only answers to requests that began within it.
type period struct {
	ends  time.Time
	asked uint
	bytes int
	data  map[string][]byte
}

// reuse is the result of a look-up among shared answers. It is zero if the request neither gets a shared answer nor may leave one.
type reuse struct {
	// data is an earlier answer. If there is none, this request's may be kept under key in period.
	data   []byte
	key    string
	period *period
}

// find looks for an earlier answer to a guest's request. The key is the request's raw text, so a hit needs no decoding.
func (g *guestAnswers) find(from caller, text []byte) reuse {
	if from.token != "" {
		return reuse{}
	}
	now := time.Now()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.current == nil || now.After(g.current.ends) {
		g.current = &period{ends: now.Add(reuseFor), data: map[string][]byte{}}
	}
	if g.current.asked++; g.current.asked <= g.crowdFrom {
		return reuse{}
	}
	if data := g.current.data[string(text)]; data != nil || g.current.bytes >= maxSharedBytes {
		return reuse{data: data}
	}
	return reuse{key: string(text), period: g.current}
}

// offer keeps the answer to a query that succeeded. A repeat is charged as one request, so a query that costs more is
// not kept.
func (g *guestAnswers) offer(place reuse, e *execution, answer response) {
	if place.period == nil || e.operation.Definition.Operation != ast.Query || len(answer.errors) > 0 ||
		e.extraPoints() >= pointsPerRequest || len(answer.data) > maxSharedAnswer {
		return
	}
	data := bytes.Clone(answer.data)
	g.mu.Lock()
	defer g.mu.Unlock()
	if place.period.data[place.key] == nil && place.period.bytes < maxSharedBytes {
		place.period.data[place.key] = data
		place.period.bytes += len(place.key) + len(data) + entryBytes
	}
}

// answerAgain counts a guest's request, and gives it an earlier answer.
func (s *Server) answerAgain(from caller, data []byte) response {
	if err := s.count(context.Background(), requests, actor.Actor{Address: from.address}, 1); err != nil {
		return s.reject(err)
	}
	s.metrics.reused.Inc()
	return response{data: data}
}
