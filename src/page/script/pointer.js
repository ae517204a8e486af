// The mouse, and a finger on a menu.

// A press that moves at least this far is a swipe, not a click.
const SWIPE_PIXELS = 30;
const WHEEL_NOTCH_PIXELS = 50;

// The `pointerdown` event of each pointer that is down on a menu, by the pointer's id.
const menuPresses = new Map();
// How far the wheel has turned since the last notch that was reported.
let wheelPixels = 0;

// Tells the module that the pointer is at an event's position.
function reportPointer({ clientX, clientY }) {
  events.push({ point: [clientX / canvas.clientWidth, clientY / canvas.clientHeight] });
}

canvas.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "touch") reportPointer(event);
});

canvas.addEventListener("pointerdown", (event) => {
  window.focus();
  // A thumb that came down during play mustn't choose something from the menu that follows.
  if (event.button === 0 && reply.screen !== "playing") menuPresses.set(event.pointerId, event);
});

canvas.addEventListener("pointerup", (event) => {
  // Touch mode changes a menu's layout, so it is turned on only after the next frame has handled this tap.
  if (event.pointerType === "touch") requestAnimationFrame(() => setTimeout(() => setUsingTouch(true)));
  const press = menuPresses.get(event.pointerId);
  if (!press) return;
  reportPointer(press);
  const across = event.clientX - press.clientX;
  const down = event.clientY - press.clientY;
  if (Math.hypot(across, down) < SWIPE_PIXELS) events.push("click");
  else if (Math.abs(across) > Math.abs(down)) events.push({ swipe: [Math.sign(across), 0] });
  else events.push({ swipe: [0, Math.sign(down)] });
});

for (const name of ["pointerup", "pointercancel"]) {
  addEventListener(name, (event) => menuPresses.delete(event.pointerId));
}

canvas.addEventListener("wheel", (event) => {
  // Ctrl and the wheel zoom, and a player who hasn't clicked in a frame is scrolling the page around it.
  const isScrollingHostPage = window !== top && !document.hasFocus();
  if (event.ctrlKey || isScrollingHostPage || reply.screen === "playing") return;
  event.preventDefault();
  wheelPixels += event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_NOTCH_PIXELS);
  if (Math.abs(wheelPixels) < WHEEL_NOTCH_PIXELS) return;
  reportPointer(event);
  events.push({ wheel: Math.sign(wheelPixels) });
  wheelPixels = 0;
}, { passive: false });

// A long touch would open the context menu.
addEventListener("contextmenu", (event) => {
  if (isUsingTouch() && !isDialogOpen()) event.preventDefault();
});

