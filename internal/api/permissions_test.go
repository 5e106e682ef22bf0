package api_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/api"
	"github.com/tandian/tandian/internal/testkit"
)

// What a guest, a stranger, the owner and an admin each get, and then the shop's manager, its
// cashier and another shop's manager. Where those three are left out, they get what a stranger
// does, as do the roles on the site that byRole does not name. ok is a value with no error, and null is what a thing that does not exist would give.
const (
	anyone       = "ok ok ok ok"
	signedIn     = "UNAUTHENTICATED ok ok ok"
	admins       = "UNAUTHENTICATED FORBIDDEN FORBIDDEN ok"
	ownerOrAdmin = "UNAUTHENTICATED FORBIDDEN ok ok"
	managers     = admins + " ok FORBIDDEN FORBIDDEN"
	shopStaff    = admins + " ok ok FORBIDDEN"
)

// permissions has a row for each root field. A $name is a thing that is made
// afresh for each call, and belongs to the owner.
var permissions = map[string]struct{ rest, outcomes string }{
	"site":           {`{id}`, anyone},
	"node":           {`(id:$order){id}`, "null null ok ok"},
	"viewer":         {`{id}`, "null ok ok ok"},
	"user":           {`(id:$owner){id}`, anyone},
	"blog":           {`(id:$blog){id}`, anyone},
	"hotBlogs":       {`{edges{cursor}}`, anyone},
	"trendingBlogs":  {`{edges{cursor}}`, anyone},
	"searchBlogs":    {`(query:"a"){edges{cursor}}`, anyone},
	"searchUsers":    {`(query:"a"){edges{cursor}}`, anyone},
	"suggestedUsers": {`{id}`, anyone},
	"shopFacets":     {`{totalCount}`, anyone},
	"shopClusters":   {`(filter:{bounds:{southWest:{latitude:1, longitude:1}, northEast:{latitude:2, longitude:2}}}){count}`, anyone},
	"ledger":         {`(from:"2026-01-01T00:00:00Z", to:"2026-01-02T00:00:00Z", shopId:$shop){edges{cursor}}`, managers},
	"sales":          {`(from:"2026-01-01", to:"2026-01-02"){paid}`, admins},
	"salesByShop":    {`(from:"2026-01-01", to:"2026-01-02"){edges{cursor}}`, admins},
	"failedRefunds":  {`{edges{cursor}}`, admins},
	"takeOverRefund": {`(reference:"none")`, "UNAUTHENTICATED FORBIDDEN FORBIDDEN NOT_FOUND"},
	"closedShops":    {`{edges{cursor}}`, admins},
	"startPayment":   {`(orderId:$order)`, "UNAUTHENTICATED NOT_FOUND ok FORBIDDEN"},
	"undoRedemption": {`(id:$redeemed, reason:"A slip")`, managers},
	"launchGaps":     {``, admins},
	"redemptions":    {`(shopId:$shop, since:"2026-01-01T00:00:00Z"){edges{cursor}}`, shopStaff},
	"latestBlogs":    {`{edges{cursor}}`, anyone},
	"reports":        {`{edges{cursor}}`, admins},
	"adminActs":      {`{edges{cursor}}`, admins},
	"feed":           {`{edges{cursor}}`, signedIn},
	"order":          {`(id:$order){id}`, "UNAUTHENTICATED null ok ok"},
	"shops":          {`{edges{cursor}}`, anyone},
	"shop":           {`(id:$shop){id}`, anyone},
	"shopTypes":      {`{id}`, anyone},
	"uniqueVisitors": {`(from:"2026-01-01", to:"2026-01-02"){count}`, admins},
	"voucher":        {`(id:$sale){id}`, anyone},
	"vouchers":       {`{edges{cursor}}`, anyone},
	"orders":         {`(filter:{shopId:$shop}){edges{cursor}}`, managers},
	"orderByCode":    {`(shopId:$shop, code:$redeemCode){id}`, shopStaff},
	"team":           {`{isAdmin}`, admins},
	"shopRequests":   {`{edges{cursor}}`, admins},
	"duplicateShops": {`{edges{cursor}}`, admins},
	"userByPhone":    {`(phone:"13800000001"){id}`, admins},

	"sendLoginCode":       {`(phone:"13900000000")`, anyone},
	"login":               {`(phone:"13900000000", code:$code)`, anyone},
	"logout":              {``, signedIn},
	"updateProfile":       {`(input:{bio:"Hungry"})`, signedIn},
	"checkIn":             {``, signedIn},
	"publishBlog":         {`(input:{title:"A", content:"B"})`, signedIn},
	"updateBlog":          {`(id:$blog, input:{title:"C"})`, "UNAUTHENTICATED FORBIDDEN ok FORBIDDEN"},
	"deleteBlog":          {`(id:$blog)`, ownerOrAdmin},
	"addComment":          {`(input:{blogId:$blog, content:"D"})`, signedIn},
	"deleteComment":       {`(id:$comment)`, ownerOrAdmin},
	"followUsers":         {`(ids:[$bystander])`, signedIn},
	"unfollowUsers":       {`(ids:[$bystander])`, signedIn},
	"blockUser":           {`(id:$newcomer)`, signedIn},
	"unblockUser":         {`(id:$newcomer)`, signedIn},
	"report":              {`(id:$shop, reason:SPAM)`, signedIn},
	"resolveReport":       {`(id:$report, uphold:true)`, admins},
	"suspendUser":         {`(id:$newcomer, until:"2999-01-01T00:00:00Z")`, admins},
	"deleteAccount":       {`(code:"")`, "UNAUTHENTICATED WRONG_CODE WRONG_CODE WRONG_CODE"},
	"likeBlog":            {`(id:$blog)`, signedIn},
	"unlikeBlog":          {`(id:$blog)`, signedIn},
	"toggleBlogLike":      {`(id:$blog)`, signedIn},
	"uploadImage":         {``, "UNAUTHENTICATED INVALID INVALID INVALID"},
	"buyVoucher":          {`(id:$voucher)`, signedIn},
	"seckillVoucher":      {`(id:$sale)`, signedIn},
	"cancelOrder":         {`(id:$order)`, "UNAUTHENTICATED NOT_FOUND ok FORBIDDEN"},
	"confirmOrderPayment": {`(id:$order, reference:$unique)`, admins},
	"redeemOrder":         {`(id:$paid)`, admins + " WRONG_CODE WRONG_CODE FORBIDDEN"},
	"requestRefund":       {`(id:$paid)`, "UNAUTHENTICATED NOT_FOUND ok ok"},
	"refundOrder":         {`(id:$paid)`, admins},
	"createShopType":      {`(input:{name:$unique})`, admins},
	"createShop":          {`(input:{name:"E", typeId:$type, location:{latitude:1, longitude:2}})`, admins},
	"updateShop":          {`(id:$shop, input:{name:"F"})`, managers},
	"updateShopType":      {`(id:$type, input:{sort:1})`, admins},
	"deleteShopType":      {`(id:$type)`, "UNAUTHENTICATED FORBIDDEN FORBIDDEN INVALID"},
	"saveShop":            {`(id:$shop)`, signedIn},
	"unsaveShop":          {`(id:$shop)`, signedIn},
	"recordVisit":         {`(visitorId:"G")`, anyone},
	"createVoucher":       {`(input:{shopId:$shop, title:"H", price:1, faceValue:2})`, managers},
	"restockVoucher":      {`(id:$sale, amount:1)`, managers},
	"updateVoucher":       {`(id:$sale, input:{onSale:false})`, managers},
	"setShopStaff":        {`(shopId:$shop, phone:"13800000003", role:CASHIER)`, admins},
	"inviteStaff":         {`(shopId:$shop, role:CASHIER)`, managers},
	"joinShop":            {`(code:$invitation)`, signedIn},
	"removeStaff":         {`(shopId:$shop, userId:$bystander)`, managers},

	"setSiteRoles":       {`(userId:$newcomer, roles:[])`, admins},
	"setUserPhone":       {`(id:$passerby, phone:$freePhone, reason:"Lost")`, admins},
	"changePhone":        {`(phone:"13900000001", code:"", currentCode:"")`, "UNAUTHENTICATED WRONG_CODE WRONG_CODE INVALID"},
	"requestDataExport":  {``, signedIn},
	"suggestShop":        {`(input:{name:"E", typeId:$type, location:{latitude:1, longitude:2}})`, signedIn},
	"suggestShopEdit":    {`(id:$shop, input:{name:"Other"})`, signedIn},
	"claimShop":          {`(id:$branch, note:"Mine")`, signedIn},
	"resolveShopRequest": {`(id:$request, approve:true)`, admins},
	"mergeShops":         {`(id:$branch, into:$shop)`, admins},
	"keepShopsApart":     {`(id:$branch, other:$shop)`, admins},
	"replyAsShop":        {`(blogId:$review, content:"Thanks")`, managers},

	"markNotificationsRead": {``, signedIn},
	"watchSale":             {`(id:$sale)`, signedIn},
	"unwatchSale":           {`(id:$sale)`, signedIn},
	"notificationReceived":  {`{cursor}`, signedIn},

	"feedUpdated":  {`{kind}`, signedIn},
	"orderUpdated": {`(id:$order){status}`, "UNAUTHENTICATED BAD_USER_INPUT ok ok"},
}

