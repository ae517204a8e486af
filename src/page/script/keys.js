// The focus

const isTouch = () => document.body.classList.contains("touch");
const useTouch = (on) => document.body.classList.toggle("touch", on);

function begin() {
  window.focus();
  if (hasStarted || !window.boxhop) return;
  hasStarted = true;
  say("");
  canvas.focus();
}

function interrupt() {
  if (hasStarted) events.push("interrupted");
  fingers.clear();
  keysDown.clear();
}

byId("word").addEventListener("click", begin);
for (const name of ["pointerdown", "pointerup"]) addEventListener(name, startSound);
for (const name of ["blur", "gamepaddisconnected"]) addEventListener(name, interrupt);
document.addEventListener("visibilitychange", () => document.hidden && interrupt());
document.addEventListener("fullscreenchange", () => events.push({ "full-screen": !!document.fullscreenElement }));

// Keys

const keysDown = new Set();

// The browser keeps a shortcut such as Ctrl-R or F5, unless the player has bound that modifier or that key.
function isForTheBrowser(event) {
  const isFree = (name) => !reply.claimed.includes(name);
  if (/^(Tab|F5|F11|F12)$/.test(event.code)) return isFree(event.code);
  const isMove = /^(Arrow|Space)/.test(event.code);
  return !isMove && ["Control", "Alt", "Meta"].some((name) => event.getModifierState(name) && isFree(name));
}

addEventListener("keydown", (event) => {
  if (isDialogOpen()) {
    if (event.repeat) event.preventDefault();
    else if (event.code === "Escape") closeDialog();
    return;
  }
  if (!isForTheBrowser(event)) event.preventDefault();
  startSound();
  if (!hasStarted) return begin();
  useTouch(false);
  const isPlain = !(event.shiftKey || event.ctrlKey || event.altKey || event.metaKey || event.getModifierState("AltGraph"));
  const typed = [...event.key].length === 1 && isPlain ? event.key : null;
  if (!event.repeat) events.push({ down: [event.code, typed] });
  keysDown.add(event.code);
});

addEventListener("keyup", (event) => {
  // Letting go of Alt would open the browser's menu.
  if (reply.claimed.includes(event.key)) event.preventDefault();
  // macOS reports no other key's release while Cmd is down.
  for (const code of event.key === "Meta" ? [event.code, ...keysDown] : [event.code]) {
    keysDown.delete(code);
    events.push({ up: code });
  }
});

// No page can keep Ctrl-W from closing it, and a player who has bound Ctrl may well press both.
addEventListener("beforeunload", (event) => {
  const holdsControl = keysDown.has("ControlLeft") || keysDown.has("ControlRight");
  if (holdsControl && reply.screen === "playing" && reply.claimed.includes("Control")) event.preventDefault();
});
