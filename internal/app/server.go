package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/api"
	"github.com/tandian/tandian/internal/api/playground"
	"github.com/tandian/tandian/internal/demo"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/store"
)

const drainTimeout = 10 * time.Second

// Server is a running instance.
type Server struct {
	*App

	// URL and MetricsURL have no trailing slash.
	URL, MetricsURL string

	about playground.Server
	// playgroundPath is where the greeting sends people for the playground.
	playgroundPath string
	// failed ends, with the cause, once the server cannot go on.
	failed context.Context
	fail   context.CancelCauseFunc
}

// Start returns once the server answers. Close drains and stops it.
func Start(ctx context.Context, settings Settings, serving ServeSettings, observers Observers) (*Server, error) {
	if err := serving.normalise(); err != nil {
		return nil, err
	}
	listener, err := listen(ctx, "--listen", serving.Listen)
	if err != nil {
		return nil, err
	}
	if serving.Dev && !serving.AllowPublicDev && !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		return nil, errors.Join(fmt.Errorf("--dev and --demo let anyone be anyone, and others can reach %s; "+
			"listen on 127.0.0.1, or add --allow-public-dev", serving.Listen), listener.Close())
	}
	if serving.Demo {
		settings.AdminPhones = append(slices.Clone(settings.AdminPhones), demo.AdminPhone)
	}
	a, err := open(ctx, settings, &serving, observers)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s := &Server{App: a, URL: "http://" + listener.Addr().String(), playgroundPath: lo.Ternary(serving.Home == "app", "/playground", "/")}
	s.failed, s.fail = context.WithCancelCause(context.Background())
	if err := s.prepare(ctx, serving); err != nil {
		return nil, errors.Join(err, listener.Close(), s.Close())
	}
	if s.about, err = s.describe(ctx, settings, serving); err != nil {
		return nil, errors.Join(err, listener.Close(), s.Close())
	}
	handler := api.New(api.Options{
		Features: a.Features, Redis: a.Redis, Limiter: a.Limiter, PingSQL: a.DB.Ping, Log: a.Log, Metrics: a.metrics,
		CORSOrigins: serving.CORSOrigins, TrustedProxies: serving.proxies, KeepAlive: serving.KeepAlive,
		AppIsHome: serving.Home == "app", ImageHosts: append(slices.Clone(serving.imageHosts), serving.tileHost),
		Playground: s.about, AwaitWrites: a.Writer.AwaitReplay,
	})
	s.onClose(func() error { handler.Wait(); return nil })
	s.serve(listener, handler)
	s.onClose(func() error { handler.Drain(); return nil })
	s.announce(serving)
	return s, nil
}

func listen(ctx context.Context, flag, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return listener, nil
}

func (s *Server) prepare(ctx context.Context, serving ServeSettings) error {
	// Redis may hold copies that a crashed instance had no time to drop.
	if err := s.Writer.Resume(ctx); err != nil {
		return err
	}
	for _, hooks := range s.hooks {
		if hooks.Start == nil {
			continue
		}
		if err := hooks.Start(ctx); err != nil {
			return err
		}
	}
	if serving.Demo {
		if err := demo.Fill(ctx, s.Platform, s.Features); err != nil {
			return fmt.Errorf("--demo: %w", err)
		}
	}
	// The steps above may have outlasted the trust in Redis, which only the jobs extend.
	if err := s.Writer.Resume(ctx); err != nil {
		return err
	}
	s.runJobs(context.WithoutCancel(ctx))
	if serving.MetricsListen == "" {
		return nil
	}
	listener, err := listen(ctx, "--metrics-listen", serving.MetricsListen)
	if err != nil {
		return err
	}
	s.MetricsURL = "http://" + listener.Addr().String()
	s.serve(listener, s.metricsHandler())
	return nil
}

// runJobs keeps the jobs going until the last request has been answered.
func (s *Server) runJobs(ctx context.Context) {
	jobs := []job.Job{s.Writer.Job(), {Name: "check the database's version", Every: 10 * time.Second, Pass: s.stopIfOutdated}}
	jobs = slices.Concat(jobs, s.Events.Jobs(), s.Hub.Jobs())
	for _, hooks := range s.hooks {
		jobs = append(jobs, hooks.Jobs...)
	}
	jobs = append(jobs, job.Poll(s.DB, jobs))
	running, stop := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() { job.Run(running, s.Log, jobs) })
	done.Go(func() { s.Hub.Run(running) })
	s.onClose(func() error {
		stop()
		done.Wait()
		for _, hooks := range s.hooks {
			if hooks.Stop == nil {
				continue
			}
			if err := hooks.Stop(ctx); err != nil {
				s.Log.Warn("a feature could not finish its work", "cause", err.Error())
			}
		}
		return nil
	})
}

// stopIfOutdated ends an instance that was left running through an upgrade.
func (s *Server) stopIfOutdated(ctx context.Context) error {
	err := s.DB.CheckVersion(ctx)
	if errors.Is(err, store.ErrNewer) {
		s.fail(err)
	}
	return err
}

func (s *Server) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	go func() { s.fail(server.Serve(listener)) }()
	s.onClose(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			s.Log.Warn("some requests were cut off", "after", drainTimeout.String())
		}
		return server.Close()
	})
}
