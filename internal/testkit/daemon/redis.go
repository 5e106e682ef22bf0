package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Redis is a Redis server that saves nothing: it comes back from Stop or Kill
// empty.
type Redis struct {
	*Process
	// Addr is host:port, and URL the same as tandian takes it.
	Addr, URL string

	port string
}

// StartRedis starts a server with further settings, each a line of redis.conf.
func StartRedis(settings ...string) (*Redis, error) {
	return startRedisServer(append([]string{`save ""`, "repl-diskless-sync-delay 0"}, settings...))
}

// OfferTLS opens a second port, which speaks TLS with a self-signed certificate, and returns its host:port.
func (r *Redis) OfferTLS() (string, error) {
	port, err := FreePort()
	if err != nil {
		return "", err
	}
	certificate, err := writeCertificate(r.Dir)
	if err != nil {
		return "", err
	}
	_, err = r.Do("CONFIG", "SET", "tls-cert-file", certificate, "tls-key-file", certificate, "tls-auth-clients", "no", "tls-port", port)
	return loopback(port), err
}

func startRedisServer(settings []string, args ...string) (*Redis, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	process, err := newProcess("redis-server")
	if err != nil {
		return nil, err
	}
	r := &Redis{Process: process, Addr: loopback(port), URL: "redis://" + loopback(port), port: strconv.Itoa(port)}
	config := filepath.Join(r.Dir, "redis.conf")
	r.args = append([]string{config}, args...)
	r.ready = r.ping
	lines := append([]string{"bind 127.0.0.1", "port " + r.port}, settings...)
	if err := os.WriteFile(config, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, r.launch()
}

func (r *Redis) ping(ctx context.Context) error {
	// go-redis logs every refused connection, so knock first.
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", r.Addr)
	if err != nil {
		return err
	}
	_ = conn.Close()
	if _, err := r.Do("PING"); err != nil && !redis.IsAuthError(err) {
		return err
	}
	return nil
}

// Do runs one command on a connection of its own and prints the reply.
func (r *Redis) Do(args ...any) (string, error) {
	client := redis.NewClient(&redis.Options{Addr: r.Addr, Protocol: 2, MaxRetries: -1, ReadTimeout: patience})
	reply, err := client.Do(context.Background(), args...).Result()
	return fmt.Sprint(reply), errors.Join(err, client.Close())
}

// replies is a condition: the command's reply contains want.
func (r *Redis) replies(want string, args ...any) func(context.Context) error {
	return func(context.Context) error {
		reply, err := r.Do(args...)
		if err == nil && !strings.Contains(reply, want) {
			return fmt.Errorf("%v has no %q: %s", args, want, reply)
		}
		return err
	}
}

// Flush deletes every key.
func (r *Redis) Flush() error {
	_, err := r.Do("FLUSHALL")
	return err
}

// Snapshot returns the data as it is now, for RestartFrom.
func (r *Redis) Snapshot() ([]byte, error) {
	if _, err := r.Do("SAVE"); err != nil {
		return nil, err
	}
	snapshot, err := os.ReadFile(r.dumpPath())
	return snapshot, errors.Join(err, os.Remove(r.dumpPath()))
}

// RestartFrom crashes the server, if it runs, and brings it back with old data.
func (r *Redis) RestartFrom(snapshot []byte) error {
	if err := r.Kill(); err != nil {
		return err
	}
	if err := os.WriteFile(r.dumpPath(), snapshot, 0o600); err != nil {
		return err
	}
	return errors.Join(r.Start(), os.Remove(r.dumpPath()))
}

func (r *Redis) dumpPath() string { return filepath.Join(r.Dir, "dump.rdb") }

// Stall lets a replica catch up with the server, and then keeps all further writes from it.
func (r *Redis) Stall(replica *Redis) error {
	written, err := r.offset()
	if err != nil {
		return err
	}
	err = waitFor(nil, func(context.Context) error {
		copied, err := replica.offset()
		if err == nil && copied < written {
			return errors.New("the replica is behind")
		}
		return err
	})
	if err != nil {
		return err
	}
	if _, err := r.Do("ACL", "SETUSER", "default", "-psync", "-sync"); err != nil {
		return err
	}
	_, err = r.Do("CLIENT", "KILL", "TYPE", "replica")
	return err
}

// offset is how far the server has got in the stream of replicated writes.
func (r *Redis) offset() (offset int, err error) {
	info, err := r.Do("INFO", "replication")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(info, "master_repl_offset:")
	_, err = fmt.Sscan(rest, &offset)
	return offset, err
}
