package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/tandian/tandian/internal/api/playground"
	"github.com/tandian/tandian/internal/demo"
	"github.com/tandian/tandian/internal/launch"
)

// describe works out what the playground and the greeting tell a newcomer about this server.
func (s *Server) describe(ctx context.Context, settings Settings, serving ServeSettings) (playground.Server, error) {
	about := playground.Server{ReturnsCodes: serving.Dev, TextsCodes: serving.textsCodes()}
	var cast []demo.Person
	if serving.Dev {
		var err error
		if cast, err = demo.Cast(ctx, s.DB); err != nil {
			return about, err
		}
	}
	about.Gaps = gaps(settings, serving, len(cast) > 0)
	if about.TextsCodes {
		// Any number that we suggest may be a stranger's.
		return about, nil
	}
	about.Phone = s.Accounts.ExamplePhone()
	for _, person := range cast {
		if person == demo.Newcomer() {
			about.Phone = person.Phone
		}
		if person.Phone != demo.AdminPhone || serving.Demo {
			about.People = append(about.People, playground.Person{Phone: person.Phone, Nickname: person.Nickname, Role: person.Role})
			s.Launch.SamplePeople = append(s.Launch.SamplePeople, &launch.Person{Phone: person.Phone, Nickname: person.Nickname, Role: person.Role})
		}
	}
	return about, nil
}

// gaps lists what keeps a newcomer from trying everything. A server that is set up for real users has none.
func gaps(settings Settings, serving ServeSettings, hasTown bool) (found []playground.Gap) {
	add := func(text, command string) { found = append(found, playground.Gap{Text: text, Command: command}) }
	// The town is built only in an empty database, so the command names a new one.
	newTown := "tandian --demo --data-dir demo-data"
	if settings.DatabaseURL != "" {
		newTown = "DATABASE_URL= REDIS_URL= " + newTown
	}

	switch {
	case !serving.Dev && !serving.textsCodes():
		add("Nobody can sign in, because login codes have nowhere to go. To text them:", "tandian --sms-url URL")
		add("To look around a sample town instead:", newTown)
	case serving.Demo && !hasTown:
		add("There is no sample town, because this database already had users or shops. To get one in a new folder:", newTown)
	case serving.Dev && !hasTown:
		add("There is no sample town of shops, blogs and sales. To get one in a new folder:", newTown)
	}
	if serving.Dev && len(settings.AdminPhones) == 0 {
		add("Nobody is an admin. To name one:", "tandian --dev --admin-phones PHONE")
	}
	if serving.Dev && serving.textsCodes() {
		add("Login codes are really texted, so use your own phone. To be anyone, leave out the SMS settings:", "tandian --demo")
	}
	return found
}

// announce logs the start, for programs and operators.
func (s *Server) announce(serving ServeSettings) {
	if serving.Dev {
		s.Log.Warn("--dev is on: login codes are returned to whoever asks, so anyone can be anyone")
	} else if !serving.textsCodes() {
		s.Log.Warn("nobody can sign in by code: start with --sms-url or --sms-webhook-url, or with --dev to try things out")
	}
	if s.webhooks.OnlyQueues() {
		s.Log.Warn("the site has a webhook receiver, so messages wait for an instance with --webhook-url; --webhook-url=off ends that")
	}
	s.Log.Info("serving", "playground", s.URL+s.playgroundPath, "api", s.URL+"/graphql", "metrics", s.MetricsURL, "version", version())
}

// greeting is for the person who started the server.
func (s *Server) greeting() string {
	lines := []string{
		"", "Tandian is running.",
		"  App         " + s.URL + "/app/",
		"  Console     " + s.URL + "/console/",
		"  Playground  " + s.URL + s.playgroundPath,
		"  API         " + s.URL + "/graphql",
	}
	if len(s.about.People) > 0 {
		lines = append(lines, "", "Sign in as one of the sample town's people. The login code comes back in the answer.")
	}
	for _, person := range s.about.People {
		lines = append(lines, fmt.Sprintf("  %s  %s, %s", person.Phone, person.Nickname, person.Role))
	}
	for _, gap := range s.about.Gaps {
		lines = append(lines, "", gap.Text, "  "+gap.Command)
	}
	return strings.Join(lines, "\n") + "\n\n"
}
