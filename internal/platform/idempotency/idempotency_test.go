package idempotency_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestAKeyRemembersItsInputUnlessRelease1StoredIt(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, admin := site.User(1), site.Admin()
	shop := admin.Get("voucher(id:?){shop{id}}", site.Sale(1)).Get("shop.id").Str
	voucher := func() string {
		return admin.Must(`createVoucher(input:{shopId:?, title:"Lunch", price:800, faceValue:1000})`, "voucher{id}", shop).Get("voucher.id").Str
	}
	for _, c := range []struct{ call, made, first, second string }{
		{`buyVoucher(id:?, idempotencyKey:"k\n")`, "order{id}", voucher(), voucher()},
		{`publishBlog(input:{title:"Lunch", content:?}, idempotencyKey:"k\n")`, "blog{id}", "Good.", "Bad."},
		{`addComment(input:{blogId:?, content:"Yes"}, idempotencyKey:"k\n")`, "commentEdge{node{id}}", ann.Publish("A"), ann.Publish("B")},
	} {
		first := ann.Must(c.call, c.made, c.first).Raw
		assert.Equal(t, "INVALID idempotencyKey", ann.Try(c.call, c.made, c.second).Refusal(), c.call)
		assert.Equal(t, first, ann.Must(c.call, c.made, c.first).Raw)

		site.Exec(`UPDATE idempotency_keys SET input_hash = NULL`)
		assert.Equal(t, first, ann.Must(c.call, c.made, c.second).Raw)
	}
}
