-- Every operation on the shared sessions. Redis runs a script whole, so each one is atomic.
--
-- A Redis at its maxmemory refuses a script only if its first write could add data. So whatever
-- must work there (freeing, renewing, an ordinary step) starts with a deletion.
local records, revisions, step_keys = 'panchayat:records', 'panchayat:revisions', 'panchayat:keys'
local sizes, total_size = 'panchayat:sizes', 'panchayat:total_size'
local last_used, finished = 'panchayat:last_used', 'panchayat:finished'
local operation, id = ARGV[1], ARGV[2]
local max_sessions, max_size, idle_seconds = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local BATCH, NO_LIST = 2000, -1

-- Redis's clock, because the servers' own may differ.
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

local function actions_of(session)
  return 'panchayat:actions:' .. session
end

local function size_of(session)
  return tonumber(redis.call('HGET', sizes, session) or 0)
end

local function size_of_all()
  return tonumber(redis.call('GET', total_size) or 0)
end

local function remove(session)
  local size = size_of(session)
  redis.call('DEL', actions_of(session))
  for _, hash in ipairs({records, revisions, step_keys, sizes}) do redis.call('HDEL', hash, session) end
  for _, set in ipairs({last_used, finished}) do redis.call('ZREM', set, session) end
  if size > 0 then redis.call('DECRBY', total_size, size) end
end

local function remove_up_to(set, moment)
  for _, session in ipairs(redis.call('ZRANGEBYSCORE', set, '-inf', moment, 'LIMIT', 0, BATCH)) do
    remove(session)
  end
end

local function renew()
  redis.call('ZREM', last_used, id)
  redis.call('ZADD', last_used, now, id)
end

-- Must come before any other write. A full Redis loses its finished sessions here.
local function out_of_memory()
  local reply = redis.pcall('INCRBY', total_size, 0)
  if type(reply) ~= 'table' then return false end
  if not string.find(reply.err, 'OOM') then error(reply) end
  remove_up_to(finished, now)
  return true
end

-- Drops no finished session unless that makes enough room.
local function make_room(growth)
  local is_new = size_of(id) == 0
  local sessions_over = is_new and redis.call('ZCARD', last_used) + 1 - max_sessions or 0
  local bytes_over = size_of_all() + growth - max_size
  local victims, offset = {}, 0
  while #victims < sessions_over or bytes_over > 0 do
    local victim = redis.call('ZRANGEBYSCORE', finished, '-inf', now, 'LIMIT', offset, 1)[1]
    if not victim then return false end
    if victim ~= id then
      table.insert(victims, victim)
      bytes_over = bytes_over - size_of(victim)
    end
    offset = offset + 1
  end
  for _, victim in ipairs(victims) do remove(victim) end
  return true
end

local function is_live()
  local used = redis.call('ZSCORE', last_used, id)
  return used and now - used < idle_seconds
end

-- The length of the list of actions. A record in format 1 has none, whatever an earlier one left.
local function listed(known_actions)
  return known_actions == NO_LIST and NO_LIST or redis.call('LLEN', actions_of(id))
end

if operation == 'get' then
  -- Sends only what the caller lacks: the record if it is another, and the actions after its own.
  local known_id, known_actions, renews = ARGV[6], tonumber(ARGV[7]), ARGV[8] == '1'
  if not is_live() then return false end
  if renews then renew() end
  local record_id = redis.call('HGET', revisions, id)
  local same = record_id == known_id and listed(known_actions) >= known_actions
  if same and listed(known_actions) == known_actions then return 'current' end
  return {
    record_id,
    not same and redis.call('HGET', records, id),
    redis.call('LRANGE', actions_of(id), same and known_actions or 0, -1),
    redis.call('HGET', step_keys, id),
    size_of(id),
  }

elseif operation == 'put' then
  -- With no record, the actions are appended. With one, they replace those that were there.
  local known_id, known_actions, record_id, record = ARGV[6], tonumber(ARGV[7]), ARGV[8], ARGV[9]
  local size, ordinary, step_key, grace = tonumber(ARGV[10]), ARGV[11] == '1', ARGV[12], ARGV[13]
  local FIRST_ACTION = 14
  if known_id ~= '' and not (is_live() and redis.call('HGET', revisions, id) == known_id
      and listed(known_actions) == known_actions) then
    return 'changed'
  end
  if not ordinary then
    if out_of_memory() then return 'out of memory' end
    remove_up_to(last_used, now - idle_seconds)
    if size > size_of(id) and not make_room(size - size_of(id)) then return 'full' end
  end
  renew()
  if record ~= '' then
    redis.call('DEL', actions_of(id))
    redis.call('HSET', records, id, record)
    redis.call('HSET', revisions, id, record_id)
  end
  for index = FIRST_ACTION, #ARGV do redis.call('RPUSH', actions_of(id), ARGV[index]) end
  redis.call('HSET', step_keys, id, step_key)
  if size ~= size_of(id) then
    redis.call('INCRBY', total_size, size - size_of(id))
    redis.call('HSET', sizes, id, size)
  end
  if grace == '' then redis.call('ZREM', finished, id) else redis.call('ZADD', finished, now + grace, id) end
  return 'stored'

elseif operation == 'drop' then
  remove(id)

elseif operation == 'check' then
  return out_of_memory() and 'out of memory' or 'ready'

elseif operation == 'sweep' then
  out_of_memory()
  remove_up_to(last_used, now - idle_seconds)
  return {redis.call('ZCARD', last_used), size_of_all()}
end
