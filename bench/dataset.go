package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

const pageSize = 10

// dataset is the same for every server, and is what answers are checked
// against. Rows count from 0 here and from 1 in the stores. Later blogs are newer.
type dataset struct {
	// varied gives the blogs a year of dates and words of their own, and the shops tags, areas and prices.
	varied       bool
	users, shops int
	// authors and likeCounts are by blog; the rest are by user, and rise.
	authors, likeCounts []int
	follows, likes      [][]int
	written, blocks     [][]int

	hot   []int
	feeds [][]int
	// viral is a blog that nobody likes at the start.
	viral int
}

func generate(scale float64) *dataset {
	random, users := rand.New(rand.NewPCG(1, 2)), int(10_000*scale)
	d := &dataset{users: users, shops: users, written: make([][]int, users)}
	for range 10 {
		for _, author := range random.Perm(users) {
			d.written[author] = append(d.written[author], len(d.authors))
			d.authors = append(d.authors, author)
		}
	}
	blogs := len(d.authors)
	d.likeCounts, d.viral = make([]int, blogs), blogs/2
	popularity := random.Perm(blogs)
	for user := range users {
		d.follows = append(d.follows, slices.DeleteFunc(heavyTail(random, 7, users), func(other int) bool { return other == user }))
		var likes []int
		for _, rank := range heavyTail(random, 10, blogs) {
			if blog := popularity[rank]; blog != d.viral {
				likes = append(likes, blog)
				d.likeCounts[blog]++
			}
		}
		slices.Sort(likes)
		d.likes, d.feeds = append(d.likes, likes), append(d.feeds, slices.Clone(d.feedOf(user)[:pageSize]))
	}
	slices.SortFunc(popularity, func(a, b int) int { return cmp.Or(d.likeCounts[b]-d.likeCounts[a], b-a) })
	d.hot = popularity[:pageSize]
	d.addBlocks(random)
	return d
}

// addBlocks has a tenth of the users block a few others. hmdp has no blocks and must give the same
// pages, so no block comes between a reader and an author whom the benchmark shows them.
func (d *dataset) addBlocks(random *rand.Rand) {
	shownToAll := []int{d.admin(), d.authors[d.viral]}
	for _, blog := range d.hot {
		shownToAll = append(shownToAll, d.authors[blog])
	}
	sees := func(reader, author int) bool {
		return reader == author || slices.Contains(shownToAll, author) || slices.Contains(d.follows[reader], author)
	}
	d.blocks = make([][]int, d.users)
	for user := 0; user < d.users; user += 10 {
		d.blocks[user] = slices.DeleteFunc(heavyTail(random, 3, d.users), func(other int) bool {
			return sees(user, other) || sees(other, user)
		})
	}
}

func (d *dataset) admin() int { return d.users - 1 }

// heavyTail picks distinct numbers below limit. How many is Pareto-distributed,
// about three times least on average, and which ones follows Zipf's law.
func heavyTail(random *rand.Rand, least, limit int) (picks []int) {
	count := min(int(float64(least)/math.Pow(1-random.Float64(), 1/1.5)), 2000, limit/4)
	zipf, seen := rand.NewZipf(random, 1.05, 10, uint64(limit-1)), map[int]bool{}
	for len(picks) < count {
		if pick := int(zipf.Uint64()); !seen[pick] {
			seen[pick], picks = true, append(picks, pick)
		}
	}
	slices.Sort(picks)
	return picks
}

// feedOf is a user's whole feed, newest first.
func (d *dataset) feedOf(user int) (blogs []int) {
	for _, author := range d.follows[user] {
		blogs = append(blogs, d.written[author]...)
	}
	slices.Sort(blogs)
	slices.Reverse(blogs)
	return blogs
}

func (d *dataset) isLiked(user, blog int) bool {
	_, found := slices.BinarySearch(d.likes[user], blog)
	return found
}

func total(lists [][]int) (count int) {
	for _, list := range lists {
		count += len(list)
	}
	return count
}

var (
	brands = strings.Fields("老王 小李 阿婆 西湖 东北 川味 湘江 海风 金牌 山城 江南 北京 Lucky Golden Corner Sunny Happy Royal Little Urban")
	dishes = strings.Fields("面馆 火锅 烧烤 饺子 茶楼 咖啡 小笼 海鲜 甜品 米粉 Café Noodles Grill Bakery Bistro Pizza")

	blogText = strings.Repeat("汤头很鲜，面条筋道，排队二十分钟也值得。", 5)
)

func phone(user int) string    { return fmt.Sprintf("139%08d", user) }
func nickname(user int) string { return fmt.Sprint("diner_", user) }
func title(blog int) string    { return fmt.Sprint("Worth the queue, part ", blog) }
func address(shop int) string  { return fmt.Sprint(shop, " Lake Road") }
func dish(shop int) string     { return dishes[shop%len(dishes)] }
func shopName(shop int) string {
	return fmt.Sprintf("%s%s %d", brands[shop/len(dishes)%len(brands)], dish(shop), shop)
}
func photo(kind string, row int) string {
	return fmt.Sprintf("https://photos.example/%s/%d.jpg", kind, row)
}
func photos(kind string, row int) []string {
	return []string{photo(kind, 2*row), photo(kind, 2*row+1)}
}

// place scatters shops over a city, most thickly at its centre.
func place(shop int) (latitude, longitude float64) {
	random := rand.New(rand.NewPCG(uint64(shop), 3))
	return 30.25 + random.NormFloat64()*0.08, 120.16 + random.NormFloat64()*0.08
}
