-- Begins a rebuild of the sale KEYS[1], once its stream KEYS[2] is settled.
-- ARGV: the lease, the sale's seconds.
if redis.call('HEXISTS', KEYS[1], 'stock') == 1 then
  return 'ready'
end
if redis.call('XLEN', KEYS[2]) > 0 then
  return 'unsettled'
end
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[1], 'lease', ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2])
return 'leased'
