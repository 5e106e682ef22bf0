package kv

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/secreturl"
)

// Outages are logged here once; the library would log every attempt.
func init() { logging.Disable() }

const grant = "grant it with ACL SETUSER NAME ~tandian:* &tandian:* +@all -@dangerous"

// Options say where Redis is and who watches it.
type Options struct {
	URL    string
	Prefix string
	Log    *slog.Logger
	// Spared begin the names of the keys that are kept through a restart or failover.
	Spared []string
	// Observe is told of each round trip once it has ended.
	Observe func(context.Context)
}

// Open connects to a single Redis, a Cluster or a Sentinel group, and checks that it can serve.
func Open(ctx context.Context, options Options) (Client, error) {
	direct, host, err := dial(options.URL)
	if err != nil {
		return nil, err
	}
	c := &connection{direct: direct, prefix: options.Prefix, spared: options.Spared, observe: options.Observe}
	c.marks = map[string][]*mark{}
	c.log = options.Log
	_, c.cluster = direct.(*redis.ClusterClient)
	c.guardNodes()
	c.pipelines = batch.New(batch.Limits{Workers: 2, Size: 256}, c.send)
	if err := c.Ping(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("no answer from Redis at %s: %w%s", host, err, remedy(err)), c.Close())
	}
	if err := c.checkSetUp(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("the Redis at %s: %w", host, err), c.Close())
	}
	if err := c.vetMasters(ctx); err != nil && !isUnfit(err) {
		return nil, errors.Join(fmt.Errorf("the Redis at %s: %w%s", host, err, remedy(err)), c.Close())
	}
	return c, nil
}

func remedy(err error) string {
	if isWrongHost(err) {
		return "; use the certificate's name in --redis-url, and have a group announce such names, with Sentinel's " +
			"resolve-hostnames and announce-hostnames, or a Cluster's cluster-announce-hostname and cluster-preferred-endpoint-type"
	}
	if _, unverified := errors.AsType[*tls.CertificateVerificationError](err); unverified {
		return "; name the certificate's authority in SSL_CERT_FILE"
	}
	switch {
	case redis.IsAuthError(err):
		return "; give the password before the @, and a Sentinel group's master's as &password= if it differs; " + secreturl.Hint
	case redis.IsPermissionError(err):
		return "; " + grant
	}
	return ""
}

// checkSetUp finds the set-ups in which Redis answers a PING and would still misbehave.
func (c *connection) checkSetUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*timeout)
	defer cancel()
	// Every user may send HELLO. A server that does not know it is no Cluster or Sentinel of ours.
	hello := redis.NewMapStringInterfaceCmd(ctx, "hello")
	_ = c.direct.Process(ctx, hello)
	switch mode := hello.Val()["mode"]; {
	case mode == "cluster" && !c.cluster:
		return errors.New("it is a node of a Cluster; begin --redis-url with redis+cluster:// or rediss+cluster://")
	case mode == "sentinel":
		return errors.New("it is a Sentinel; write --redis-url as redis+sentinel://HOST:PORT?master_name=NAME")
	}
	// A full Redis is an outage rather than a set-up, and the server runs through outages.
	switch err := c.tryWriting(ctx); {
	case redis.IsReadOnlyError(err):
		return errors.New("it is a read-only replica; name the primary in --redis-url")
	case err != nil && !isUnfit(err):
		return fmt.Errorf("running a script that writes a key: %w; %s", err, grant)
	}
	if err := c.direct.Publish(ctx, c.Key(probeKey), "").Err(); redis.IsPermissionError(err) {
		c.log.Warn("Redis refuses our channels, so live updates from other instances come up to half a second late; " + grant)
	}
	return nil
}
