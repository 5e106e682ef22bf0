-- Makes the draft KEYS[3] the map KEYS[1], if the builder still holds the lease
-- KEYS[2] and the draft is whole. ARGV: the lease's token, the number of shops.
if redis.call('GET', KEYS[2]) == ARGV[1] and redis.call('ZCARD', KEYS[3]) == tonumber(ARGV[2]) then
  redis.call('RENAME', KEYS[3], KEYS[1])
  redis.call('DEL', KEYS[2])
end
return redis.call('DEL', KEYS[3])
