package moderation_test

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tandian/tandian/internal/api"
	"github.com/tandian/tandian/internal/testkit"
)

// path says how one field that can lead to a person is kept from leading to a hidden one.
type path struct {
	// probe is an operation that shows the person, or their blog or comment, until they are hidden.
	probe string
	// exempt says why the field has no probe.
	exempt string
}

var (
	ownOnly   = path{exempt: "it is the viewer's own"}
	adminOnly = path{exempt: "it is for the site's team, who must see everyone"}
	profile   = path{exempt: "a profile stays, so that one can unblock"}
	business  = path{exempt: "orders and staff lists name their people for good"}
)

// paths has a row for every field that gives users, blogs or comments, alone or in a connection.
var paths = map[string]path{
	"Query.node":           {probe: `{a:node(id:$blog){id} b:node(id:$comment){id} c:node(id:$commentOnBlog){...on Comment{blog{id}}}}`},
	"Query.blog":           {probe: `{blog(id:$blog){id}}`},
	"Query.hotBlogs":       {probe: `{hotBlogs NODES}`},
	"Query.latestBlogs":    {probe: `{latestBlogs NODES}`},
	"Query.trendingBlogs":  {probe: `{a:trendingBlogs NODES b:trendingBlogs(near:{latitude:30, longitude:120}, radiusMeters:50000) NODES}`},
	"Query.searchBlogs":    {probe: `{a:searchBlogs(query:"hungry") NODES b:searchBlogs(query:"visit", shopId:$shop) NODES}`},
	"Query.searchUsers":    {probe: `{searchUsers(query:"user") NODES}`},
	"Query.suggestedUsers": {exempt: "it leaves out whom the viewer follows, so package discover has its test"},
	"Query.feed":           {probe: `{feed NODES}`},
	"Query.user":           profile,
	"Query.userByPhone":    adminOnly,

	"User.blogs":         {probe: `{user(id:$person){blogs NODES}}`},
	"User.likedBlogs":    {probe: `{user(id:$bystander){likedBlogs NODES}}`},
	"User.followers":     {probe: `{user(id:$bystander){followers NODES}}`},
	"User.following":     {probe: `{user(id:$bystander){following NODES}}`},
	"User.commonFollows": {probe: `{user(id:$bystander){commonFollows NODES}}`},
	"Shop.blogs":         {probe: `{shop(id:$shop){a:blogs NODES b:blogs(orderBy:MOST_LIKED) NODES}}`},
	"Shop.reviews":       {probe: `{shop(id:$shop){a:reviews NODES b:reviews(filter:{rating:2, withImages:true}) NODES}}`},
	"PhotoEdge.blog":     {probe: `{shop(id:$shop){photos{edges{blog{id}}}}}`},
	"Shop.coverImage":    {probe: `{shop(id:$shop){coverImage{url}}}`},
	"Shop.myReview":      ownOnly,
	"Blog.author":        {probe: `{latestBlogs{edges{node{author{id}}}}}`},
	"Blog.likers":        {probe: `{blog(id:$ownBlog){likers NODES}}`},
	"Blog.topLikers":     {probe: `{blog(id:$ownBlog){topLikers{id}}}`},
	"Blog.comments":      {probe: `{blog(id:$ownBlog){comments NODES}}`},
	"Comment.author":     {probe: `{blog(id:$ownBlog){comments{edges{node{author{id}}}}}}`},
	"Comment.replyTo":    {probe: `{blog(id:$ownBlog){comments{edges{node{replyTo{id}}}}}}`},
	"Comment.blog":       {probe: `{node(id:$commentOnBlog){...on Comment{blog{id}}}}`},

	"Viewer.comments":      {probe: `{viewer{comments{edges{node{blog{id} replyTo{id}}}}}}`},
	"Viewer.user":          ownOnly,
	"Viewer.blockedUsers":  profile,
	"Notification.actors":  {probe: `{viewer{notifications{edges{node{actors{id}}}}}}`},
	"Notification.blog":    {probe: `{viewer{notifications{edges{node{blog{id}}}}}}`},
	"Notification.comment": {probe: `{viewer{notifications{edges{node{comment{id}}}}}}`},

	"FeedEvent.blog":                    {probe: `subscription feedUpdated(since:$feedStart){blog{id}}`},
	"Subscription.notificationReceived": {probe: `subscription notificationReceived(since:$firstNotification){node{actors{id} blog{id} comment{id}}}`},

	"LikeBlogPayload.blog":          {probe: `mutation{likeBlog(id:$blog){blog{id}}}`},
	"UnlikeBlogPayload.blog":        {probe: `mutation{unlikeBlog(id:$blog){blog{id}}}`},
	"ToggleBlogLikePayload.blog":    {probe: `mutation{toggleBlogLike(id:$blog){blog{id}}}`},
	"AddCommentPayload.commentEdge": {probe: `mutation{addComment(input:{blogId:$blog, content:"Hi"}, idempotencyKey:"k"){commentEdge{node{blog{id}}}}}`},
	"FollowUsersPayload.users":      {probe: `mutation{followUsers(ids:[$person]){users{id}}}`},
	"UnfollowUsersPayload.users":    profile,
	"BlockUserPayload.user":         profile,
	"UnblockUserPayload.user":       profile,
	"PublishBlogPayload.blog":       ownOnly,
	"UpdateBlogPayload.blog":        ownOnly,

	"SuspendUserPayload.user":  adminOnly,
	"Report.subject":           adminOnly,
	"Report.author":            adminOnly,
	"Report.resolvedBy":        adminOnly,
	"AdminAct.admin":           adminOnly,
	"AdminAct.person":          adminOnly,
	"TeamMember.user":          adminOnly,
	"SetUserPhonePayload.user": adminOnly,
	"ShopRequest.author":       adminOnly,
	"ReplyAsShopPayload.blog":  {exempt: "a shop answers all that a guest sees"},
	"Order.buyer":              business,
	"LedgerEntry.by":           business,
	"OrderStep.by":             business,
	"StaffMember.user":         business,
}

