package store

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lib/pq"

	"github.com/tandian/tandian/internal/platform/secreturl"
)

// hostPatience is how long one of several hosts may take to answer, so that a request has time to try the next.
const hostPatience = 2 * time.Second

var errMalformedURL = errors.New("--database-url must look like postgres://USER:PASSWORD@HOST:5432/NAME; " + secreturl.Hint)

// target is where PostgreSQL is, and how to reach it.
type target struct {
	config    pq.Config
	keepAlive net.KeepAliveConfig
	// connectTimeout bounds the attempt on each host, if it is not zero.
	connectTimeout time.Duration
	// tlsOptional is true if the URL says nothing of TLS.
	tlsOptional bool
	// channelBinding is true if the URL requires it.
	channelBinding bool
}

// parseURL reads a URL, or a list of KEY=VALUE, as psql does. lib/pq alone knows fewer parameters, and sends the
// others to the server, which refuses them.
func parseURL(text string, log *slog.Logger) (target, error) {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "://") {
		parsed, ok := secreturl.Parse(hostsToQuery(text))
		if !ok {
			return target{}, errMalformedURL
		}
		text = parsed.String()
	}
	config, err := pq.NewConfig(text)
	if err != nil && !strings.HasPrefix(err.Error(), "pq: ") {
		return target{}, errMalformedURL // These messages quote the text, password included.
	} else if err != nil {
		return target{}, fmt.Errorf("--database-url: %w", err)
	}
	t := target{config: config, keepAlive: net.KeepAliveConfig{Enable: true}, connectTimeout: config.ConnectTimeout}
	for name, value := range config.Runtime {
		taken, err := t.take(name, value)
		if err != nil {
			return target{}, fmt.Errorf("--database-url: %s: %w", name, err)
		}
		if taken {
			delete(t.config.Runtime, name)
		}
	}
	if t.channelBinding && t.config.SSLMode != pq.SSLModeVerifyFull {
		if t.config.SSLMode == pq.SSLModeDisable {
			return target{}, errors.New("--database-url: channel_binding=require needs TLS; remove it or sslmode=disable")
		}
		t.config.SSLMode = pq.SSLModeVerifyFull
	}
	if t.channelBinding {
		log.Warn("the driver has no channel binding, so sslmode=verify-full proves who PostgreSQL is instead")
	}
	t.fillDefaults()
	return t, nil
}

// take applies a parameter that lib/pq does not know, and reports whether it was the client's rather than the server's.
func (t *target) take(name, value string) (taken bool, err error) {
	switch strings.ToLower(name) {
	case "keepalives":
		t.keepAlive.Enable = value != "0"
	case "keepalives_idle":
		t.keepAlive.Idle, err = time.ParseDuration(value + "s")
	case "keepalives_interval":
		t.keepAlive.Interval, err = time.ParseDuration(value + "s")
	case "keepalives_count":
		t.keepAlive.Count, err = strconv.Atoi(value)
	case "channel_binding", "gssencmode":
		t.channelBinding = t.channelBinding || name == "channel_binding" && value == "require"
		if name == "gssencmode" && value == "require" {
			err = errors.New("GSSAPI encryption is not supported; use sslmode=verify-full in its place")
		} else if value != "disable" && value != "prefer" && value != "require" {
			err = errors.New("must be disable, prefer or require")
		}
	case "ssl":
		if value == "true" {
			t.config.SSLMode = cmp.Or(t.config.SSLMode, pq.SSLModeRequire)
		} else {
			err = errors.New("say sslmode=disable or sslmode=require in its place")
		}
	case "sslcrl", "sslcrldir", "sslcertmode", "sslpassword", "require_auth", "requirepeer", "requiressl":
		err = errors.New("the driver cannot honour it; remove it, and use sslmode=verify-full")
	case "tcp_user_timeout", "sslcompression", "timezone", "pgbouncer", "supa":
		// Every statement has a deadline, times are in UTC, and a pooler is detected. The last two are Supabase's.
	default:
		return false, nil
	}
	return true, err
}

func (t *target) fillDefaults() {
	t.tlsOptional = t.config.SSLMode == "" && t.config.SSLRootCert == "" && t.config.SSLCert == ""
	// A pooler keeps this one setting for each client.
	t.config.Runtime["TimeZone"] = "UTC"
	// With this, lib/pq sends a statement and its values together, so a pooler cannot part them.
	t.config.BinaryParameters = true
	// Our dialer applies the timeout, since lib/pq's would replace the socket's deadline.
	t.config.ConnectTimeout = 0
	if len(t.config.Multi) > 0 {
		t.config.TargetSessionAttrs = cmp.Or(t.config.TargetSessionAttrs, pq.TargetSessionAttrsReadWrite)
		t.connectTimeout = cmp.Or(t.connectTimeout, hostPatience)
	}
}

// severalHosts splits a URL around its list of hosts.
var severalHosts = regexp.MustCompile(`^(\w+://(?:[^/?#]*@)?)([^/?#@]*,[^/?#@]*)(/[^?]*)?(?:\?(.*))?$`)

// hostsToQuery moves "one:5432,two:5433" into the parameters host and port, where lib/pq understands a list.
func hostsToQuery(text string) string {
	parts := severalHosts.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	var hosts, ports []string
	for address := range strings.SplitSeq(parts[2], ",") {
		one := url.URL{Host: address}
		hosts = append(hosts, one.Hostname())
		ports = append(ports, cmp.Or(one.Port(), "5432"))
	}
	list := url.Values{"host": {strings.Join(hosts, ",")}, "port": {strings.Join(ports, ",")}}
	return parts[1] + cmp.Or(parts[3], "/") + "?" + parts[4] + "&" + list.Encode()
}

// remedy ends the message about a failed start, where the cause does not say what to do.
func (t target) remedy(err error) string {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	_, wrongHost := errors.AsType[x509.HostnameError](err)
	switch {
	case wrongHost:
		return "; use the certificate's name as the host in --database-url"
	case unverified && t.channelBinding:
		return "; channel_binding=require is met by verifying the certificate: name its authority with sslrootcert=FILE"
	case unverified:
		return "; name the certificate's authority with sslrootcert=FILE"
	case errors.Is(err, pq.ErrSSLNotSupported):
		return "; turn it on there, or do without with sslmode=disable"
	case hasCode(err, undefinedObject) || strings.Contains(err.Error(), "unsupported startup parameter"):
		return "; remove that parameter from --database-url"
	case hasCode(err, wrongPassword):
		return "; " + secreturl.Hint
	case hasCode(err, tooManyConnections):
		return "; " + fewerConnections
	}
	return ""
}
