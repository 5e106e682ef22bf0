package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"mime/multipart"
	"sort"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/ident"
)

// largestPage is the one that docs/limits.md promises.
const largestPage = "{" + hundredBlogs + "}"

const hundredBlogs = "hotBlogs(first:100){edges{node{" + blogFields + " topLikers{id} comments(first:10){edges{node{content}}}}}}"

// stretchy is a query that costs more as n grows. <N> in its name and its field stands for n.
type stretchy struct {
	name, field string
	// aliased repeats the field n times instead, each with its own number.
	aliased, signedIn, unread bool
}

func costlyQueries(longBlog string) []stretchy {
	const shops = "{edges{node{" + shopFields + "}}}"
	comments := func(first, node string) string { return "comments(first:" + first + "){edges{node{" + node + "}}}" }
	blog := func(selection string) string { return fmt.Sprintf("blog(id:%q){%s}", longBlog, selection) }
	longest := blog(comments("100", "content blog{"+comments("<N>", "content")+"}"))
	return []stretchy{
		{name: "A long blog, named 100 × <N> times", field: blog(comments("100", "blog{"+comments("<N>", "blog{id}")+"}"))},
		{name: "100 × <N> long comments, zipped", field: longest, signedIn: true},
		{name: "100 × <N> long comments, never read", field: longest, unread: true},
		{name: "The lists of 100 authors' first <N> followers", signedIn: true,
			field: "hotBlogs(first:100){edges{node{author{followers(first:<N>){edges{node{isMutual likedBlogs(first:1){totalCount}}}}}}}}"},
		{name: "<N> searches for a price that no shop has", aliased: true, field: "shops(filter:{maxAveragePrice:<N>})" + shops},
		{name: "<N> searches of 50 km from outside town", aliased: true,
			field: "shops(filter:{near:{latitude:30.65, longitude:120.1<N>}, radiusMeters:50000})" + shops},
		{name: "<N> searches of the whole town for a common letter, by rating", aliased: true, signedIn: true,
			field: `shops(orderBy:RATING, filter:{text:"e", near:{latitude:30.25, longitude:120.1<N>}, radiusMeters:50000})` + shops},
		{name: "<N> searches for many short and misspelt words", aliased: true,
			field: `shops(filter:{query:"e o a r l noodels bakrey goldne <N>"})` + shops},
	}
}

func withN(text string, n int) string { return strings.ReplaceAll(text, "<N>", fmt.Sprint(n)) }

func (s stretchy) at(n int) post {
	if !s.aliased {
		return document("{%s}", withN(s.field, n))
	}
	var fields strings.Builder
	for i := range n {
		fmt.Fprintf(&fields, "a%d:%s ", i, withN(s.field, i+1))
	}
	return document("{%s}", fields.String())
}

// deviseNuisances stretches each query to the largest that the server answers, so that the run keeps up with
// changes to the limits. It asks as the admin, who has no allowance to spend.
func deviseNuisances(ctx context.Context, t *tandian, scale float64) ([]*nuisance, error) {
	admin := visitor{url: t.process.URL, address: "198.51.100.1", authorization: bearer(t.data.admin())}
	longBlog, err := writeLongBlog(ctx, admin, t.stores.IDs.Encode(ident.Shop, 1))
	if err != nil {
		return nil, err
	}
	var nuisances []*nuisance
	for _, query := range costlyQueries(longBlog) {
		var refusal string
		largest := sort.Search(100, func(i int) bool {
			_, refusal = admin.ask(ctx, query.at(i+1))
			return refusal != answered
		})
		if largest == 0 {
			return nil, fmt.Errorf("%s: %s", withN(query.name, 1), refusal)
		}
		n := &nuisance{name: withN(query.name, largest), post: query.at(largest), signedIn: query.signedIn, unread: query.unread}
		if !query.unread {
			n.post.encoding = "gzip"
		}
		nuisances = append(nuisances, n)
	}

	// One picture takes the most memory to decode, and the other the most bytes to hold.
	shrink := math.Sqrt(min(scale, 1))
	square := func(side float64) image.Rectangle { return image.Rect(0, 0, int(side*shrink), int(side*shrink)) }
	deep, grainy := image.NewNRGBA64(square(5000)), image.NewNRGBA(square(1550))
	_, _ = rand.NewChaCha8([32]byte{}).Read(grainy.Pix) // It never fails.
	for _, picture := range []image.Image{deep, grainy} {
		p, err := upload(picture, 1, "")
		if err != nil {
			return nil, err
		}
		megapixels := float64(picture.Bounds().Dx()*picture.Bounds().Dy()) / 1e6
		name := fmt.Sprintf("A PNG of %.1f megapixels in %.1f MB", megapixels, float64(len(p.body))/(1<<20))
		nuisances = append(nuisances, &nuisance{name: name, post: p, signedIn: true})
	}
	nine, err := upload(deep, 9, fmt.Sprintf("likeBlog(id:%q){blog{author{blogs(first:100){edges{node{%s}}}}}}", longBlog, blogFields))
	return append(nuisances,
		&nuisance{name: "Nine large PNGs and a payload of 100 blogs", post: nine, signedIn: true},
		&nuisance{name: "The badge, 100 at a time", post: document("{viewer{unreadNotificationCount}}"), signedIn: true, extra: 9},
		&nuisance{name: "The deals page", post: document("{vouchers(filter:{near:{latitude:30.25, longitude:120.1}, radiusMeters:50000}){edges{cursor}}}")},
	), err
}

// writeLongBlog returns the ID of a blog and 100 comments, all as long as they may be.
func writeLongBlog(ctx context.Context, author visitor, shop string) (string, error) {
	random := rand.New(rand.NewPCG(5, 6))
	chinese := func(length int) string {
		text := make([]rune, length)
		for i := range text {
			text[i] = '一' + random.Int32N(3000)
		}
		return string(text)
	}
	published, outcome := author.ask(ctx, document(
		`mutation{publishBlog(input:{title:"Long", content:%q, shopId:%q}){blog{id} userErrors{code}}}`, chinese(10_000), shop))
	id := published.Get("blog.id").Str
	for i := 0; i < 100 && outcome == answered; i++ {
		_, outcome = author.ask(ctx, document(`mutation{addComment(input:{blogId:%q, content:%q}){userErrors{code}}}`, id, chinese(1000)))
	}
	if outcome != answered {
		return "", fmt.Errorf("writing a long blog: %s", outcome)
	}
	return id, nil
}

// upload sends a picture to several mutations, which further ones may follow.
func upload(picture image.Image, times int, further string) (post, error) {
	uploads := lo.Times(times, func(i int) string { return fmt.Sprintf("a%d:uploadImage(file:$file){userErrors{code}}", i) })
	query := "mutation($file:Upload!){" + strings.Join(uploads, " ") + further + "}"
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	err := errors.Join(
		form.WriteField("operations", fmt.Sprintf(`{"query":%q,"variables":{"file":null}}`, query)),
		form.WriteField("map", `{"0":["variables.file"]}`))
	if err != nil {
		return post{}, err
	}
	file, err := form.CreateFormFile("0", "photo.png")
	if err != nil {
		return post{}, err
	}
	err = errors.Join((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, picture), form.Close())
	return post{body: body.Bytes(), contentType: form.FormDataContentType()}, err
}
