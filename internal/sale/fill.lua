-- Adds fields to the sale KEYS[1] while the builder's lease lasts. The field
-- 'stock' comes last and opens the sale. ARGV: the lease, then fields and values.
if redis.call('HGET', KEYS[1], 'lease') ~= ARGV[1] or redis.call('HEXISTS', KEYS[1], 'stock') == 1 then
  return 0
end
return redis.call('HSET', KEYS[1], unpack(ARGV, 2))
