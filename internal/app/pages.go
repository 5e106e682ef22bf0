package app

import (
	"errors"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/launch"
)

// PageSettings are for the app and the console.
type PageSettings struct {
	Home           string    `default:"playground" enum:"playground,app" help:"What / shows: playground or app."`
	MapTiles       string    `help:"The map's pictures, such as https://tiles.example/{z}/{x}/{y}.png. Without it, markers stand on a plain ground." placeholder:"URL"`
	MapAttribution string    `help:"The credit that the tiles' owner asks for, as plain text." placeholder:"TEXT"`
	MapDatum       geo.Datum `default:"WGS84" help:"The tiles' datum: WGS84, or GCJ02 for maps of China."`

	// tileHost is in the form that a Content-Security-Policy takes.
	tileHost string
}

var tileOrigin = regexp.MustCompile(`^(https?://)((?:[\w-]*\{s\}[\w-]*\.)?)([\w.-]+(?::\d+)?)/`)

func (s *PageSettings) checkPages() error {
	if s.MapTiles == "" {
		return nil
	}
	origin := tileOrigin.FindStringSubmatch(s.MapTiles)
	switch {
	case origin == nil || !strings.Contains(s.MapTiles, "{z}") || !strings.Contains(s.MapTiles, "{x}") || !strings.Contains(s.MapTiles, "y}"):
		return errors.New("--map-tiles must be an http or https URL with {z}, {x} and {y}")
	case s.MapDatum == geo.BD09:
		return errors.New("--map-datum cannot be BD09, since Baidu's tiles have a grid of their own")
	}
	s.tileHost = origin[1] + lo.Ternary(origin[2] == "", "", "*.") + origin[3]
	if s.MapAttribution == "" && strings.HasSuffix(origin[3], "openstreetmap.org") {
		s.MapAttribution = "© OpenStreetMap contributors"
	}
	return nil
}

func (s *ServeSettings) setup(settings Settings) *launch.Setup {
	setup := &launch.Setup{SiteName: s.SiteName, PublicURL: s.PublicURL}
	if s.MapTiles != "" {
		setup.Tiles = &launch.Tiles{URL: s.MapTiles, Attribution: s.MapAttribution, Datum: s.MapDatum}
	}
	lacks := func(step launch.Step, isMissing bool) {
		if isMissing {
			setup.Missing = append(setup.Missing, step)
		}
	}
	lacks(launch.RealSignIn, s.Dev)
	lacks(launch.Stores, settings.DatabaseURL == "")
	lacks(launch.HTTPS, !strings.HasPrefix(s.PublicURL, "https://"))
	lacks(launch.Texts, !s.textsCodes())
	lacks(launch.Payments, !s.takesMoney() || strings.Contains(s.StripeKey, "_test_"))
	lacks(launch.Map, s.MapTiles == "")
	lacks(launch.BlockedWords, s.BlockedWords == "")
	return setup
}
