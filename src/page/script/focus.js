// Starts the game when it gets the player's attention, and pauses it when it loses that.

// Takes the keyboard's focus, and starts the game if it has loaded and hasn't started yet.
function startGame() {
  window.focus();
  const hasLoaded = Boolean(window.boxhop);
  if (hasStarted || !hasLoaded) return;
  hasStarted = true;
  showStatus("");
  canvas.focus();
}

// Pauses the game, and forgets what is held, because the page won't be told when it is released.
function interruptGame() {
  if (hasStarted) events.push("interrupted");
  fingers.clear();
  keysDown.clear();
}

byId("status").addEventListener("click", startGame);
addEventListener("pointerdown", startSound);
addEventListener("pointerup", startSound);
addEventListener("blur", interruptGame);
addEventListener("gamepaddisconnected", interruptGame);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) interruptGame();
});

