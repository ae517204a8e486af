-- Does the same work as src/bin/rectangles.rs. LÖVE batches the rectangles by itself.
local boxes = {}
for number = 1, 10000 do
  boxes[number] = {
    x = number * 7919 % 1280, y = number * 104729 % 719,
    across = 2 * math.cos(number), down = 2 * math.sin(number),
    red = number * 7 % 256 / 255, green = number * 13 % 256 / 255, blue = number * 29 % 256 / 255,
  }
end

-- The usual loop, without its sleep of a millisecond a frame.
function love.run()
  local frame = 0
  return function()
    love.event.pump()
    love.event.clear()
    love.graphics.clear()
    for _, box in ipairs(boxes) do
      box.x, box.y = (box.x + box.across) % 1280, (box.y + box.down) % 720
      love.graphics.setColor(box.red, box.green, box.blue)
      love.graphics.rectangle("fill", box.x, box.y, 8, 8)
    end
    love.graphics.present()
    if frame % 200 == 0 then
      print(frame)
      io.stdout:flush()
    end
    frame = frame + 1
  end
end