// byRole lists the root fields in which each role on the site gets what an admin does.
var byRole = map[string]string{
	"MODERATOR": "reports resolveReport suspendUser deleteBlog deleteComment",
	"CATALOG": `createShopType updateShopType deleteShopType createShop updateShop setShopStaff inviteStaff removeStaff
		shopRequests resolveShopRequest duplicateShops closedShops mergeShops keepShopsApart`,
	"SUPPORT": "userByPhone setUserPhone node order orders orderUpdated requestRefund cancelOrder startPayment undoRedemption",
	"FINANCE": `node order orders orderUpdated requestRefund cancelOrder confirmOrderPayment refundOrder startPayment
		ledger sales salesByShop failedRefunds takeOverRefund`,
}

func TestWhoMayDoWhat(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	fill, schema := thingsOf(site), api.Schema()
	for _, field := range slices.Concat(schema.Query.Fields, schema.Mutation.Fields, schema.Subscription.Fields) {
		if strings.HasPrefix(field.Name, "__") {
			continue
		}
		row, listed := permissions[field.Name]
		require.True(t, listed, "%s has no row", field.Name)

		var outcomes []string
		for _, person := range castOf(site) {
			var answer testkit.Answer
			switch call := field.Name + fill(row.rest); {
			case field.Name == "uploadImage":
				answer = person.Upload(nil)
			case schema.Mutation.Fields.ForName(field.Name) != nil:
				answer = person.Try(call, "")
			case schema.Subscription.Fields.ForName(field.Name) != nil:
				outcomes = append(outcomes, cmp.Or(refusalOf(person, call), "ok"))
				continue
			default:
				answer = person.Do("{" + call + "}")
			}
			outcomes = append(outcomes, cmp.Or(answer.Code(), map[string]string{"null": "null"}[answer.Payload().Raw], "ok"))
		}
		assert.Equal(t, forWholeCast(field.Name, row.outcomes), strings.Join(outcomes, " "), field.Name)
	}
}

