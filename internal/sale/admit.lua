-- Admits a buyer to the sale KEYS[1], and queues the ticket in the stream KEYS[2].
-- A second run finds the buyer's ticket and takes nothing more.
-- ARGV: the buyer, the ticket, the time in milliseconds, the stream's seconds.
local sale = redis.call('HMGET', KEYS[1], 'stock', 'begins', 'ends', 'price', ARGV[1])
if not sale[1] then
  return 'cold'
end
if sale[5] then
  return {'holds', sale[4], sale[5]}
end
local now = tonumber(ARGV[3])
if now >= tonumber(sale[3]) then
  return 'late'
end
if now < tonumber(sale[2]) then
  return 'early'
end
if tonumber(sale[1]) < 1 then
  return 'gone'
end
local entry = redis.call('XADD', KEYS[2], '*', 'buyer', ARGV[1], 'ticket', ARGV[2])
redis.call('EXPIRE', KEYS[2], ARGV[4])
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2], 'stock', sale[1] - 1)
return {'admitted', sale[4], entry}
