-- Replaces KEYS[1] with ARGV[2] if it still begins with the header ARGV[1].
-- ARGV[3] is its new life in milliseconds; with 0 the expiry stays.
if redis.call('GETRANGE', KEYS[1], 0, #ARGV[1] - 1) ~= ARGV[1] then
  return 0
end
if ARGV[3] ~= '0' then
  redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
else
  redis.call('SET', KEYS[1], ARGV[2], 'KEEPTTL')
end
return 1
