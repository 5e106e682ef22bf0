// Package launch says how a server is set up: what its clients need to know, and what it still lacks for real users.
package launch

import (
	"context"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/search"
)

// Setup is what the operator has chosen.
type Setup struct {
	SiteName, PublicURL string
	// Tiles is nil unless the operator has named a map.
	Tiles *Tiles
	// SamplePeople are those of the sample town whom anyone may sign in as.
	SamplePeople []*Person
	// Missing lists the steps that the settings leave open.
	Missing []Step
}

// Tiles is a source of pictures for a map.
type Tiles struct {
	URL, Attribution string
	Datum            geo.Datum
}

// Person is an account of the sample town.
type Person struct{ Phone, Nickname, Role string }

// Step is the API's LaunchStep.
type Step string

// The schema describes these.
const (
	RealSignIn   Step = "REAL_SIGN_IN"
	Texts        Step = "TEXTS"
	Payments     Step = "PAYMENTS"
	Stores       Step = "STORES"
	HTTPS        Step = "HTTPS"
	Shops        Step = "SHOPS"
	Map          Step = "MAP"
	BlockedWords Step = "BLOCKED_WORDS"
)

// Gaps returns the steps that are still to take.
func (s *Setup) Gaps(ctx context.Context, by actor.Actor, shops *search.Service) ([]Step, error) {
	if err := by.Require(actor.ReadRecords); err != nil {
		return nil, err
	}
	found, err := shops.Facets(ctx, by, search.Filter{})
	if err != nil {
		return nil, err
	}
	gaps := append([]Step{}, s.Missing...)
	if found.TotalCount == 0 {
		gaps = append(gaps, Shops)
	}
	return gaps, nil
}
