package kv

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"strings"
	"syscall"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/internal/platform/secreturl"
)

var (
	// The parsers' own messages may quote the URL, password included.
	errMalformedURL = errors.New("--redis-url must look like redis://:PASSWORD@HOST:6379/0, " +
		"redis+cluster://HOST:PORT?addr=HOST:PORT or redis+sentinel://HOST:PORT?master_name=NAME; " + secreturl.Hint)
	errReplicaReads = errors.New("--redis-url asks to read from replicas, which would hide people's own writes " +
		"from them; remove route_randomly, route_by_latency, read_only and replica_only")
)

// dial turns the library's retries off: they would outlast a request's deadline.
func dial(address string) (client redis.UniversalClient, host string, err error) {
	parsed, ok := secreturl.Parse(address)
	if !ok {
		return nil, "", errMalformedURL
	}
	var topology string
	parsed.Scheme, topology, _ = strings.Cut(parsed.Scheme, "+")
	switch topology {
	case "":
		client, err = dialOne(parsed.String())
	case "cluster":
		client, err = dialCluster(parsed.String())
	case "sentinel":
		client, err = dialSentinel(parsed.String())
	default:
		err = errMalformedURL
	}
	return client, parsed.Host, err
}

func dialOne(url string) (redis.UniversalClient, error) {
	o, err := redis.ParseURL(url)
	if err != nil {
		return nil, malformed(err)
	}
	o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = true, -1, 1
	if o.TLSConfig != nil {
		o.Dialer, o.Protocol = checkableDialer(o.TLSConfig), resp2
	}
	return redis.NewClient(o), nil
}

func dialCluster(url string) (redis.UniversalClient, error) {
	o, err := redis.ParseClusterURL(url)
	if err != nil {
		return nil, malformed(err)
	}
	if o.RouteRandomly || o.RouteByLatency || o.ReadOnly {
		return nil, errReplicaReads
	}
	o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = true, -1, 1
	if o.TLSConfig != nil {
		o.Dialer, o.Protocol = checkableDialer(o.TLSConfig), resp2
	}
	return redis.NewClusterClient(o), nil
}

func dialSentinel(url string) (redis.UniversalClient, error) {
	o, err := redis.ParseFailoverURL(url)
	if err != nil {
		return nil, malformed(err)
	}
	if o.MasterName == "" {
		return nil, errors.New("--redis-url must name the group, as in redis+sentinel://HOST:PORT?master_name=NAME")
	}
	if o.RouteRandomly || o.RouteByLatency || o.ReplicaOnly {
		return nil, errReplicaReads
	}
	// The library gives the password before the @ to the Sentinels alone. A server that needs none accepts any.
	if o.Username == "" && o.Password == "" {
		o.Username, o.Password = o.SentinelUsername, o.SentinelPassword
	}
	o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = true, -1, 1
	if o.TLSConfig != nil {
		o.Dialer, o.Protocol = checkableDialer(o.TLSConfig), resp2
	}
	return redis.NewFailoverClient(o), nil
}

// malformed passes on the one message of the parsers that helps and holds no secret.
func malformed(err error) error {
	if names, ok := strings.CutPrefix(err.Error(), "redis: unexpected option: "); ok {
		return errors.New("--redis-url has a parameter that is not known; remove " + names)
	}
	return errMalformedURL
}

// resp2 is the protocol in which Redis sends nothing unasked, so that bytes on an idle connection mean its end.
const resp2 = 2

// checkableConn lets go-redis peek at the socket under TLS before it reuses a connection, as it does without TLS.
// Otherwise a connection that Redis closed for being idle would fail the next request.
type checkableConn struct{ *tls.Conn }

func (c checkableConn) SyscallConn() (syscall.RawConn, error) {
	return c.NetConn().(syscall.Conn).SyscallConn()
}

// checkableDialer accepts a certificate for the URL's host, which all servers of a group may share, or one for the
// host that is dialled.
func checkableDialer(config *tls.Config) func(ctx context.Context, network, address string) (net.Conn, error) {
	asURLHost := tls.Dialer{NetDialer: &net.Dialer{Timeout: timeout}, Config: config}
	asOwnHost := tls.Dialer{NetDialer: asURLHost.NetDialer, Config: config.Clone()}
	asOwnHost.Config.ServerName = ""
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := asURLHost.DialContext(ctx, network, address)
		if isWrongHost(err) {
			conn, err = asOwnHost.DialContext(ctx, network, address)
		}
		if err != nil {
			return nil, err
		}
		return checkableConn{conn.(*tls.Conn)}, nil
	}
}

func isWrongHost(err error) bool {
	_, wrong := errors.AsType[x509.HostnameError](err)
	return wrong
}
