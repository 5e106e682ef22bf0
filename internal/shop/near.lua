-- Lists the members of the map KEYS[1] inside a circle, or answers 'cold'.
-- ARGV: longitude, latitude, metres.
if redis.call('EXISTS', KEYS[1]) == 0 then
  return 'cold'
end
return redis.call('GEORADIUS_RO', KEYS[1], ARGV[1], ARGV[2], ARGV[3], 'm')
