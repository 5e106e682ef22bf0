package kv

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/tandian/tandian/internal/platform/batch"
)

// Outages are logged here once; the library would log every attempt.
func init() { logging.Disable() }

// Options say where Redis is and who watches it.
type Options struct {
	URL    string
	Prefix string
	Log    *slog.Logger
	// Observe is told of each round trip once it has ended.
	Observe func(context.Context)
}

// Open connects to a single Redis, a Cluster or a Sentinel group.
func Open(ctx context.Context, options Options) (*Client, error) {
	direct, host, err := dial(options.URL)
	if err != nil {
		return nil, err
	}
	c := &Client{direct: direct, prefix: options.Prefix, observe: options.Observe}
	c.log = options.Log
	_, c.cluster = direct.(*redis.ClusterClient)
	c.pipelines = batch.New(batch.Limits{Workers: 2, Size: 256}, c.send)
	if err := c.Ping(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("no answer from Redis at %s: %w", host, err), c.Close())
	}
	return c, nil
}

// dial turns the library's retries off: they would outlast a request's deadline.
func dial(address string) (client redis.UniversalClient, host string, err error) {
	// The parsers' messages may quote the URL, password included.
	malformed := errors.New("--redis-url must look like redis://:PASSWORD@HOST:6379/0, " +
		"redis+cluster://HOST:PORT?addr=HOST:PORT or redis+sentinel://HOST:PORT?master_name=NAME")
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, "", malformed
	}
	var topology string
	parsed.Scheme, topology, _ = strings.Cut(parsed.Scheme, "+")
	switch topology {
	case "":
		if o, err := redis.ParseURL(parsed.String()); err == nil {
			o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = true, -1, 1
			return redis.NewClient(o), o.Addr, nil
		}
	case "cluster":
		if o, err := redis.ParseClusterURL(parsed.String()); err == nil {
			o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = true, -1, 1
			return redis.NewClusterClient(o), parsed.Host, nil
		}
	case "sentinel":
		if o, err := redis.ParseFailoverURL(parsed.String()); err == nil && o.MasterName != "" {
			o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = true, -1, 1
			return redis.NewFailoverClient(o), parsed.Host, nil
		}
	}
	return nil, "", malformed
}

// Ping asks Redis itself, even while it counts as down.
func (c *Client) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if cluster, ok := c.direct.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return node.Ping(ctx).Err() })
	}
	return c.direct.Ping(ctx).Err()
}
