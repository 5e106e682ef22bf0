package app_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"entgo.io/ent/entc"
	"entgo.io/ent/entc/gen"
	"entgo.io/ent/schema/field"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/testkit"
)

var loadSchema = sync.OnceValues(func() (*gen.Graph, error) {
	return entc.LoadGraph("../../ent/schema", &gen.Config{IDType: &field.TypeInfo{Type: field.TypeInt64}})
})

// A column of IDs that is in neither list is taken for a user's.
var (
	ofShops   = strings.Fields(`shop_id other_id merged_into_id`)
	ofTheRest = strings.Fields(`type_id blog_id comment_id reply_to_id voucher_id order_id notification_id report_id request_id act_id
		subject_id result_id row_id`)
)

func TestEveryColumnOfPeopleShopsOrImagesHasAHook(t *testing.T) {
	t.Parallel()
	schema, err := loadSchema()
	require.NoError(t, err)
	site := testkit.Start(t, testkit.OneInstance)

	people, shops := []string{"users.id", "notification_clocks.id"}, []string{"reports.subject_id"}
	for _, table := range schema.Nodes {
		for _, field := range table.Fields {
			name := table.Table() + "." + field.StorageKey()
			if slices.Contains(ofShops, field.Name) {
				shops = append(shops, name)
			} else if strings.HasSuffix(field.Name, "_id") && !slices.Contains(ofTheRest, field.Name) {
				people = append(people, name)
			}
			if strings.Contains(field.Name, "_url") {
				assert.True(t, testkit.FeaturesOf(site).Media.Declares(name), "%s needs media.Declare", name)
			}
		}
	}
	var hooked []string
	for _, column := range testkit.PersonColumnsOf(site) {
		hooked = append(hooked, column.Name)
		assert.True(t, column.Close != nil || column.Erase != nil || column.Kept != "", "%s is not erased", column.Name)
		assert.True(t, column.Export.File != "" || column.Withheld != "", "%s is not exported", column.Name)
	}
	assert.ElementsMatch(t, people, hooked)
	assert.ElementsMatch(t, shops, lo.Map(testkit.ShopColumnsOf(site), func(column feature.ShopColumn, _ int) string {
		assert.True(t, column.Move != nil || column.MovedBy != "", "%s is not merged", column.Name)
		return column.Name
	}))
}

// owners gives each table's feature. The platform's tables are open to all.
var owners = map[string]string{
	"platform":     "sites events outbox_entries idempotency_keys",
	"media":        "stored_images image_holds image_uses",
	"account":      "users sessions former_phones",
	"acts":         "admin_acts",
	"export":       "data_exports",
	"request":      "shop_requests",
	"duplicate":    "shop_pairs pair_scans",
	"review":       "shop_replies",
	"visibility":   "blocks",
	"staff":        "staff_members staff_invitations",
	"shop":         "shops shop_types former_type_names shop_clocks shop_sources saved_shops",
	"rating":       "votes",
	"blog":         "blogs comments feed_clocks",
	"follow":       "follows",
	"like":         "likes",
	"feed":         "feed_events",
	"voucher":      "vouchers",
	"order":        "orders order_steps daily_sales",
	"payment":      "payments",
	"sale":         "sale_watches awaited_sales",
	"moderation":   "reports complaints",
	"notification": "notifications notification_actors notification_clocks",
	"visit":        "visit_days",
	"importer":     "import_marks",
}

var tableUse = regexp.MustCompile(`\b(?:FROM|JOIN|INTO|UPDATE) (\w+)|Ent\(\)\.(\w+)`)

// readFeature returns the folders that a feature imports, and the tables and ent types that it names.
func readFeature(t *testing.T, name string) (imports, uses []string) {
	paths, err := filepath.Glob("../" + name + "/*.go")
	require.NoError(t, err)
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ImportsOnly)
		require.NoError(t, err)
		imports = append(imports, lo.FilterMap(file.Imports, func(spec *ast.ImportSpec, _ int) (string, bool) {
			_, folder, ours := strings.Cut(strings.Trim(spec.Path.Value, `"`), "tandian/internal/")
			return folder, ours
		})...)
		for _, match := range tableUse.FindAllStringSubmatch(string(source), -1) {
			uses = append(uses, match[1]+match[2])
		}
	}
	return imports, uses
}

func TestNoFeatureUsesTheTablesOfOneAboveIt(t *testing.T) {
	t.Parallel()
	schema, err := loadSchema()
	require.NoError(t, err)
	ownerOf := map[string]string{}
	for _, table := range schema.Nodes {
		owner, found := lo.FindKeyBy(owners, func(_, tables string) bool { return slices.Contains(strings.Fields(tables), table.Table()) })
		require.True(t, found, "%s has no owner", table.Table())
		ownerOf[table.Table()], ownerOf[table.Name] = owner, owner
	}
	folders, err := os.ReadDir("..")
	require.NoError(t, err)
	for _, folder := range folders {
		// An importer stores old times and totals, which no feature would accept.
		if slices.Contains([]string{"importer", "testkit"}, folder.Name()) {
			continue
		}
		below := []string{"platform", folder.Name()}
		for i := 0; i < len(below); i++ {
			imports, _ := readFeature(t, below[i])
			below = lo.Union(below, imports)
		}
		_, uses := readFeature(t, folder.Name())
		for _, used := range uses {
			if owner := ownerOf[used]; owner != "" {
				assert.Contains(t, below, owner, "%s uses %s", folder.Name(), used)
			}
		}
	}
}
