// Package hmdp loads the tables of an hmdp installation. Its rows have their own
// times and totals, which no feature accepts from a caller, so it writes the
// features' tables itself; `tandian check` holds it to their rules.
package hmdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/discover"
	"github.com/tandian/tandian/internal/feed"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/importer/mysqldump"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

// wanted is all that is read from a dump. Passwords are not.
var wanted = map[string][]string{
	"tb_user":            {"id", "phone", "nick_name", "icon", "create_time"},
	"tb_user_info":       {"user_id", "city", "introduce"},
	"tb_follow":          {"id", "user_id", "follow_user_id", "create_time"},
	"tb_shop_type":       {"id", "name", "icon", "sort"},
	"tb_shop":            {"id", "name", "type_id", "images", "area", "address", "x", "y", "avg_price", "sold", "comments", "score", "open_hours"},
	"tb_blog":            {"id", "shop_id", "user_id", "title", "images", "content", "liked", "create_time"},
	"tb_blog_comments":   {"id", "user_id", "blog_id", "parent_id", "answer_id", "content", "status", "create_time"},
	"tb_voucher":         {"id", "shop_id", "title", "sub_title", "rules", "pay_value", "actual_value", "type", "status"},
	"tb_seckill_voucher": {"voucher_id", "stock", "begin_time", "end_time"},
	"tb_voucher_order":   {"id", "user_id", "voucher_id", "status", "create_time", "pay_time", "use_time"},
}

// Target is the site to import into.
type Target struct {
	DB       *store.DB
	Writer   *outbox.Writer
	Site     site.Site
	Accounts *account.Service
	Shops    *shop.Service
	Orders   *order.Service
	Feed     *feed.Service
	Discover *discover.Service
	// DropCopies deletes what Redis holds of the rows, so that a running server sees the new ones.
	DropCopies func(context.Context) error
}

// Options say what a dump cannot.
type Options struct {
	PhoneRegion, ImageBase, LikesFrom string
	OrderTTL                          time.Duration
	// Datum is the one that the shops' coordinates are in.
	Datum geo.Datum
	// IncludeOlder also brings what is missing and older than the site's marks, though it may have been deleted.
	IncludeOlder bool
	// Counts gets a line for each table, and Notes all that was left or changed.
	Counts, Notes io.Writer
}

// idMap maps hmdp's IDs to ours.
type idMap map[int64]int64

type run struct {
	Target
	Options
	tables                                         map[string][]mysqldump.Row
	users, types, shops, blogs, comments, vouchers idMap
	marks                                          marks
	// keptPaths counts the images that stay paths, for want of --image-base.
	keptPaths int
}

// Import adds what no earlier run has brought, in batches that are each committed. After a
// failure, running it again carries on.
func Import(ctx context.Context, target Target, dump string, options Options) error {
	if options.ImageBase != "" && !isWebURL(options.ImageBase) {
		return errors.New("--image-base must be a full http:// or https:// address")
	}
	if target.Site.Currency != "CNY" {
		return fmt.Errorf("hmdp's prices are in CNY, but this site's are in %s", target.Site.Currency)
	}
	r := &run{Target: target, Options: options}
	if err := r.read(dump); err != nil {
		return err
	}
	var err error
	for _, step := range []func(context.Context) error{
		r.readMarks, r.importUsers, r.importFollows, r.importTypes, r.importShops, r.shiftShops,
		r.importBlogs, r.importComments, r.importVouchers, r.importOrders, r.importLikes, r.Discover.Fill,
	} {
		if err = step(ctx); err != nil {
			break
		}
	}
	if r.keptPaths > 0 {
		r.note("%d images are paths on the old site; serve them beside your app, or import with --image-base URL", r.keptPaths)
	}
	return errors.Join(err, r.DropCopies(context.WithoutCancel(ctx)))
}

func (r *run) read(dump string) error {
	tables, err := mysqldump.Read(dump, wanted, r.Site.Zone)
	if err != nil {
		return err
	}
	r.tables = map[string][]mysqldump.Row{}
	for _, table := range tables {
		if wanted[table.Name] == nil {
			r.note("left the table %.80q: %d rows", table.Name, table.RowCount)
		} else if len(table.OtherColumns) > 0 {
			r.note("left these columns of %s: %s", table.Name, strings.Join(table.OtherColumns, ", "))
		}
		if len(table.Rows) > 0 {
			r.tables[table.Name] = table.Rows
		}
	}
	if len(r.tables) == 0 {
		return errors.New("the file has no rows of hmdp's tables, such as tb_user or tb_shop; is it a MySQL dump with data?")
	}
	return nil
}

func (r *run) note(format string, args ...any) { _, _ = fmt.Fprintf(r.Notes, format+"\n", args...) }
