// Passes the mouse, the keyboard and the clipboard to the editor.

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);
// Browsers report a notch of the wheel as anything from 50 to 200 pixels, so no event scrolls further than this.
const MAX_WHEEL_PIXELS = 45;
// With Ctrl or Cmd, the editor uses these keys, and the browser keeps all others.
const EDITOR_SHORTCUTS = /^(Key[AOSYZ]|Arrow.*|Backspace|Delete|Home|End)$/;

const keyboard = byId("keyboard");
// The `key` of each key that is held, by its `code`.
const keysDown = new Map();
// Whether one of the editor's text boxes has the keyboard.
let isTyping = false;
let lastModifiers = "";

function takeKeyboard() {
  keyboard.focus({ preventScroll: true });
}

// Tells the editor which modifier keys were held during `event`, if that has changed.
function reportModifiers({ altKey = false, ctrlKey = false, shiftKey = false, metaKey = false }) {
  // Windows reports AltGr, which types letters, as Ctrl with Alt.
  const modifiers = { alt: altKey, ctrl: ctrlKey, shift: shiftKey, command: IS_MAC ? metaKey : ctrlKey && !altKey };
  if (JSON.stringify(modifiers) !== lastModifiers) events.push({ modifiers });
  lastModifiers = JSON.stringify(modifiers);
  return modifiers;
}

function releaseKey(code) {
  if (keysDown.has(code)) events.push({ key: { key: keysDown.get(code), code, pressed: false, repeat: false } });
  keysDown.delete(code);
}

function reportButton(event, pressed) {
  reportModifiers(event);
  const at = [event.offsetX, event.offsetY];
  events.push({ move: at }, { button: { at, button: event.button, pressed } });
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  takeKeyboard();
  startSound();
  reportButton(event, true);
});
canvas.addEventListener("pointerup", (event) => reportButton(event, false));
canvas.addEventListener("pointermove", (event) => {
  // A second button that changes while one is held comes as a move.
  const BUTTON_BITS = [1, 4, 2];
  if (event.button >= 0) reportButton(event, Boolean(event.buttons & BUTTON_BITS[event.button]));
  else events.push({ move: [event.offsetX, event.offsetY] });
});
canvas.addEventListener("pointerleave", () => events.push("leave"));
// These would take the keyboard's focus, open a menu, or paste.
for (const name of ["mousedown", "mouseup", "contextmenu"]) {
  canvas.addEventListener(name, (event) => event.preventDefault());
}
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  reportModifiers(event);
  const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : MAX_WHEEL_PIXELS;
  const limited = (delta) => Math.max(-MAX_WHEEL_PIXELS, Math.min(MAX_WHEEL_PIXELS, delta * scale));
  events.push({ wheel: [limited(event.deltaX), limited(event.deltaY)] });
}, { passive: false });

keyboard.addEventListener("keydown", (event) => {
  const { command } = reportModifiers(event);
  if (event.isComposing || /^F(5|11|12)$/.test(event.code)) return;
  const typesText = isTyping && !command && ([...event.key].length === 1 || ["Dead", "Process"].includes(event.key));
  const isBrowsers = command && !EDITOR_SHORTCUTS.test(event.code) && !/^[aosyz]$/i.test(event.key);
  if (!typesText && !isBrowsers) event.preventDefault();
  startSound();
  keysDown.set(event.code, event.key);
  events.push({ key: { key: event.key, code: event.code, pressed: true, repeat: event.repeat } });
});
keyboard.addEventListener("keyup", (event) => {
  reportModifiers(event);
  // macOS doesn't report other keys' releases while Cmd is down, so releasing Cmd releases them all.
  for (const code of event.key === "Meta" ? [...keysDown.keys()] : [event.code]) releaseKey(code);
});
keyboard.addEventListener("blur", () => {
  for (const code of [...keysDown.keys()]) releaseKey(code);
  reportModifiers({});
  events.push("blur");
});

for (const name of ["input", "compositionend"]) {
  keyboard.addEventListener(name, (event) => {
    if (event.isComposing || !keyboard.value) return;
    events.push({ text: keyboard.value.toWellFormed?.() ?? keyboard.value });
    keyboard.value = "";
  });
}
keyboard.addEventListener("paste", (event) => {
  event.preventDefault();
  events.push({ paste: event.clipboardData.getData("text") });
});
keyboard.addEventListener("copy", () => events.push("copy"));
keyboard.addEventListener("cut", () => events.push("cut"));

