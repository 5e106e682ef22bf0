package daemon

import (
	"errors"
	"strconv"
)

// Cluster is a Redis Cluster of three masters.
type Cluster struct {
	Nodes []*Redis
	URL   string
}

// StartCluster returns once every node serves its third of the slots.
func StartCluster() (*Cluster, error) {
	c := &Cluster{}
	if err := c.form(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	c.URL = "redis+cluster://" + c.Nodes[0].Addr + "?addr=" + c.Nodes[1].Addr + "&addr=" + c.Nodes[2].Addr
	return c, nil
}

func (c *Cluster) form() error {
	const nodes, slots = 3, 16384
	for i := range nodes {
		node, err := c.join()
		if err != nil {
			return err
		}
		if _, err := node.Do("CLUSTER", "ADDSLOTSRANGE", i*slots/nodes, (i+1)*slots/nodes-1); err != nil {
			return err
		}
	}
	for _, node := range c.Nodes {
		if err := waitFor(nil, node.replies("cluster_state:ok", "CLUSTER", "INFO")); err != nil {
			return err
		}
	}
	return nil
}

// join starts a node, and introduces it to the others.
func (c *Cluster) join() (*Redis, error) {
	busPort, err := FreePort()
	if err != nil {
		return nil, err
	}
	node, err := StartRedis("cluster-enabled yes", "cluster-port "+strconv.Itoa(busPort))
	if err != nil {
		return nil, err
	}
	others := c.Nodes
	c.Nodes = append(c.Nodes, node)
	return node, eachRedis(others, func(other *Redis) error {
		_, err := other.Do("CLUSTER", "MEET", "127.0.0.1", node.port, busPort)
		return err
	})
}

// AddReplica returns a new node once it has copied a master.
func (c *Cluster) AddReplica(master *Redis) (*Redis, error) {
	id, err := master.Do("CLUSTER", "MYID")
	if err != nil {
		return nil, err
	}
	replica, err := c.join()
	if err != nil {
		return nil, err
	}
	// The replica refuses until it has heard of the master.
	if err := waitFor(nil, replica.replies("OK", "CLUSTER", "REPLICATE", id)); err != nil {
		return nil, err
	}
	// The nodes learn of the replica by gossip, and a client may ask any of them.
	err = eachRedis(c.Nodes, func(node *Redis) error { return waitFor(nil, node.replies(replica.Addr, "CLUSTER", "REPLICAS", id)) })
	if err != nil {
		return nil, err
	}
	return replica, waitFor(nil, replica.replies("master_link_status:up", "INFO", "replication"))
}

// TakeOver promotes a replica, whatever it has missed, and waits until its master has stepped down.
func (c *Cluster) TakeOver(master, replica *Redis) error {
	if _, err := replica.Do("CLUSTER", "FAILOVER", "TAKEOVER"); err != nil {
		return err
	}
	return waitFor(nil, master.replies("role:slave", "INFO", "replication"))
}

// Flush deletes every key on every node.
func (c *Cluster) Flush() error { return eachRedis(c.Nodes, (*Redis).Flush) }

// Close ends every node.
func (c *Cluster) Close() error { return eachRedis(c.Nodes, (*Redis).Close) }

const sentinelMasterName = "tandian"

// Sentinel is a master, its replica and a Sentinel that watches them.
type Sentinel struct {
	Master, Replica, Watcher *Redis
	URL                      string
}

// StartSentinel returns once the replica could take over.
func StartSentinel() (*Sentinel, error) {
	s := &Sentinel{}
	if err := s.form(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.URL = "redis+sentinel://" + s.Watcher.Addr + "?master_name=" + sentinelMasterName
	return s, nil
}

func (s *Sentinel) form() (err error) {
	if s.Master, err = StartRedis(); err != nil {
		return err
	}
	if s.Replica, err = StartRedis("replicaof 127.0.0.1 " + s.Master.port); err != nil {
		return err
	}
	if err := waitFor(nil, s.Replica.replies("master_link_status:up", "INFO", "replication")); err != nil {
		return err
	}
	if s.Watcher, err = StartWatcher(s.Master); err != nil {
		return err
	}
	return waitFor(nil, s.Watcher.replies("master-link-status ok", "SENTINEL", "REPLICAS", sentinelMasterName))
}

// StartWatcher starts a lone Sentinel that knows master as "tandian", with further lines of its configuration.
func StartWatcher(master *Redis, settings ...string) (*Redis, error) {
	return startRedisServer(append([]string{
		"sentinel monitor " + sentinelMasterName + " 127.0.0.1 " + master.port + " 1",
		"sentinel down-after-milliseconds " + sentinelMasterName + " 1000",
		"sentinel failover-timeout " + sentinelMasterName + " 5000",
	}, settings...), "--sentinel")
}

// Failover crashes the master and waits until the replica has taken over. The
// two then swap fields, so Replica is the dead server.
func (s *Sentinel) Failover() error {
	if err := s.Master.Kill(); err != nil {
		return err
	}
	s.Master, s.Replica = s.Replica, s.Master
	return waitFor(nil, s.Watcher.replies(s.Master.port, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", sentinelMasterName))
}

// Close ends all three servers.
func (s *Sentinel) Close() error {
	return eachRedis([]*Redis{s.Watcher, s.Replica, s.Master}, (*Redis).Close)
}

func eachRedis(servers []*Redis, do func(*Redis) error) (err error) {
	for _, server := range servers {
		if server != nil {
			err = errors.Join(err, do(server))
		}
	}
	return err
}