// leadsToPeople looks through connections and edges to what they hold.
func leadsToPeople(schema *ast.Schema, field *ast.FieldDefinition) bool {
	target := schema.Types[field.Type.Name()]
	if inner := cmp.Or(target.Fields.ForName("edges"), target.Fields.ForName("node")); inner != nil {
		return leadsToPeople(schema, inner)
	}
	return slices.Contains([]string{"User", "Blog", "Comment", "Node"}, target.Name)
}

func TestEveryPathToAPersonHasARow(t *testing.T) {
	t.Parallel()
	schema := api.Schema()
	// A subscription that gives notifications has a row of its own, as it filters apart from the list.
	// So has a cover, which may be a person's photo.
	found := []string{"Subscription.notificationReceived", "Shop.coverImage"}
	for name, definition := range schema.Types {
		for _, field := range definition.Fields {
			if field.Name != "edges" && (field.Name != "node" || name == "Query") && leadsToPeople(schema, field) {
				found = append(found, name+"."+field.Name)
			}
		}
	}
	assert.ElementsMatch(t, lo.Keys(paths), found)
}

// scene is a viewer, and a person who has had every kind of dealing with them.
type scene struct {
	site                      *testkit.Site
	viewer, person, bystander *testkit.Client
	values                    *strings.Replacer
	// traces are the IDs of the person and of what they wrote.
	traces []string
}

func newScene(t *testing.T) scene {
	site := testkit.Start(t)
	viewer, person, bystander, shop := site.User(1), site.User(2), site.User(3), site.Shop()
	viewer.Follow(person, bystander)
	bystander.Follow(person)
	feedStart, ownBlog := viewer.Get("feed{headCursor}").Get("headCursor").Str, viewer.Publish("Mine")
	bystander.Comment(ownBlog, "First")
	site.AwaitEvents()
	firstNotification := viewer.Get("viewer{notifications{edges{cursor}}}").Get("notifications.edges.0.cursor").Str

	person.Follow(viewer, bystander)
	photo := person.UploadPixel()
	blog := person.Review(shop, 2, photo)
	bystander.Like(blog)
	person.Like(ownBlog)
	comment, commentOnBlog := person.Comment(ownBlog, "Theirs"), viewer.Comment(blog, "Mine")
	const reply = `addComment(input:{blogId:?, replyToId:?, content:"A reply"})`
	viewer.Must(reply, "", ownBlog, comment)
	bystander.Must(reply, "", blog, commentOnBlog)
	site.AwaitEvents()

	values := []string{"NODES", "{edges{node{id}}}"}
	for _, pair := range [][2]string{
		{"$blog", blog}, {"$ownBlog", ownBlog}, {"$commentOnBlog", commentOnBlog}, {"$comment", comment}, {"$shop", shop},
		{"$person", person.ID}, {"$bystander", bystander.ID}, {"$feedStart", feedStart}, {"$firstNotification", firstNotification},
	} {
		values = append(values, pair[0], strconv.Quote(pair[1]))
	}
	return scene{site, viewer, person, bystander, strings.NewReplacer(values...), []string{person.ID, blog, comment, photo}}
}

// shows reports whether a probe gives any trace of the person.
func (s scene) shows(t *testing.T, probe string) bool {
	var seen string
	if field, isStream := strings.CutPrefix(s.values.Replace(probe), "subscription "); isStream {
		stream := s.viewer.Subscribe(testkit.WebSocket, field)
		defer stream.Close()
		// Each stream ends with something that it must deliver: the bystander's blog, or their comment on the viewer's.
		last := s.bystander.Publish("Last")
		if strings.HasPrefix(field, "notification") {
			last = s.bystander.Comment(s.viewer.Publish("Last"), "Last")
		}
		for !strings.Contains(seen, last) {
			seen += stream.Next().Raw
		}
	} else {
		answer := s.viewer.Do(field)
		require.False(t, answer.Get("errors").Exists(), "%s: %s", probe, answer.Body)
		seen = answer.Body
	}
	return slices.ContainsFunc(s.traces, func(id string) bool { return strings.Contains(seen, id) })
}

func TestNoPathLeadsToAHiddenPerson(t *testing.T) {
	t.Parallel()
	for how, hide := range map[string]func(scene){
		"blocked":  func(s scene) { s.viewer.Must("blockUser(id:?)", "", s.person.ID) },
		"blocking": func(s scene) { s.person.Must("blockUser(id:?)", "", s.viewer.ID) },
		"suspended": func(s scene) {
			s.site.Admin().Must("suspendUser(id:?, until:?)", "", s.person.ID, time.Now().Add(time.Hour))
		},
		"deleted": func(s scene) { s.person.Leave() },
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			probed := slices.Sorted(maps.Keys(lo.PickBy(paths, func(_ string, p path) bool { return p.exempt == "" })))
			for _, name := range probed {
				require.True(t, s.shows(t, paths[name].probe), "the probe of %s finds nothing to hide", name)
			}
			hide(s)
			for _, name := range probed {
				assert.False(t, s.shows(t, paths[name].probe), name)
			}
		})
	}
}
