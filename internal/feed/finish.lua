-- Merges entries into the inbox KEYS[1], if it still has the builder's lease.
-- ARGV: the lease, the label, its seconds, the capacity, then scores and members.
if redis.call('ZREM', KEYS[1], ARGV[1]) == 0 then
  return 0
end
redis.call('ZADD', KEYS[1], 0, ARGV[2], unpack(ARGV, 5))
redis.call('ZREMRANGEBYRANK', KEYS[1], 1, -1 - ARGV[4])
return redis.call('EXPIRE', KEYS[1], ARGV[3])
