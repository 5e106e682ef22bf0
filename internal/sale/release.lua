-- Returns one order's stock to the sale KEYS[1]. It goes by ticket, so it does
-- nothing twice, or after a rebuild that already counted the return.
-- ARGV: the buyer, the ticket.
if redis.call('HEXISTS', KEYS[1], 'stock') == 0 then
  -- A rebuild under way may have read SQL before this return.
  return redis.call('DEL', KEYS[1])
end
if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then
  return 0
end
redis.call('HDEL', KEYS[1], ARGV[1])
redis.call('HINCRBY', KEYS[1], 'returned', 1)
return redis.call('HINCRBY', KEYS[1], 'stock', 1)
