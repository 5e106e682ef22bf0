-- Adds entries to the inbox KEYS[1], if it exists: idle users cost no memory.
-- ARGV: the capacity, then scores and members.
if redis.call('EXISTS', KEYS[1]) == 0 then
  return 0
end
redis.call('ZADD', KEYS[1], unpack(ARGV, 2))
return redis.call('ZREMRANGEBYRANK', KEYS[1], 1, -1 - ARGV[1])
