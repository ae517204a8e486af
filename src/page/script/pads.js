// Pads

let padButtonsDown = 0;
// A button that has closed a message does nothing in the game.
let isPadIgnored = false;

function readPads() {
  let connected = [];
  try {
    connected = [...navigator.getGamepads()];
  } catch {
    // A frame may be denied them.
  }
  const pads = connected.flatMap((pad, index) => (pad ? [{
    index,
    is_standard: pad.mapping === "standard",
    buttons: pad.buttons.flatMap((button, number) => (button.pressed ? [number] : [])),
    stick: [pad.axes[0] ?? 0, pad.axes[1] ?? 0],
  }] : []));
  const count = pads.flatMap((pad) => pad.buttons).length;
  if (count > padButtonsDown) {
    isPadIgnored = !hasStarted || isDialogOpen();
    if (isDialogOpen()) closeDialog();
    begin();
    startSound();
    useTouch(false);
  }
  padButtonsDown = count;
  if (count === 0) isPadIgnored = false;
  if (!hasStarted || isDialogOpen()) return pads.map((pad) => ({ ...pad, buttons: [], stick: pad.is_standard ? [0, 0] : pad.stick }));
  return isPadIgnored ? pads.map((pad) => ({ ...pad, buttons: [] })) : pads;
}
