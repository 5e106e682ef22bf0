-- Returns the label of the inbox KEYS[1], its size, and its newest entries
-- below a score. ARGV: that score, the most entries.
return {
  redis.call('ZRANGE', KEYS[1], 0, 0)[1] or '',
  redis.call('ZCARD', KEYS[1]) - 1,
  table.concat(redis.call('ZREVRANGEBYSCORE', KEYS[1], '(' .. ARGV[1], '(0', 'LIMIT', 0, ARGV[2]), ' '),
}
