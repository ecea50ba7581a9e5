-- Every operation on the shared sessions. Redis runs a script whole, so each one is atomic.
--
-- A session is one hash, so eviction takes all of it or none. The other keys only keep count.
-- A Redis at its maxmemory refuses a script only if its first write could add data. So whatever
-- must work there (freeing, renewing, an ordinary step) starts with a write that adds none.
local session, finished = KEYS[1], KEYS[6]
local operation, id = ARGV[1], ARGV[2]
local max_sessions, max_size, idle_seconds, park_after, max_parked = unpack(cjson.decode(ARGV[3]))
local BATCH = 2000

-- Redis's clock, because the servers' own may differ.
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

-- A ledger has sessions by their last use, and their sizes, with the total under ''.
local stored = {order = KEYS[2], sizes = KEYS[3]}
local live = {order = KEYS[4], sizes = KEYS[5]}

local function size_in(ledger, member)
  return tonumber(redis.call('HGET', ledger.sizes, member) or 0)
end

local function strike(ledger, member)
  local size = size_in(ledger, member)
  redis.call('ZREM', ledger.order, member)
  redis.call('HDEL', ledger.sizes, member)
  if size > 0 then redis.call('HINCRBY', ledger.sizes, '', -size) end
end

local function enter(ledger, size, used)
  redis.call('ZADD', ledger.order, used, id)
  redis.call('HINCRBY', ledger.sizes, '', size - size_in(ledger, id))
  redis.call('HSET', ledger.sizes, id, size)
end

local function forget(member)
  redis.call('ZREM', finished, member)
  strike(stored, member)
  strike(live, member)
end

local function up_to(set, moment, count)
  return redis.call('ZRANGEBYSCORE', set, '-inf', moment, 'LIMIT', 0, count)
end

-- Must come before any other write.
local function out_of_memory()
  local reply = redis.pcall('HINCRBY', stored.sizes, '', 0)
  if type(reply) ~= 'table' then return false end
  if not string.find(reply.err, 'OOM') then error(reply) end
  return true
end

-- Sizes whose sessions were evicted from the ledger would be counted for ever.
local function mend_ledgers()
  for _, ledger in ipairs({stored, live}) do
    if redis.call('EXISTS', ledger.order) == 0 then redis.call('DEL', ledger.sizes) end
  end
end

local function fits(size)
  local held = size_in(live, id)
  if held == 0 and redis.call('ZCARD', live.order) >= max_sessions then return false end
  return size <= held or size_in(live, '') + size - held <= max_size
end

local function make_room(size)
  while size <= max_size and not fits(size) do
    local spare = up_to(live.order, now - park_after, 1)[1]
    if not spare then break end
    strike(live, spare)
  end
  return fits(size)
end

local function renew_session()
  redis.call('PEXPIRE', session, math.ceil(idle_seconds * 1000))
end

local function revision()
  return redis.call('HGET', session, 'revision') or '0'
end

if operation == 'get' then
  -- Sends only what the caller lacks.
  local known_revision, known_steps, renews = ARGV[4], tonumber(ARGV[5]), ARGV[6] == '1'
  if revision() == '0' then return false end
  if renews then
    renew_session()
    redis.call('ZADD', stored.order, 'XX', now, id)
    if not redis.call('ZSCORE', finished, id) then redis.call('ZADD', live.order, 'XX', now, id) end
  end
  if revision() == known_revision then return 'current' end
  local reply = redis.call('HMGET', session, 'revision', 'start', 'position', 'key', 'agent')
  for step = known_steps + 1, tonumber(redis.call('HGET', session, 'steps') or 0) do
    table.insert(reply, redis.call('HGET', session, step))
  end
  return reply

elseif operation == 'put' then
  -- The arguments end with the fields to set. A new `start` replaces all that was there.
  local expected, needs_room, is_finished = ARGV[4], ARGV[5] == '1', ARGV[6] == '1'
  local record_size, live_size, FIRST_FIELD = tonumber(ARGV[7]), tonumber(ARGV[8]), 9
  if expected ~= '' and expected ~= revision() then return 'changed' end
  if needs_room and out_of_memory() then return 'out of memory' end
  mend_ledgers()
  if needs_room and not make_room(live_size) then return 'full' end
  local next_revision = string.format('%.0f', math.max(now * 1e6, revision() + 1))
  redis.call('ZREM', finished, id)
  if is_finished then redis.call('ZADD', finished, now, id) end
  if live_size > 0 and (size_in(live, id) > 0 or make_room(live_size)) then
    enter(live, live_size, is_finished and 0 or now)
  else
    strike(live, id)
  end
  enter(stored, record_size, now)
  if ARGV[FIRST_FIELD] == 'start' then redis.call('DEL', session) end
  for index = FIRST_FIELD, #ARGV, 2 do redis.call('HSET', session, ARGV[index], ARGV[index + 1]) end
  redis.call('HSET', session, 'revision', next_revision)
  renew_session()
  return next_revision

elseif operation == 'drop' then
  redis.call('DEL', session)
  forget(id)

elseif operation == 'check' then
  return out_of_memory() and 'out of memory' or 'ready'

elseif operation == 'sweep' then
  -- A script may touch only the keys that it was given, so the caller deletes those that are lost.
  local lost = out_of_memory() and up_to(finished, now - park_after, BATCH) or {}
  mend_ledgers()
  for _, member in ipairs(lost) do forget(member) end
  for _, member in ipairs(up_to(stored.order, now - idle_seconds, BATCH)) do forget(member) end
  local rank = 0
  while #lost < BATCH and size_in(stored, '') > size_in(live, '') + max_parked do
    local member = redis.call('ZRANGE', stored.order, rank, rank)[1]
    if not member then break end
    if size_in(live, member) > 0 then
      rank = rank + 1
    else
      forget(member)
      table.insert(lost, member)
    end
  end
  local count = redis.call('ZCARD', live.order)
  return {lost, count, size_in(live, ''), math.max(0, redis.call('ZCARD', stored.order) - count)}
end
