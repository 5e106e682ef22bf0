package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/importer"
	"github.com/tandian/tandian/internal/importer/shopfile"
)

type importShopsCommand struct {
	File       string              `arg:"" help:"A CSV, .xlsx, JSON, GeoJSON or Overpass file."`
	Column     []string            `help:"Header of a field, where it is not a usual one; FIELD= switches the field off. Repeatable. Fields: id, name, type, address, area, latitude, longitude, point, price, hours, phone, website, tags, closed, open, status, housenumber, street, lot." placeholder:"FIELD=HEADER" sep:"none"`
	Type       string              `help:"Type of the rows that have none." placeholder:"NAME"`
	Datum      geo.Datum           `help:"Datum of the coordinates: WGS84 (GPS), GCJ02 (Amap, Tencent) or BD09 (Baidu)." default:"WGS84"`
	PointOrder shopfile.PointOrder `help:"Order of a point in one column: lat,lng or lng,lat." placeholder:"ORDER"`
	Source     string              `help:"Keeps this file's IDs apart from other files'. Give the same name each time." placeholder:"NAME"`
	Overwrite  bool                `help:"Let a row replace the shop with its ID, even if both name and place differ."`
	Replace    []string            `help:"Take the file's value of a field even where a person or another file set it. Repeatable. Fields: name, type, location, address, area, price, hours, phone, website, tags, closed." placeholder:"FIELD"`
	Sheet      string              `help:"Sheet of a workbook, if not the first that lists shops." placeholder:"NAME"`
	Encoding   string              `help:"Encoding of a file that is not UTF-8, such as gbk." placeholder:"NAME"`
	DryRun     bool                `help:"Count, but store nothing."`
}

func (c *importShopsCommand) Run(ctx context.Context, settings *Settings, console Console) error {
	options := importer.Options{
		Options: shopfile.Options{
			Columns: map[string]string{}, Encoding: c.Encoding, Sheet: c.Sheet, Type: c.Type, PointOrder: c.PointOrder,
		},
		Datum: c.Datum, Source: strings.TrimSpace(c.Source), Overwrite: c.Overwrite, Replace: c.Replace, DryRun: c.DryRun,
	}
	for _, column := range c.Column {
		field, header, ok := strings.Cut(column, "=")
		if !ok {
			return fmt.Errorf("--column %q must look like FIELD=HEADER", column)
		}
		options.Columns[field] = header
	}
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	progress := progressOf(file, console.Err)
	options.Note = func(note string) {
		_ = progress.Clear()
		_, _ = fmt.Fprintln(console.Err, note)
	}
	withApp := With
	if c.DryRun {
		withApp = WithoutStoring
	}
	return withApp(ctx, *settings, console, func(a *App) error {
		options.Currency = shopfile.Currency{Code: a.Site.Currency, Digits: a.Site.CurrencyDigits}
		tally, err := importer.Shops(ctx, a.DB, a.Shops, io.TeeReader(file, progress), options)
		_ = progress.Clear()
		if tally != (importer.Tally{}) {
			_, _ = fmt.Fprintln(console.Out, summary(tally, c.DryRun))
		}
		switch {
		case err != nil && (c.DryRun || tally.Usable() == 0):
			return fmt.Errorf("%s: %w. Nothing was stored", c.File, err)
		case err != nil:
			return fmt.Errorf("%s: %w. The %d shops before that are stored, and importing again goes on with the rest",
				c.File, err, tally.Usable())
		case tally.Usable() == 0:
			return fmt.Errorf("%s: no usable row", c.File)
		}
		return nil
	})
}

// DropCopies deletes the caches and inboxes, for an importer that has written the features' tables itself.
func (a *App) DropCopies(ctx context.Context) error {
	return errors.Join(a.Caches.DropAll(ctx), a.Feed.DropInboxes(ctx))
}

func summary(tally importer.Tally, dryRun bool) string {
	line := fmt.Sprintf("%d added, %d updated, %d unchanged, %d skipped", tally.Added, tally.Updated, tally.Unchanged, tally.Skipped)
	if tally.Closed > 0 {
		line += fmt.Sprintf("; %d marked as closed", tally.Closed)
	}
	if dryRun {
		return line + " (dry run: nothing was stored)"
	}
	return line
}

// progressOf shows nothing unless out is a terminal.
func progressOf(file *os.File, out io.Writer) *progressbar.ProgressBar {
	size := int64(-1) // unknown
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		size = info.Size()
	}
	if screen, ok := out.(*os.File); !ok || !term.IsTerminal(int(screen.Fd())) {
		out = io.Discard
	}
	return progressbar.NewOptions64(size, progressbar.OptionSetWriter(out), progressbar.OptionShowBytes(true),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetSpinnerChangeInterval(0)) // a spinner's own goroutine would race with Clear
}
