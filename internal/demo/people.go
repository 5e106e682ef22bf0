package demo

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

// AdminPhone is an admin while the server runs with --demo.
const AdminPhone = "+8613800000000"

// Person is one of the town's invented regulars.
type Person struct {
	Phone, Nickname string
	// Role says why one would sign in as this person. Only people with a role are offered.
	Role string

	bio string
}

// people are referred to by their index, which is also how their phones end.
var people = []Person{
	{AdminPhone, "town_office", "the admin", "Keeps the shop list and runs the sales."},
	{"+8613800000001", "just_arrived", "a newcomer", "New in town and hungry."},
	{"+8613800000002", "noodle_scout", "a blogger", "One bowl a day, in the name of research."},
	{"+8613800000003", "夜宵巡逻", "", "Open after midnight? I have been there."},
	{"+8613800000004", "slow_pour", "", "Tea before noon, coffee after."},
	{"+8613800000005", "crumb_trail", "", "Follows the smell of butter."},
	{"+8613800000006", "back_office", "a manager", "Plans the deals and counts the takings."},
	{"+8613800000007", "front_desk", "a cashier", "Read me your code."},
	{"+8613800000008", "quiet_broom", "a moderator", "Sweeps up after the spammers."},
	{"+8613800000009", "map_pin", "a cataloguer", "One shop, one page."},
	{"+8613800000010", "help_line", "support", "Lost your phone? Talk to me."},
	{"+8613800000011", "red_ink", "finance", "It has to add up."},
	{"+8613800000012", "辣度研究所", "", "微辣是最后的底线。"},
	{"+8613800000013", "second_helping", "", "Always orders one dish too many."},
	{"+8613800000014", "周末散步家", "", "沿着运河，一家一家吃过去。"},
	{"+8613800000015", "leaf_and_bean", "", "No meat, no fuss."},
	{"+8613800000016", "best_offer_88", "", "Ask me about watches."},
}

const spammer = 16

var (
	// employees work at the first shop.
	employees = map[staff.Role]int{staff.Manager: 6, staff.Cashier: 7}
	team      = map[account.Role]int{"MODERATOR": 8, "CATALOG": 9, "SUPPORT": 10, "FINANCE": 11}
	writers   = []int{2, 3, 4, 5, 12, 13, 14, 15}
	// follows lists whom each person follows.
	follows = map[int][]int{1: {2, 3, 4}, 2: {1, 3, 5, 12}, 3: {2, 12, 14}, 4: {2, 5, 15}, 5: {2, 4, 13}, 12: {2, 3}, 13: {2, 5}, 14: {2, 3, 4}, 15: {4}}
)

// Newcomer is the person whom the playground's tour signs in as.
func Newcomer() Person { return people[1] }

// Cast returns the people to sign in as, or none if the database does not hold the town. The town's people are its first
// accounts, in order. One that an earlier release built has fewer of them, and some may have left.
func Cast(ctx context.Context, db *store.DB) ([]Person, error) {
	const enough = 4
	first, err := db.Ent().User.Query().Where(entuser.IDLTE(int64(len(people)))).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("looking for the sample town's people: %w", err)
	}
	present := lo.Filter(people, func(p Person, i int) bool {
		return slices.ContainsFunc(first, func(user *ent.User) bool { return user.Phone == p.Phone && user.ID == int64(i+1) })
	})
	if len(present) < enough {
		return nil, nil
	}
	return slices.DeleteFunc(present, func(p Person) bool { return p.Role == "" }), nil
}
