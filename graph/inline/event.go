package inline

import (
	"bytes"

	"github.com/99designs/gqlgen/graphql"
)

// resolving bounds the events in progress. They are enough to fill the stores' batches.
var resolving = make(chan struct{}, 128)

// WriteEvent is Write for a subscription's event, which is resolved as it is
// marshalled. That takes a deep stack, which a goroutine would keep, so it is
// done on one that ends.
func WriteEvent(out *bytes.Buffer, event graphql.Marshaler) {
	resolving <- struct{}{}
	ended := make(chan any)
	go func() {
		defer func() {
			<-resolving
			ended <- recover()
		}()
		Write(out, event)
	}()
	if cause := <-ended; cause != nil {
		panic(cause)
	}
}
