package shop

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/slice"
)

// Limits on a shop's text, in characters, and on the number of its tags.
const (
	MaxName    = 100
	MaxDetail  = 300
	MaxTag     = 50
	MaxTags    = 20
	maxPhone   = 100
	maxWebsite = 1000
)

// Change is an update of a shop. A new shop needs Name, TypeID and Location.
// Requests store it under these names.
type Change struct {
	Name         input.Change[string]       `json:"name,omitzero"`
	TypeID       input.Change[int64]        `json:"type,omitzero"`
	Location     input.Change[geo.Location] `json:"location,omitzero"`
	ImageURLs    input.Change[[]string]     `json:"images,omitzero"`
	Tags         input.Change[[]string]     `json:"tags,omitzero"`
	Area         input.Change[string]       `json:"area,omitzero"`
	Address      input.Change[string]       `json:"address,omitzero"`
	OpenHours    input.Change[string]       `json:"hours,omitzero"`
	Phone        input.Change[string]       `json:"phone,omitzero"`
	Website      input.Change[string]       `json:"website,omitzero"`
	AveragePrice input.Change[int]          `json:"price,omitzero"`
	Closed       input.Change[bool]         `json:"closed,omitzero"`
}

// Check refuses a value that no shop may have.
func (c Change) Check() error {
	return cmp.Or(
		input.ChangedText("input.name", c.Name, MaxName),
		c.TypeID.Required("input.typeId"),
		c.Location.Required("input.location"),
		c.Location.Value.Check("input.location"),
		media.CheckURLs("input.imageUrls", c.ImageURLs.OrZero()),
		input.OptionalText("input.area", c.Area.Value, MaxDetail),
		input.OptionalMultiline("input.address", c.Address.Value, MaxDetail),
		input.OptionalMultiline("input.openHours", c.OpenHours.Value, MaxDetail),
		input.NotNegative("input.averagePrice", c.AveragePrice.Value),
		checkPhone("input.phone", c.Phone.Value),
		checkWebsite("input.website", c.Website.Value),
		checkTags("input.tags", c.Tags.OrZero()),
		c.Closed.Required("input.closed"))
}

// CheckWords refuses text that holds a blocked word.
func (c Change) CheckWords(words *blockedwords.List) error {
	refusals := []error{
		words.Check("input.name", c.Name.Value), words.Check("input.area", c.Area.Value), words.Check("input.address", c.Address.Value),
		words.Check("input.openHours", c.OpenHours.Value), words.Check("input.phone", c.Phone.Value), words.Check("input.website", c.Website.Value),
	}
	for _, tag := range c.Tags.OrZero() {
		refusals = append(refusals, words.Check("input.tags", &tag))
	}
	return cmp.Or(refusals...)
}

// checkPhone is lenient, since shops give landlines, extensions and several numbers at once.
func checkPhone(path string, phone *string) error {
	if phone != nil && !strings.ContainsFunc(*phone, unicode.IsDigit) {
		return input.Refuse(path, "must contain a number")
	}
	return input.OptionalText(path, phone, maxPhone)
}

// checkWebsite allows only http and https, because clients put the URL in a link, where javascript: would run.
func checkWebsite(path string, website *string) error {
	if err := input.OptionalText(path, website, maxWebsite); err != nil || website == nil {
		return err
	}
	parsed, err := url.Parse(strings.TrimSpace(*website))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return input.Refuse(path, "must be a full http:// or https:// address")
	}
	if parsed.User != nil {
		return input.Refuse(path, "must not have a user name before its host")
	}
	return nil
}

func checkTags(path string, tags []string) error {
	if len(tags) > MaxTags {
		return input.Refuse(path, "has %d entries; the limit is %d", len(tags), MaxTags)
	}
	for _, tag := range tags {
		if err := input.Text(path, tag, MaxTag); err != nil {
			return err
		}
	}
	return nil
}

// tidied returns the change as it is stored: with no stray spaces in the website and tags, and no tag twice.
func (c Change) tidied() Change {
	if c.Website.Value != nil {
		c.Website = input.To(strings.TrimSpace(*c.Website.Value))
	}
	if c.Tags.Value != nil {
		c.Tags = input.To(lo.UniqBy(slice.Map(*c.Tags.Value, strings.TrimSpace), fold.Text))
	}
	return c
}

// WriteTo sets the changed columns, and those derived from them.
func (c Change) WriteTo(row *ent.ShopMutation) {
	c = c.tidied()
	c.Name.Apply(row.SetName, nil)
	if at := c.Location.Value; at != nil {
		row.SetLatitude(at.Latitude)
		row.SetLongitude(at.Longitude)
		row.SetStrip(at.Strip())
	}
	c.TypeID.Apply(row.SetTypeID, nil)
	c.Closed.Apply(row.SetClosed, nil)
	c.ImageURLs.Apply(row.SetImageUrls, row.ClearImageUrls)
	c.Tags.Apply(row.SetTags, row.ClearTags)
	c.Area.Apply(row.SetArea, row.ClearArea)
	c.Address.Apply(row.SetAddress, row.ClearAddress)
	c.OpenHours.Apply(row.SetOpenHours, row.ClearOpenHours)
	c.Phone.Apply(row.SetPhone, row.ClearPhone)
	c.Website.Apply(row.SetWebsite, row.ClearWebsite)
	c.AveragePrice.Apply(row.SetAveragePrice, row.ClearAveragePrice)
}

func differs[T comparable](change input.Change[T], current *T) bool {
	if change.Value == nil || current == nil {
		return change.Set && change.Value != current
	}
	return *change.Value != *current
}
