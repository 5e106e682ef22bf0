package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/prometheus/procfs"
	"github.com/redis/go-redis/v9"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit/daemon"
)

// hmdp is a running server with hmdp's routes, tables and Redis keys.
type hmdp struct {
	name, address string
	db            *sql.DB
	redis         *redis.Client
	pids          [3]int
}

func openHmdp(ctx context.Context, text string, data *dataset) (*hmdp, error) {
	words := strings.Fields(text)
	if len(words) != 4 {
		return nil, errors.New(`it takes "NAME URL MYSQL_DSN REDIS_URL"`)
	}
	database, badDSN := mysql.ParseDSN(words[2])
	cache, badURL := redis.ParseURL(words[3])
	if err := errors.Join(badDSN, badURL); err != nil {
		return nil, err
	}
	h := &hmdp{name: words[0], address: strings.Trim(strings.TrimPrefix(words[1], "http://"), "/"), redis: redis.NewClient(cache)}
	for i, address := range []string{h.address, cache.Addr, database.Addr} {
		var err error
		if h.pids[i], err = listenerOf(address); err != nil {
			return nil, err
		}
	}
	database.InterpolateParams = true
	connector, err := mysql.NewConnector(database)
	if err != nil {
		return nil, err
	}
	h.db = sql.OpenDB(connector)
	return h, h.load(ctx, data)
}

// listenerOf finds the process behind a loopback address, whose CPU is to be counted.
func listenerOf(address string) (pid int, err error) {
	parsed, err := netip.ParseAddrPort(address)
	if err != nil || !parsed.Addr().IsLoopback() {
		return 0, fmt.Errorf("%s is not a loopback address such as 127.0.0.1:8081", address)
	}
	system, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, err
	}
	const listening = 0x0a
	v4, _ := system.NetTCP()  //nolint:staticcheck // slow only with many sockets
	v6, _ := system.NetTCP6() //nolint:staticcheck // the same
	processes, err := system.AllProcs()
	for _, socket := range append(v4, v6...) {
		if socket.St != listening || socket.LocalPort != uint64(parsed.Port()) {
			continue
		}
		for _, process := range processes {
			if files, _ := process.FileDescriptorTargets(); slices.Contains(files, fmt.Sprintf("socket:[%d]", socket.Inode)) {
				return process.PID, nil
			}
		}
	}
	return 0, errors.Join(err, fmt.Errorf("no process of yours listens on %s", address))
}

func (h *hmdp) server() server {
	return server{h.name, h.address, connections, func() [3]time.Duration {
		return [3]time.Duration{daemon.CPUTime(h.pids[0]), daemon.CPUTime(h.pids[1]), daemon.CPUTime(h.pids[2])}
	}}
}

func (h *hmdp) dialect() dialect {
	return dialect{accepted: []byte(`"success":true`), liked: []byte(`"isLike":true`), soldOut: []byte("库存不足")}
}

func hmdpToken(user int) string {
	if user == guest {
		return ""
	}
	return fmt.Sprint("bench", user)
}

func (h *hmdp) shop(user, shop int) []byte {
	return request(http.MethodGet, fmt.Sprint("/shop/", rowOf(shop)), hmdpToken(user), "")
}

func (h *hmdp) viewer(user int) []byte {
	return request(http.MethodGet, "/user/me", hmdpToken(user), "")
}

func (h *hmdp) hot(user int) []byte {
	return request(http.MethodGet, "/blog/hot?current=1", hmdpToken(user), "")
}

func (h *hmdp) feed(user int) []byte {
	return request(http.MethodGet, fmt.Sprint("/blog/of/follow?offset=0&lastId=", time.Now().UnixMilli()), hmdpToken(user), "")
}

func (h *hmdp) toggleLike(user, blog int) []byte {
	return request(http.MethodPut, fmt.Sprint("/blog/like/", rowOf(blog)), hmdpToken(user), "")
}

func (h *hmdp) storedLikes(ctx context.Context, blog int) (int, error) {
	return h.count(ctx, `SELECT liked FROM tb_blog WHERE id = ?`, rowOf(blog))
}

func (h *hmdp) openSale(ctx context.Context, stock int) (func(int) []byte, func() (int, error), error) {
	answer, err := call(ctx, h.server(), request(http.MethodPost, "/voucher/seckill", hmdpToken(0), fmt.Sprintf(
		`{"shopId":1,"title":"Half off","payValue":5000,"actualValue":10000,"type":1,"status":1,"stock":%d,"beginTime":%q,"endTime":%q}`,
		stock, hoursFromNow(-1), hoursFromNow(1))), `"success":true`)
	id := gjson.GetBytes(answer, "data").Int()
	buy := func(user int) []byte {
		return request(http.MethodPost, fmt.Sprint("/voucher-order/seckill/", id), hmdpToken(user), "")
	}
	return buy, func() (int, error) {
		// The stock changes with each order, and is cheaper to poll than their count.
		if left, err := h.count(ctx, `SELECT stock FROM tb_seckill_voucher WHERE voucher_id = ?`, id); left > 0 || err != nil {
			return stock - left, err
		}
		return h.count(ctx, `SELECT count(*) FROM tb_voucher_order WHERE voucher_id = ?`, id)
	}, err
}

func (h *hmdp) count(ctx context.Context, query string, args ...any) (count int, err error) {
	err = h.db.QueryRowContext(ctx, query, args...).Scan(&count)
	return count, err
}
