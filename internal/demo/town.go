package demo

// The town is invented: a few streets by a canal.

type place struct {
	name, kind, area, address, hours string
	latitude, longitude              float64
	yuan                             int
	// tags are separated by commas.
	tags string
}

var places = []place{
	{"桥头面馆 Bridge Noodles", "美食 Food", "Old Bridge", "3 Towpath Lane", "06:30-14:00", 30.3201, 120.1412, 22, "breakfast,eel,片儿川"},
	{"三更小笼 Midnight Dumplings", "美食 Food", "Old Bridge", "18 Towpath Lane", "18:00-03:00", 30.3209, 120.1421, 35, "late night,crab roe"},
	{"红炉火锅 Red Stove Hotpot", "美食 Food", "Granary Square", "1 Granary Square", "11:00-23:00", 30.3244, 120.1467, 110, "Sichuan,spicy,groups"},
	{"渡口鱼庄 Ferry Fish House", "美食 Food", "South Wharf", "40 Wharf Road", "11:00-21:30", 30.3128, 120.1439, 140, "river fish,groups"},
	{"慢半拍 Half Beat Coffee", "咖啡与茶 Coffee and tea", "Granary Square", "7 Granary Square", "08:00-19:00", 30.3247, 120.1459, 32, "breakfast,wifi"},
	{"听雨茶舍 Rain Eaves Teahouse", "咖啡与茶 Coffee and tea", "Dye Works", "12 Indigo Alley", "10:00-22:00", 30.3182, 120.1363, 68, "Longjing,canal view"},
	{"麦浪 Wheatfield Bakery", "烘焙 Bakery", "Dye Works", "2 Indigo Alley", "07:00-18:00", 30.3178, 120.1371, 26, "breakfast,rye bread"},
	{"纸船书店 Paper Boat Books", "休闲 Leisure", "South Wharf", "9 Wharf Road", "10:00-21:00", 30.3135, 120.1430, 45, "canal view,cat"},
}

// follows lists whom each person follows.
var follows = map[int][]int{1: {2, 3, 4}, 2: {1, 3, 5}, 3: {2}, 4: {2, 5}, 5: {2, 4}}

type post struct {
	author, place, rating int
	title, content        string
	likers                []int
}

var posts = []post{
	{2, 0, 5, "The eel noodles are worth the 6:30 alarm", "The broth runs out by noon. Sit by the window and watch the barges.", []int{3, 4, 5, 0}},
	{3, 1, 4, "凌晨两点的小笼包 🥟", "皮薄汤多，醋是店里自己酿的。排队二十分钟，值得。", []int{2, 5}},
	{4, 5, 5, "Three hours, one pot of Longjing", "Nobody hurries you. When it rains, ask for the table under the eaves.", []int{5, 2, 3}},
	{5, 6, 4, "Osmanthus croissants, weekends only", "Out of the oven at nine and gone by ten. The rye is good all week.", []int{4}},
	{3, 2, 3, "Good broth, long wait", "Order the split pot. We queued for an hour on a Tuesday, so book ahead.", nil},
	{4, 4, 4, "A flat white and a free socket", "Quiet until lunch. The beans change every month.", []int{5}},
	{2, 3, 4, "Pick your own fish at the ferry", "Steamed with ginger is the way. Prices go by weight, so ask first.", []int{3, 0}},
	{5, 7, 5, "A bookshop with a cat and a canal view", "Second-hand maps upstairs. The cat is not for sale.", []int{4, 2}},
	{3, 0, 5, "片儿川，还是这家", "雪菜和笋片给得足，面条有嚼劲。", []int{2}},
	{5, 0, 5, "Came for bread, stayed for noodles", "The scallion oil noodles cost less than my coffee.", []int{2, 3}},
	{4, 7, 4, "Poetry night on Thursdays", "Twenty chairs, so come early. Tea is included.", nil},
	{2, 1, 4, "Crab roe season has begun 🦀", "Four to a basket. Bite, sip, then dip.", []int{3}},
}
