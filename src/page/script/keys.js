// The keyboard.

// The `code` of each key that is held.
const keysDown = new Set();

// Returns whether a key press is a shortcut such as Ctrl-R or F5, which should be left to the browser. It isn't one if
// the player has bound that key or that modifier.
function isBrowserShortcut(event) {
  const isUnbound = (name) => !reply.claimed.includes(name);
  if (/^(Tab|F5|F11|F12)$/.test(event.code)) return isUnbound(event.code);
  if (/^(Arrow|Space)/.test(event.code)) return false;
  return ["Control", "Alt", "Meta"].some((modifier) => event.getModifierState(modifier) && isUnbound(modifier));
}

// Returns the character on the key that was pressed, or null if it has none or a modifier may have changed it.
function unmodifiedCharacter(event) {
  const hasModifier = event.shiftKey || event.ctrlKey || event.altKey || event.metaKey || event.getModifierState("AltGraph");
  const isOneCharacter = [...event.key].length === 1;
  return isOneCharacter && !hasModifier ? event.key : null;
}

addEventListener("keydown", (event) => {
  if (isDialogOpen()) {
    // The Enter that opened the dialog may still be held, and would close it again.
    if (event.repeat) event.preventDefault();
    else if (event.code === "Escape") closeDialog();
    return;
  }
  if (!isBrowserShortcut(event)) event.preventDefault();
  startSound();
  if (!hasStarted) {
    startGame();
    return;
  }
  setUsingTouch(false);
  if (!event.repeat) events.push({ "key-down": { code: event.code, typed: unmodifiedCharacter(event) } });
  keysDown.add(event.code);
});

addEventListener("keyup", (event) => {
  // Releasing Alt would open the browser's menu.
  if (reply.claimed.includes(event.key)) event.preventDefault();
  // macOS doesn't report other keys' releases while Cmd is down, so releasing Cmd releases them all.
  const released = event.key === "Meta" ? [event.code, ...keysDown] : [event.code];
  for (const code of released) {
    keysDown.delete(code);
    events.push({ "key-up": code });
  }
});

// A page can't stop Ctrl-W from closing it, and a player who has bound Ctrl may well press both. So ask first.
addEventListener("beforeunload", (event) => {
  const isControlDown = keysDown.has("ControlLeft") || keysDown.has("ControlRight");
  if (isControlDown && reply.screen === "playing" && reply.claimed.includes("Control")) event.preventDefault();
});

