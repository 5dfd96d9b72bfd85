-- For wrk: asks Shop.java for random baskets, checks each answer, and ends with "REQUESTS FAILURES".
local threads = {}
wrong = 0

function setup(thread)
  table.insert(threads, thread)
end

function request()
  return wrk.format("GET", "/?basket=" .. math.random(100000))
end

function response(status, headers, body)
  local id, total = body:match("^<h1>(%d+)</h1>.*<b>(%d+)</b>$")
  if status ~= 200 or not id or tonumber(total) ~= 20 * id + 190 then wrong = wrong + 1 end
end

function done(summary)
  local errors = summary.errors
  local failures = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do failures = failures + thread:get("wrong") end
  print(summary.requests .. " " .. failures)
end