// refusalOf relies on order: a refusal comes before the answer to a later ping.
func refusalOf(person *testkit.Client, subscription string) string {
	socket := person.Open(testkit.WebSocket)
	socket.Subscribe("s", subscription)
	socket.Say(`{"type":"ping"}`)
	return socket.Hear().Get("payload.0.extensions.code").Str
}

func thingsOf(site *testkit.Site) (fill func(string) string) {
	owner, admin, bystander, shop := site.User(1), site.Admin(), site.User(3), site.Shop()
	voucher := admin.Must(`createVoucher(input:{shopId:?, title:"V", price:1, faceValue:2})`, "voucher{id}", shop).Get("voucher.id").Str
	order := func() string { return owner.Must("buyVoucher(id:?)", "order{id}", voucher).Get("order.id").Str }
	branch := func() string { return admin.NewShop("Branch", admin.Get("shopTypes{id}").Get("0.id").Str, 30, 120) }
	hireStaff(site, shop)
	made := 0
	makers := map[string]func() string{
		"$owner":     func() string { return owner.ID },
		"$bystander": func() string { return bystander.ID },
		"$newcomer":  func() string { return site.User(9).ID },
		"$report": func() string {
			owner.Must("report(id:?, reason:SPAM)", "", shop)
			return admin.Get("reports{edges{node{id}}}").Get("edges.0.node.id").Str
		},
		"$passerby":  func() string { made++; return site.User(100 + made).ID },
		"$freePhone": func() string { made++; return testkit.Phone(100 + made) },
		"$unique":    func() string { made++; return "No. " + strconv.Itoa(made) },
		"$branch":    branch,
		"$review":    func() string { return owner.Review(shop, 4) },
		"$request": func() string {
			return owner.Must(`claimShop(id:?, note:"Mine")`, "shopRequest{id}", branch()).Get("shopRequest.id").Str
		},
		"$shop":    func() string { return shop },
		"$voucher": func() string { return voucher },
		"$order":   order,
		"$type":    func() string { return admin.Get("shop(id:?){type{id}}", shop).Get("type.id").Str },
		"$sale":    func() string { return admin.NewSale(shop, 5, -time.Minute, time.Hour) },
		"$blog":    func() string { return owner.Publish("Mine") },
		"$code":    func() string { return owner.Must(`sendLoginCode(phone:"13900000000")`, "devCode").Get("devCode").Str },
		"$comment": func() string {
			return owner.Must(`addComment(input:{blogId:?, content:"Mine"})`, "commentEdge{node{id}}", bystander.Publish("Theirs")).Get("commentEdge.node.id").Str
		},
		"$invitation": func() string {
			return admin.Must("inviteStaff(shopId:?, role:CASHIER)", "code", branch()).Get("code").Str
		},
		"$redeemed": func() string {
			return admin.Must("redeemOrder(id:?)", "order{id}", admin.Pay(order())).Get("order.id").Str
		},
		"$paid":       func() string { return admin.Pay(order()) },
		"$redeemCode": func() string { return owner.Get("order(id:?){redeemCode}", admin.Pay(order())).Get("redeemCode").Str },
	}
	return func(call string) string {
		for name, create := range makers {
			if before, after, named := strings.Cut(call, name); named {
				call = before + `"` + create() + `"` + after
			}
		}
		return call
	}
}
