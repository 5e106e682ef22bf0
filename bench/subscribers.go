package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/coder/websocket"

	"github.com/tandian/tandian/internal/platform/ident"
)

// measureSubscribers times publications by one author, each from its request
// to the last follower's event.
func measureSubscribers(ctx context.Context, o options, t *tandian) error {
	count, author := int(5000*min(o.scale, 1)), t.data.admin()
	log.Printf("connecting %d subscribers", count)
	follow := pass{count: count, step: func(user int, send sender) error {
		return expect(send(graphQL(user, "mutation($id:ID!){followUsers(ids:[$id]){userErrors{code}}}", t.idVariable(ident.User, author))), `"userErrors":[]`)
	}}
	_, err := drive(ctx, t.server(), follow, time.Hour)
	// After a restart, the growth of the peak is the subscribers' alone.
	if err := errors.Join(err, t.process.Restart()); err != nil {
		return err
	}
	before, err := t.peakMemory()
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	sockets := make([]*websocket.Conn, count)
	for user := range sockets {
		if sockets[user], err = subscribe(ctx, t.process.URL, user); err != nil {
			return err
		}
	}
	const publications = 100
	arrivals := make(chan error, 2*count)
	for _, socket := range sockets {
		go func() {
			var message bytes.Buffer
			for i, err := 0, error(nil); i < publications && err == nil; i++ {
				err = hear(socket, &message, `"`+title(i)+`"`)
				arrivals <- err
			}
		}()
	}

	defer t.profile(ctx, o, "subscribers")()
	var delays []time.Duration
	for i := range publications {
		began := time.Now()
		_, err := call(ctx, t.server(), graphQL(author, "mutation($input:PublishBlogInput!){publishBlog(input:$input){blog{id}}}",
			fmt.Sprintf(`"input":{"title":%q,"content":%q}`, title(i), blogText)), `"id"`)
		if err != nil {
			return err
		}
		for range count {
			if err := <-arrivals; err != nil {
				return err
			}
		}
		delays = append(delays, time.Since(began))
	}
	after, err := t.peakMemory()
	fmt.Printf("\nPublication to the last of %d subscribers: p50 %.0f ms, p99 %.0f ms, longest %.0f ms; %d KB each; peak memory %d MB\n",
		count, percentile(delays, 50), percentile(delays, 99), percentile(delays, 100), (after-before)/uint64(count)>>10, after>>20)
	return err
}

// subscribe returns once the server listens: it answers a ping only after the messages before it.
// The socket closes when ctx ends.
func subscribe(ctx context.Context, url string, user int) (*websocket.Conn, error) {
	socket, _, err := websocket.Dial(ctx, url+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}) //nolint:bodyclose // the library does
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = socket.CloseNow() })
	for _, message := range []string{
		`{"type":"connection_init","payload":{"Authorization":"` + bearer(user) + `"}}`,
		`{"type":"subscribe","id":"1","payload":{"query":"subscription{feedUpdated{cursor blog{` + blogFields + `}}}"}}`,
		`{"type":"ping"}`,
	} {
		err = errors.Join(err, socket.Write(ctx, websocket.MessageText, []byte(message)))
	}
	var message bytes.Buffer
	return socket, errors.Join(err, hear(socket, &message, "connection_ack"), hear(socket, &message, "pong"))
}

// hear reads into a buffer that it is given, and sets no deadline, to leave the shared cores to the server.
func hear(socket *websocket.Conn, message *bytes.Buffer, want string) error {
	_, text, err := socket.Reader(context.Background())
	if err != nil {
		return err
	}
	message.Reset()
	_, err = message.ReadFrom(text)
	return errors.Join(err, expect(message.Bytes(), want))
}
