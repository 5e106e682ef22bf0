-- Replaces the mark in KEYS[1], unless another instance has. ARGV: what it held when the sweep began, the new mark.
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then
  return 0
end
redis.call('SET', KEYS[1], ARGV[2])
return 1
