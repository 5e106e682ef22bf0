package api_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

const invalidRequest = "GRAPHQL_VALIDATION_FAILED"

// withVariables sends the variables as they are written, so that 2.0 stays 2.0.
func withVariables(client *testkit.Client, document, variables string) testkit.Answer {
	return client.Post(testkit.Object{"query": document, "variables": json.RawMessage(variables)})
}

func TestANullVariableDoesNotBecomeZero(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin := site.Shop(), site.Admin()
	voucher := `mutation($p:Int=4500){createVoucher(input:{shopId:"` + shop + `", title:"Tea", price:$p, faceValue:5000}){voucher{price}}}`
	answer := withVariables(admin, voucher, `{"p":null}`)
	assert.Equal(t, invalidRequest, answer.Code())
	assert.Contains(t, answer.Body, "createVoucher.input.price cannot be null")
	assert.Zero(t, site.Number("SELECT count(*) FROM vouchers"))
	assert.EqualValues(t, 4500, withVariables(admin, voucher, `{}`).Payload().Get("voucher.price").Int())

	move := `mutation($at:Float=30){updateShop(id:"` + shop + `", input:{location:{latitude:$at, longitude:$at}}){__typename}}`
	assert.Equal(t, invalidRequest, withVariables(admin, move, `{"at":null}`).Code())
}

func TestAnIntMayBeWrittenAsAnyWholeNumber(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	author := site.User(1)
	const publish = `mutation($r:Int){publishBlog(input:{title:"Tea", content:"Good.", shopId:$shop, rating:$r}){blog{rating}}}`
	document := strings.Replace(publish, "$shop", strconv.Quote(site.Shop()), 1)
	for _, two := range []string{`2`, `2.0`, `0.2e1`, `"2"`} {
		assert.Equal(t, "2", withVariables(author, document, `{"r":`+two+`}`).Payload().Get("blog.rating").Raw, two)
	}
	for _, other := range []string{`2.5`, `"two"`, `"NaN"`, `true`, `[2]`, `{}`} {
		answer := withVariables(author, document, `{"r":`+other+`}`)
		assert.Equal(t, invalidRequest, answer.Code(), other)
		assert.Contains(t, answer.Body, "variable.r cannot use", other)
	}
}

func TestABadValueInALaterMutationStopsTheEarlierOnes(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	const first = `a:createShopType(input:{name:"Tea"}){__typename}`
	const sale = `b:createVoucher(input:{shopId:1, title:"Tea", price:1, faceValue:2, seckill:{stock:1, beginsAt:$t, endsAt:$t}}){__typename}`
	for document, variables := range map[string]string{
		`mutation($n:Int!){` + first + ` b:restockVoucher(id:1, amount:$n){__typename}}`:          `{"n":2147483648}`,
		`mutation($i:CreateShopTypeInput!){` + first + ` b:createShopType(input:$i){__typename}}`: `{"i":{"name":"B","sort":-2147483649}}`,
		`mutation{` + first + ` b:restockVoucher(id:1, amount:2147483648){__typename}}`:           `{}`,
		`mutation($t:Time!){` + first + sale + `}`:                                                `{"t":"tomorrow"}`,
	} {
		answer := withVariables(admin, document, variables)
		assert.Equal(t, "BAD_USER_INPUT", answer.Code(), document)
		assert.False(t, answer.Get("data").Exists(), document)
	}
	assert.Empty(t, admin.Get("shopTypes{id}").Array())
}

func TestAnOmittedVariableDoesNotTakeTheDefaultOfAnotherOperation(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t).User(1)
	person.Must(`updateProfile(input:{bio:"Eats out."})`, "__typename")
	const document = `mutation A($n:String){...F} mutation B($n:String=null){...F}
		fragment F on Mutation{updateProfile(input:{bio:$n}){viewer{user{bio}}}}`
	bioAfter := func(operation string) string {
		return person.Post(testkit.Object{"query": document, "operationName": operation}).Payload().Get("viewer.user.bio").Raw
	}
	assert.Equal(t, `"Eats out."`, bioAfter("A"))
	assert.Equal(t, "null", bioAfter("B"))
}

func TestAnEmptyObjectIsNoScalar(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	for _, document := range []string{
		`{site{id @skip(if:{})}}`, `{blog(id:{}){id}}`, `{shops(orderBy:{}){__typename}}`, `query($s:Boolean={}){site{id @skip(if:$s)}}`,
	} {
		assert.Equal(t, invalidRequest, guest.Do(document).Code(), document)
	}
}

func TestIntrospectionGivesNullForListsThatAKindLacks(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	const lists = "{fields{name} interfaces{name} possibleTypes{name} enumValues{name} inputFields{name}}"
	assert.JSONEq(t, `{"fields":null, "interfaces":null, "possibleTypes":null, "enumValues":null, "inputFields":null}`,
		guest.Get(`__type(name:"Time")`+lists).Raw)
	assert.JSONEq(t, `{"fields":[{"name":"latitude"},{"name":"longitude"}], "interfaces":[],
		"possibleTypes":null, "enumValues":null, "inputFields":null}`, guest.Get(`__type(name:"Location")`+lists).Raw)
	assert.NotContains(t, guest.Get("__schema{directives{name}}").Raw, "cost")
}

func TestHarmlessValuesOutsideTheSpecificationAreAccepted(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	assert.Empty(t, withVariables(guest, `query($f:ShopFilter){shops(filter:$f){__typename}}`,
		`{"f":{"text":711, "near":{"__typename":"Location", "latitude":"30.5", "longitude":120}}, "undeclared":1}`).Code())
}
