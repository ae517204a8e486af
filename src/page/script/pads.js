// Game pads.

// How many buttons were down in the last frame, on all pads together.
let padButtonCount = 0;
// A button that has started the game or closed the dialog is ignored by the game until every button is released.
let arePadButtonsIgnored = false;

// Returns the state of each connected pad.
function connectedPads() {
  let gamepads;
  try {
    gamepads = [...navigator.getGamepads()];
  } catch {
    // A frame may be denied access to pads.
    return [];
  }
  const pads = [];
  for (const [index, gamepad] of gamepads.entries()) {
    if (!gamepad) continue;
    const buttons = [...gamepad.buttons.keys()].filter((number) => gamepad.buttons[number].pressed);
    const stick = [gamepad.axes[0] ?? 0, gamepad.axes[1] ?? 0];
    pads.push({ index, is_standard: gamepad.mapping === "standard", buttons, stick });
  }
  return pads;
}

// Does what any newly pressed button does outside the game: closes the dialog, and starts the game and its sound.
function onPadButtonPress() {
  arePadButtonsIgnored = !hasStarted || isDialogOpen();
  if (isDialogOpen()) closeDialog();
  startGame();
  startSound();
  setUsingTouch(false);
}

// Returns the state of each pad, as the game should see it in this frame.
function readPads() {
  const pads = connectedPads();
  const buttonCount = pads.flatMap((pad) => pad.buttons).length;
  if (buttonCount > padButtonCount) onPadButtonPress();
  if (buttonCount === 0) arePadButtonsIgnored = false;
  padButtonCount = buttonCount;

  const isGameCovered = !hasStarted || isDialogOpen();
  for (const pad of pads) {
    if (isGameCovered || arePadButtonsIgnored) pad.buttons = [];
    // An unrecognised pad's axes aren't zeroed, because the module would then take a trigger for a stick.
    if (isGameCovered && pad.is_standard) pad.stick = [0, 0];
  }
  return pads;
}

