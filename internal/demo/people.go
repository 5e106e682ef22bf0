package demo

import (
	"context"
	"fmt"
	"slices"

	entshop "github.com/tandian/tandian/ent/shop"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/slice"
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
}

// employees work at every shop, so that the tour's till is open whichever shop is rated best.
var employees = map[staff.Role]int{staff.Manager: 6, staff.Cashier: 7}

// Newcomer is the person whom the playground's tour signs in as.
func Newcomer() Person { return people[1] }

// Cast returns the people to sign in as, or none if the database does not hold the town.
// A town that an earlier release built may lack some of them.
func Cast(ctx context.Context, db *store.DB) ([]Person, error) {
	built, err := db.Ent().Shop.Query().Where(entshop.Name(places[0].name)).Exist(ctx)
	if err != nil {
		return nil, fmt.Errorf("looking for the sample town: %w", err)
	}
	if !built {
		return nil, nil
	}
	phones := slice.Map(people, func(p Person) string { return p.Phone })
	present, err := db.Ent().User.Query().Where(entuser.PhoneIn(phones...)).Select(entuser.FieldPhone).Strings(ctx)
	if err != nil {
		return nil, fmt.Errorf("looking for the sample town's people: %w", err)
	}
	return slices.DeleteFunc(slices.Clone(people), func(p Person) bool {
		return p.Role == "" || !slices.Contains(present, p.Phone)
	}), nil
}
