-- Adds to the debt in KEYS[1], which holds the time at which the debt runs out.
-- ARGV, in microseconds: what is already spent, the cost that is asked for, the most debt allowed.
-- Returns the new debt, and the time until the cost fits, which is 0 if it was added.
local spent, cost, limit = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local clock = redis.call('TIME')
local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])
local debt = math.max(0, (tonumber(redis.call('GET', KEYS[1]) or 0)) - now)
debt = math.max(0, debt + spent)

local wait = math.max(0, debt + cost - limit)
if wait == 0 then
  debt = debt + cost
elseif spent == 0 then
  return {debt, wait}
end
if debt == 0 then
  redis.call('DEL', KEYS[1])
else
  redis.call('SET', KEYS[1], string.format('%.0f', now + debt), 'PX', string.format('%.0f', math.ceil(debt / 1000)))
end
return {debt, wait}
