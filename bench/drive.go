package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// server is something to send requests to.
type server struct {
	name, address string
	connections   int
	// cpu is the time used so far by the server, its Redis and its SQL server.
	cpu func() [3]time.Duration
}

// sender returns an answer's body, which is good until the next call.
type sender func(request []byte) []byte

// pass is a number of requests, each sent and checked by step.
type pass struct {
	count int
	step  func(i int, send sender) error
	// verify checks the stores afterwards. A pass that has it is never cut short.
	verify        func() error
	verifyIsTimed bool
	// then is a pass that must follow.
	then *pass
}

type timing struct {
	elapsed   time.Duration
	latencies []time.Duration
}

func (t *timing) add(other timing) {
	t.elapsed, t.latencies = t.elapsed+other.elapsed, append(t.latencies, other.latencies...)
}

// drive keeps one request in flight on each connection.
func drive(ctx context.Context, to server, p pass, limit time.Duration) (timing, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	lines := make([]*line, to.connections)
	for i := range lines {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", to.address)
		if err != nil {
			return timing{}, err
		}
		defer conn.Close()
		defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
		lines[i] = &line{conn: conn, reader: bufio.NewReaderSize(conn, 32<<10)}
	}

	var next atomic.Int64
	workers, running := errgroup.WithContext(ctx)
	began := time.Now()
	for _, l := range lines {
		workers.Go(func() error {
			for i := int(next.Add(1)) - 1; i < p.count && (p.verify != nil || time.Since(began) < limit); i = int(next.Add(1)) - 1 {
				if wrong := p.step(i, l.send); cmp.Or(l.err, wrong, running.Err()) != nil {
					return fmt.Errorf("%w; the answer: %.300s", cmp.Or(l.err, wrong, running.Err()), l.body.Bytes())
				}
			}
			return nil
		})
	}
	err := workers.Wait()
	result := timing{elapsed: time.Since(began)}
	if err == nil && p.verify != nil {
		if err = p.verify(); p.verifyIsTimed {
			result.elapsed = time.Since(began)
		}
	}
	for _, l := range lines {
		result.latencies = append(result.latencies, l.latencies...)
	}
	if err == nil && p.then != nil {
		var rest timing
		rest, err = drive(ctx, to, *p.then, limit)
		result.add(rest)
	}
	return result, err
}

// line is one connection. It skips net/http's client, which would take much of
// the CPU that it shares with the server.
type line struct {
	conn      net.Conn
	reader    *bufio.Reader
	body      bytes.Buffer
	latencies []time.Duration
	err       error
}

func (l *line) send(request []byte) []byte {
	began := time.Now()
	l.body.Reset()
	l.err = l.exchange(request)
	l.latencies = append(l.latencies, time.Since(began))
	return l.body.Bytes()
}

func (l *line) exchange(request []byte) error {
	if _, err := l.conn.Write(request); err != nil {
		return err
	}
	response, err := http.ReadResponse(l.reader, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = l.body.ReadFrom(response.Body)
	return err
}

// request is the text of an HTTP request.
func request(method, path, authorization, body string) []byte {
	text := method + " " + path + " HTTP/1.1\r\nHost: bench\r\n"
	if authorization != "" {
		text += "Authorization: " + authorization + "\r\n"
	}
	if method != http.MethodGet {
		text += "Content-Type: application/json\r\nContent-Length: " + strconv.Itoa(len(body)) + "\r\n"
	}
	return slices.Concat([]byte(text), []byte("\r\n"), []byte(body))
}

// call sends one request, and returns its answer if that contains want.
func call(ctx context.Context, to server, request []byte, want string) (answer []byte, err error) {
	to.connections = 1
	_, err = drive(ctx, to, pass{count: 1, step: func(_ int, send sender) error {
		answer = send(request)
		return expect(answer, want)
	}}, time.Minute)
	return answer, err
}
