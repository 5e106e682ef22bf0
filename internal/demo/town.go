package demo

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/shop"
)

// The town is invented: a few quarters by a canal.

type quarter struct {
	name, street        string
	latitude, longitude float64
}

var quarters = []quarter{
	{"Old Bridge", "Towpath Lane", 30.3205, 120.1415},
	{"Granary Square", "Granary Street", 30.3262, 120.1490},
	{"South Wharf", "Wharf Road", 30.3112, 120.1445},
	{"Dye Works", "Indigo Alley", 30.3180, 120.1330},
	{"Lantern Hill", "Kiln Steps", 30.3295, 120.1372},
}

// trade is a kind of shop, and what people say of such shops.
type trade struct {
	kind, hours string
	yuan        int
	draw        func(*canvas)
	// Each shop is a name and its tags, with commas between.
	shops []string
	// Each remark is a title and a text, with a bar between. The last two find fault.
	remarks []string
}

var trades = []trade{
	{"面食 Noodles", "Mo-Su 06:30-21:00", 24, drawNoodles, []string{
		"桥头面馆 Bridge Noodles,breakfast,eel", "一根面 One Long Strand,hand-pulled", "慢火汤铺 Slow Broth,beef,late night", "雪菜巷 Pickle Alley,breakfast",
		"竹升小馆 Bamboo Pole,wonton", "葱油记 Scallion Story,vegetarian", "凉面摊 Cool Sesame,spicy", "大碗宽 Big Bowl,hand-pulled,spicy",
	}, []string{
		"Worth the 6:30 alarm|The broth runs out by noon. Sit by the window and watch the barges go past.",
		"片儿川，还是这家|雪菜和笋片给得足，面条有嚼劲。加一个荷包蛋，刚刚好。",
		"Cheaper than my coffee|Scallion oil, a splash of vinegar and nothing else. I was in and out in ten minutes.",
		"汤头熬足了时间|喝完不口渴，老板说每天四点就开火。",
		"Good soup, soft noodles|Ask for them firm. Mine had sat in the bowl while the queue moved.",
		"中午别来|味道还行，但是拼桌太挤，等了二十分钟。",
	}},
	{"点心 Dumplings", "11:00-14:00,17:00-02:00", 38, drawDumplings, []string{
		"三更小笼 Midnight Dumplings,late night,crab roe", "十八褶 Eighteen Pleats,groups", "蒸汽屋 Steam Room,breakfast", "月牙饺 Half Moon,vegetarian",
		"脆底生煎 Crisp Bottom,breakfast", "小满茶点 Little Plenty,groups", "虾饺阿姨 Prawn Parlour,Cantonese",
	}, []string{
		"凌晨一点的小笼包 🥟|皮薄汤多，醋是店里自己酿的。排队二十分钟，值得。",
		"Crab roe season has begun|Six to a basket. Bite, sip, then dip. Order two baskets and save yourself the wait.",
		"Folded while you watch|Three people at one table, and not a word between them. The skins are almost clear.",
		"带爸妈来的|蒸笼一上桌就没人说话了，下次还来。",
		"Two of six had burst|The filling is fine, but I came for the soup inside.",
		"涨价了|个头比去年小，味道倒是没变。",
	}},
	{"火锅 Hotpot", "Mo-Su 11:00-23:00", 110, drawHotpot, []string{
		"红炉火锅 Red Stove Hotpot,Sichuan,spicy,groups", "鸳鸯楼 Two Ducks,groups", "菌子锅 Forest Pot,vegetarian", "铜锅涮肉 Copper Chimney,lamb",
		"九宫格 Nine Squares,Sichuan,spicy", "一人锅 Pot for One,late night", "椰子鸡 Coconut Hen,groups",
	}, []string{
		"Order the split pot|Fire on one side and mushrooms on the other, so everyone stays friends.",
		"毛肚七上八下|锅底越煮越香，蘸料台很干净。四个人吃了三个小时。",
		"A rainy night, well spent|They hand you an apron and a hair tie. You will need both.",
		"微辣已经很辣了|酥肉是现炸的，冰粉免费续。",
		"Good broth, long wait|We queued for an hour on a Tuesday, so book ahead.",
		"服务跟不上|菜新鲜，但是加汤叫了三次。",
	}},
	{"家常菜 Home cooking", "11:00-14:00,17:00-21:30", 85, drawFish, []string{
		"渡口鱼庄 Ferry Fish House,river fish,groups", "外婆灶 Clay Hearth,groups", "四时小厨 Four Seasons Kitchen,vegetarian", "船娘菜 The Houseboat,river fish",
		"柴火饭 Firewood Rice,spicy", "青石板 Flagstone,garden", "半亩园 Half Acre,garden,vegetarian", "老码头 Last Mooring,late night",
	}, []string{
		"Pick your own fish|Steamed with ginger is the way. Prices go by weight, so ask first.",
		"像在家里吃饭|没有菜单，当天有什么做什么。米饭是柴火烧的，有锅巴。",
		"Bring six people|The round table in the yard seats eight, and every plate came back clean.",
		"春天就该吃笋|油焖笋和清蒸白鱼，两个人一百出头。",
		"Heavy on the salt|Fresh fish, kind people, and two pots of tea afterwards.",
		"上菜有点慢|周末人多，凉菜吃完了热菜还没来。",
	}},
	{"咖啡与茶 Coffee and tea", "Mo-Su 08:00-19:00", 34, drawCup, []string{
		"慢半拍 Half Beat Coffee,breakfast,wifi", "听雨茶舍 Rain Eaves Teahouse,Longjing,canal view", "豆与钟 Bean and Bell,wifi", "窗边 Window Seat,quiet",
		"第七杯 Seventh Cup,Longjing,quiet", "小烘焙机 Little Roaster,wifi", "桂花落 Osmanthus Fall,garden", "邮局咖啡 Sorting Office,breakfast",
		"山泉茶寮 Spring Water Hut,garden",
	}, []string{
		"Three hours, one pot|Nobody hurries you. When it rains, ask for the table under the eaves.",
		"A flat white and a free socket|Quiet until lunch. The beans change every month.",
		"适合发呆的下午|阳光四点钟照到靠窗那一排，桂花拿铁不太甜。",
		"老板记得我的口味|来了三次就不用开口点单了。",
		"Lovely, if you get a seat|Nine stools and nine laptops. I drank mine on the step.",
		"音乐太响|咖啡不错，可惜聊不了天。",
	}},
	{"烘焙 Bakery", "Tu-Su 07:00-18:00", 28, drawBread, []string{
		"麦浪 Wheatfield Bakery,breakfast,rye bread", "早安炉 Morning Oven,breakfast", "黄油猫 Butter Cat,cakes", "酵母先生 Mister Yeast,rye bread",
		"一层酥 Thousand Layers,cakes", "街角贝果 Corner Bagel,wifi", "糖霜屋 Icing House,cakes",
	}, []string{
		"Out of the oven at nine|And gone by ten. The rye is good all week, and better toasted.",
		"路过就走不动了|黄油味飘了半条街，可颂一咬掉一身渣。",
		"A loaf for the whole week|Dark crust, open crumb. They slice it if you ask.",
		"生日蛋糕订的这家|奶油很轻，不爱甜食的人也吃了两块。",
		"Sold out again|Third try, and only the plain rolls were left. They were good rolls.",
		"有点贵|好吃是好吃，两个面包五十块。",
	}},
	{"酒吧 Bars", "Mo-Su 18:00-02:00", 95, drawGlass, []string{
		"灯塔 The Lighthouse,cocktails,late night", "黄酒研究所 Rice Wine Lab,quiet", "七号仓 Warehouse Seven,live music", "晚潮 Evening Tide,cocktails",
		"两只桶 Two Barrels,beer,groups", "屋顶 The Rooftop,beer", "黑胶 B Side,live music,late night",
	}, []string{
		"Tell them a mood, not a drink|I said tired, and got something with plum and smoke. It worked.",
		"周四有现场演出|场地不大，站在哪里都听得清楚。",
		"Twelve taps, all local|Start with the tasting board. The peanuts are free and dangerous.",
		"温一壶黄酒|配茴香豆和醉枣，冬天最舒服。",
		"Too dark to read the menu|Which may be why the bill surprised me.",
		"周末太吵|酒可以，就是得喊着说话。",
	}},
	{"休闲 Leisure", "Mo-Su 10:00-21:00", 45, drawBooks, []string{
		"纸船书店 Paper Boat Books,canal view,cat", "落子 First Move,board games,groups", "泥巴工坊 Mud Studio,pottery", "旧地图 Old Maps,quiet",
		"小剧场 Forty Seats,live music", "蓝印花 Blue Cloth Studio,quiet", "连环画馆 Picture Book House,cat",
	}, []string{
		"I meant to stay ten minutes|There is a cat asleep on the second-hand shelf. The cat is not for sale.",
		"雨天的好去处|带孩子待了一下午，店员很有耐心。",
		"Thursday evenings are the best|Twenty chairs, so come early. Tea is included.",
		"楼上别有洞天|木楼梯吱呀响，上去能看见整条街。",
		"Charming, and cold|Keep your coat on in winter.",
		"不太好找|门脸很小，导航带我绕了两圈。",
	}},
}

// place is a shop of the town.
type place struct {
	*trade
	id int64
}

// describe returns the n-th shop of all. Every tenth has no hours, as in any real list.
func (t *trade) describe(entry string, n int, random *rand.Rand) shop.Change {
	name, tags, _ := strings.Cut(entry, ",")
	at := quarters[n%len(quarters)]
	const spread = 0.0018
	change := shop.Change{
		Name: input.To(name), Tags: input.To(strings.Split(tags, ",")),
		Area: input.To(at.name), Address: input.To(fmt.Sprint(3+n, " ", at.street)),
		Location:     input.To(geo.Location{Latitude: at.latitude + random.NormFloat64()*spread, Longitude: at.longitude + random.NormFloat64()*spread}),
		AveragePrice: input.To(100 * (t.yuan*3/4 + random.IntN(t.yuan/2))),
	}
	if n%10 != 9 {
		change.OpenHours = input.To(t.hours)
	}
	return change
}
