-- Replaces the login code in KEYS[1]. ARGV: the code, its life in seconds.
redis.call('HSET', KEYS[1], 'code', ARGV[1], 'tries', 0)
return redis.call('EXPIRE', KEYS[1], ARGV[2])
