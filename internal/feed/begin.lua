-- Empties the inbox KEYS[1] and labels it with a lease. It now takes pushes, so
-- a blog that commits during the rebuild is not lost. ARGV: the lease, its seconds.
redis.call('DEL', KEYS[1])
redis.call('ZADD', KEYS[1], 0, ARGV[1])
return redis.call('EXPIRE', KEYS[1], ARGV[2])
