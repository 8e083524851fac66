-- Every operation on one job, as one script so that each is atomic. ARGV[1] names the operation.
local plan, counter, chains, settled, keys, ramp, results, arrivals, by_slot, leases, holders, floors, summary =
  unpack(KEYS)

-- One sorted set holds every track's ramp, each in its own band of scores.
local BAND = 1000000

local function add_rung(rung)
  local place = rung.track * BAND + rung.number
  redis.call('SADD', keys, rung.key)
  redis.call('ZADD', ramp, place, string.format('%d:%.0f', place, rung.value))
end

local function value_of(members)
  return members[1] and tonumber(string.match(members[1], ':(%d+)'))
end

local function objection(rung)
  if redis.call('SISMEMBER', keys, rung.key) == 1 then
    return 'level ' .. rung.number .. ' is a duplicate'
  end
  local band = rung.track * BAND
  local place = band + rung.number
  local below = value_of(redis.call('ZREVRANGEBYSCORE', ramp, place - 1, band, 'LIMIT', 0, 1))
  local above = value_of(redis.call('ZRANGEBYSCORE', ramp, place, band + BAND - 1, 'LIMIT', 0, 1))
  if (below and below > rung.value) or (above and above < rung.value) then
    return 'level ' .. rung.number .. ' does not fit between its neighbours'
  end
end

local function last_arrival()
  return tonumber(redis.call('GET', counter) or 0)
end

-- Drops the results of a slot's units below an index.
local function drop_below(slot, index)
  for _, unit in ipairs(redis.call('ZRANGEBYSCORE', by_slot, slot, slot)) do
    if tonumber(string.match(unit, ':(%d+)')) < index then
      redis.call('HDEL', results, unit)
      redis.call('ZREM', arrivals, unit)
      redis.call('ZREM', by_slot, unit)
    end
  end
end

local operations = {}

-- The plan, and its given levels as JSON.
function operations.create()
  if redis.call('EXISTS', plan) == 0 then
    redis.call('SET', plan, ARGV[2])
    for _, rung in ipairs(cjson.decode(ARGV[3])) do add_rung(rung) end
  end
end

-- The base, its chain and the number of fills; then chain, record and rung of each fill; then
-- slot, unit, place and record of each checkpoint and result. A result's place is its unit, and a
-- checkpoint's is the first unit that it does not cover.
function operations.write()
  if redis.call('EXISTS', plan) == 0 then return {'missing', {}} end
  local base, fills = tonumber(ARGV[2]), tonumber(ARGV[4])
  local count, arrival = redis.call('LLEN', chains), last_arrival()
  local count_before, arrival_before = count, arrival
  if base > 0 and redis.call('LINDEX', chains, base - 1) ~= ARGV[3] then return {'diverged', {}} end

  for fill = 0, fills - 1 do
    local slot, at = base + fill, 5 + 3 * fill
    if slot < count then
      if redis.call('LINDEX', chains, slot) ~= ARGV[at] then return {'diverged', {}} end
    else
      local rung = cjson.decode(ARGV[at + 2])
      if rung ~= cjson.null then
        local cause = objection(rung)
        if cause then return {cause, {}} end
        add_rung(rung)
      end
      count = redis.call('RPUSH', chains, ARGV[at])
      redis.call('RPUSH', settled, ARGV[at + 1])
      drop_below(slot, math.huge)
      redis.call('HDEL', floors, slot)
    end
  end

  for at = 5 + 3 * fills, #ARGV, 4 do
    local slot, index, place = ARGV[at], ARGV[at + 1], ARGV[at + 2]
    if tonumber(slot) >= count and tonumber(place) >= tonumber(redis.call('HGET', floors, slot) or 0) then
      local unit = slot .. ':' .. index
      arrival = arrival + 1
      redis.call('HSET', results, unit, ARGV[at + 3])
      redis.call('ZADD', arrivals, arrival, unit)
      redis.call('ZADD', by_slot, slot, unit)
      if place ~= index then
        redis.call('HSET', floors, slot, place)
        drop_below(slot, tonumber(place))
      end
    end
  end
  if #ARGV > 4 then redis.call('DEL', summary) end
  if arrival > arrival_before then redis.call('SET', counter, arrival) end
  return {'done', {count_before, arrival_before, count, arrival}}
end

-- The slots and the arrivals already read, and the size of a page.
function operations.read()
  local from, page = tonumber(ARGV[2]), tonumber(ARGV[4])
  local units = redis.call('ZRANGEBYSCORE', arrivals, '(' .. ARGV[3], '+inf', 'LIMIT', 0, page)
  local records = #units > 0 and redis.call('HMGET', results, unpack(units)) or {}
  local read_to = #units == page and tonumber(redis.call('ZSCORE', arrivals, units[page])) or last_arrival()
  return {redis.call('LRANGE', settled, from, from + page - 1), records, read_to}
end

-- The owner, how long a claim lasts in milliseconds, and the units. Returns the positions of
-- those that another owner holds.
function operations.claim()
  local time = redis.call('TIME')
  local now, lasts = time[1] * 1000 + math.floor(time[2] / 1000), tonumber(ARGV[3])
  for _, unit in ipairs(redis.call('ZRANGEBYSCORE', leases, 0, now, 'LIMIT', 0, 1000)) do
    redis.call('ZREM', leases, unit)
    redis.call('HDEL', holders, unit)
  end
  local refused = {}
  for at = 4, #ARGV do
    local holder = redis.call('HGET', holders, ARGV[at])
    if holder and holder ~= ARGV[2] then
      refused[#refused + 1] = at - 4
    else
      redis.call('HSET', holders, ARGV[at], ARGV[2])
      redis.call('ZADD', leases, now + lasts, ARGV[at])
    end
  end
  redis.call('PEXPIRE', leases, lasts)
  redis.call('PEXPIRE', holders, lasts)
  return refused
end

return operations[ARGV[1]]()
