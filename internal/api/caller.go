package api

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/realclientip/realclientip-go"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ratelimit"
)

var (
	requests = ratelimit.Declare(ratelimit.Rule{Name: "requests", What: "requests", Count: 1200, Per: time.Minute})
	writes   = ratelimit.Declare(ratelimit.Rule{Name: "writes", What: "mutations", Count: 300, Per: time.Minute})
)

const forwardedFor = "X-Forwarded-For"

// caller is what a client says of itself.
type caller struct{ token, address string }

func (s *Server) callerOf(r *http.Request) caller {
	return caller{token: bearer(r.Header.Get("Authorization")), address: s.addressOf(r)}
}

func bearer(authorization string) string {
	if scheme, token, _ := strings.Cut(strings.TrimSpace(authorization), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// addressOf believes X-Forwarded-For only as far as trusted proxies wrote it.
// An IPv6 client counts by its /64, since it can use any address in it.
func (s *Server) addressOf(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr().Unmap()
	proxies := s.options.TrustedProxies
	if slices.ContainsFunc(proxies, func(proxy net.IPNet) bool { return proxy.Contains(address.AsSlice()) }) {
		strategy := realclientip.NewChainStrategy(
			realclientip.Must(realclientip.NewRightmostTrustedRangeStrategy(forwardedFor, proxies)),
			// A client on the proxies' own network is in their range too.
			realclientip.Must(realclientip.NewRightmostTrustedCountStrategy(forwardedFor, 1)),
		)
		if forwarded, err := netip.ParseAddr(strategy.ClientIP(r.Header, r.RemoteAddr)); err == nil {
			address = forwarded.Unmap()
		}
	}
	s.warnOfUntrustedProxy(r, address)
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// warnOfUntrustedProxy logs a private address that counts as the client, though it speaks for another.
func (s *Server) warnOfUntrustedProxy(r *http.Request, address netip.Addr) {
	if !address.IsPrivate() && !address.IsLoopback() {
		return
	}
	claimed := cmp.Or(r.Header.Get(forwardedFor), r.Header.Get("X-Real-Ip"), r.Header.Get("Forwarded"))
	if claimed == "" || strings.HasPrefix(claimed, address.String()) {
		return
	}
	s.proxyWarning.Do(func() {
		s.options.Log.Warn("all who come through a proxy share its rate limits, such as that on login codes; "+
			"add its address to --trusted-proxies, and have it send "+forwardedFor, "proxy", address.String())
	})
}

// admit finds who is calling and counts the request.
func (s *Server) admit(ctx context.Context, from caller) (actor.Actor, error) {
	by, counted, err := s.identify(ctx, from)
	if err != nil || counted {
		return by, err
	}
	return by, s.count(ctx, requests, by, 1)
}

// identify finds who is calling. A doubtful token is counted as a guest's request before it is looked up, so that
// made-up ones from an address past its limit reach no store. counted reports that this count stands.
func (s *Server) identify(ctx context.Context, from caller) (by actor.Actor, counted bool, err error) {
	var giveBack func()
	if s.isDoubtful(from.token) {
		if giveBack, err = s.options.Limiter.Reserve(ctx, requests.For(from.address, 1)); err != nil {
			return by, false, err
		}
	}
	if by, err = s.accounts.Authenticate(ctx, from.token); err != nil {
		return by, false, err
	}
	by.Address = from.address
	if from.token != "" {
		s.tokens.record(from.token, !by.IsGuest())
	}
	if giveBack != nil && !by.IsGuest() {
		giveBack()
	}
	return by, giveBack != nil && by.IsGuest(), nil
}

// count spends the caller's allowance. A payment service is exempt.
func (s *Server) count(ctx context.Context, rule *ratelimit.Rule, by actor.Actor, n int) error {
	if by.Can(actor.ExceedRateLimits) {
		return nil
	}
	subject := by.Address
	if !by.IsGuest() {
		subject = strconv.FormatInt(by.UserID, 10)
	}
	return s.options.Limiter.Take(ctx, rule, subject, n)
}
