package api

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

const readinessTimeout = 2 * time.Second

func serveHealth(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") }

// serveReadiness stays 200 without Redis: most of the API works then, and a
// 503 would take every instance out of the load balancer at once.
func (s *Server) serveReadiness(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), readinessTimeout)
	defer cancel()
	redisAnswer := make(chan error, 1)
	go func() { redisAnswer <- s.options.Redis.Ping(ctx) }()

	status, sql, redis, code := "ready", "up", "up", http.StatusOK
	sqlErr := s.options.PingSQL(ctx)
	if <-redisAnswer != nil || !s.options.Redis.IsCurrent() {
		status, redis = "degraded", "down"
	}
	if sqlErr != nil {
		status, sql, code = "unavailable", "down", http.StatusServiceUnavailable
	}
	if s.open.Err() != nil {
		status, code = "draining", http.StatusServiceUnavailable
	}
	w.Header().Set("Content-Type", plainJSON)
	w.WriteHeader(code)
	_, _ = fmt.Fprintf(w, `{"status":%q,"sql":%q,"redis":%q}`+"\n", status, sql, redis)
}
