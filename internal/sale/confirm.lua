-- Drops the sale KEYS[1] unless it agrees with what SQL has just decided.
-- ARGV, for each ticket: the buyer, the ticket, and 1 if it became an order.
for i = 1, #ARGV, 3 do
  local held = redis.call('HGET', KEYS[1], ARGV[i]) == ARGV[i + 1]
  if held ~= (ARGV[i + 2] == '1') then
    return redis.call('DEL', KEYS[1])
  end
end
return 0
