-- Spends one try of the login code in KEYS[1]. ARGV: the guess, the most tries, and 'keep' or 'spend' for a right code.
local code = redis.call('HGET', KEYS[1], 'code')
if not code then
  return 'none'
end
-- The try is counted first: a Redis that is too full to count must not compare either.
local tries = redis.call('HINCRBY', KEYS[1], 'tries', 1)
if code == ARGV[1] then
  if ARGV[3] == 'keep' then
    redis.call('HINCRBY', KEYS[1], 'tries', -1)
  else
    redis.call('DEL', KEYS[1])
  end
  return 'right'
end
if tries >= tonumber(ARGV[2]) then
  redis.call('DEL', KEYS[1])
  return 'spent'
end
return 'wrong'
