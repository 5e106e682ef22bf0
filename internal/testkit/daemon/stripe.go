package daemon

import (
	"context"
	"errors"
	"net"
)

// StripeMock is Stripe's own checker of requests against its specification.
type StripeMock struct {
	*Process
	URL string
}

// StartStripeMock returns once it answers.
func StartStripeMock() (*StripeMock, error) {
	process, err := newProcess("stripe-mock")
	if err != nil {
		return nil, err
	}
	port, err := FreePort()
	if err != nil {
		return nil, errors.Join(err, process.Close())
	}
	process.args = []string{"-http-addr", loopback(port), "-https-addr", loopback(0)}
	process.ready = func(ctx context.Context) error {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", loopback(port))
		if err != nil {
			return err
		}
		return connection.Close()
	}
	return &StripeMock{Process: process, URL: "http://" + loopback(port)}, process.launch()
}
