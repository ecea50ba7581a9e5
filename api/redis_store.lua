-- Every operation on the shared sessions. Redis runs a script whole, so each one is atomic.
local records, revisions, sizes, last_used, finished, total_size = unpack(KEYS)
local operation, id = ARGV[1], ARGV[2]
local max_sessions, max_size, idle_seconds = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local SWEEP_BATCH = 2000

-- Redis's clock, because the servers' own may differ.
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

local function size_of(session)
  return tonumber(redis.call('HGET', sizes, session) or 0)
end

local function size_of_all()
  return tonumber(redis.call('GET', total_size) or 0)
end

local function remove(session)
  local size = size_of(session)
  if size == 0 then return end
  redis.call('DECRBY', total_size, size)
  for _, hash in ipairs({records, revisions, sizes}) do redis.call('HDEL', hash, session) end
  for _, set in ipairs({last_used, finished}) do redis.call('ZREM', set, session) end
end

local function idle(count)
  return redis.call('ZRANGEBYSCORE', last_used, '-inf', now - idle_seconds, 'LIMIT', 0, count)
end

local used = redis.call('ZSCORE', last_used, id)
if used and now - used >= idle_seconds then
  remove(id)
  used = false
end

if operation == 'get' then
  if not used then return false end
  redis.call('ZADD', last_used, now, id)
  local revision = redis.call('HGET', revisions, id)
  if revision == ARGV[6] then return {revision} end
  return {revision, redis.call('HGET', records, id), size_of(id)}

elseif operation == 'put' then
  local expected, revision, record, size, done = ARGV[6], ARGV[7], ARGV[8], tonumber(ARGV[9]), ARGV[10]
  if expected ~= '' and redis.call('HGET', revisions, id) ~= expected then return 'changed' end
  if size > max_size then return 'full' end
  local growth = size - size_of(id)
  while (not used and redis.call('ZCARD', last_used) >= max_sessions)
      or (growth > 0 and size_of_all() + growth > max_size) do
    local oldest = redis.call('ZRANGE', finished, 0, 1)
    local victim = idle(1)[1] or oldest[oldest[1] == id and 2 or 1]
    if not victim or size_of(victim) == 0 then return 'full' end
    remove(victim)
  end
  redis.call('HSET', records, id, record)
  redis.call('HSET', revisions, id, revision)
  redis.call('HSET', sizes, id, size)
  if growth ~= 0 then redis.call('INCRBY', total_size, growth) end
  redis.call('ZADD', last_used, now, id)
  if done == '1' then redis.call('ZADD', finished, now, id) else redis.call('ZREM', finished, id) end
  return 'stored'

elseif operation == 'drop' then
  remove(id)

elseif operation == 'sweep' then
  for _, session in ipairs(idle(SWEEP_BATCH)) do remove(session) end
  return {redis.call('ZCARD', last_used), size_of_all()}
end
