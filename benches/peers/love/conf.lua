function love.conf(settings)
  settings.window.width, settings.window.height, settings.window.vsync = 1280, 720, 0
  -- boxhop's version opens no sound device and no gamepad, so this one does not either.
  for _, unused in ipairs({ "audio", "sound", "joystick", "physics", "video" }) do
    settings.modules[unused] = false
  end
end
