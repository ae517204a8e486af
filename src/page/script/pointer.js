// The mouse, and a finger on a menu

const SWIPE_PIXELS = 30;
const WHEEL_NOTCH_PIXELS = 50;
const presses = new Map();
let wheelTravel = 0;

const point = ({ clientX, clientY }) => events.push({ point: [clientX / canvas.clientWidth, clientY / canvas.clientHeight] });

canvas.addEventListener("pointermove", (event) => event.pointerType !== "touch" && point(event));
canvas.addEventListener("pointerdown", (event) => {
  window.focus();
  // A thumb that came down in play must not choose from the menu that follows.
  if (event.button === 0 && reply.screen !== "playing") presses.set(event.pointerId, event);
});
canvas.addEventListener("pointerup", (event) => {
  const press = presses.get(event.pointerId);
  // The touch controls come after the tap has been answered, since they change what a menu shows.
  if (event.pointerType === "touch") requestAnimationFrame(() => setTimeout(useTouch, 0, true));
  if (!press) return;
  const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
  point(press);
  if (Math.hypot(x, y) < SWIPE_PIXELS) events.push("click");
  else events.push({ swipe: Math.abs(x) > Math.abs(y) ? [Math.sign(x), 0] : [0, Math.sign(y)] });
});
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (event) => presses.delete(event.pointerId));
canvas.addEventListener("wheel", (event) => {
  if (event.ctrlKey || reply.screen === "playing" || window !== top && !document.hasFocus()) return;
  event.preventDefault();
  wheelTravel += event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_NOTCH_PIXELS);
  if (Math.abs(wheelTravel) < WHEEL_NOTCH_PIXELS) return;
  point(event);
  events.push({ wheel: Math.sign(wheelTravel) });
  wheelTravel = 0;
}, { passive: false });
addEventListener("contextmenu", (event) => isTouch() && !isDialogOpen() && event.preventDefault());

// The touch controls

const fingers = new Map();
// A tap may begin and end between two frames.
let taps = [];

function moveFinger({ pointerId, clientX, clientY }, control) {
  if (control.id === "stick") {
    const { x, y, width } = control.getBoundingClientRect();
    const radius = width / 2;
    fingers.set(pointerId, { control, holds: { stick: [(clientX - x) / radius - 1, (clientY - y) / radius - 1] } });
  } else {
    // A thumb can roll from one move on to the next.
    control = document.elementFromPoint(clientX, clientY)?.closest("#jump, #dash, #a, #b") ?? control;
    fingers.set(pointerId, { control, holds: { button: Number(control.dataset.button) } });
  }
}

byId("controls").addEventListener("pointerdown", (event) => {
  window.focus();
  moveFinger(event, event.target);
  taps.push(fingers.get(event.pointerId));
});
addEventListener("pointermove", (event) => fingers.has(event.pointerId) && moveFinger(event, fingers.get(event.pointerId).control));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (event) => fingers.delete(event.pointerId));
useTouch(matchMedia("(pointer: coarse)").matches);

function readFingers() {
  const held = [...fingers.values()];
  const touched = [...held, ...taps.splice(0).filter((tap) => !held.some((it) => it.control === tap.control))];
  for (const control of byId("controls").children) control.classList.toggle("held", touched.some((it) => it.control === control));
  const [x, y] = touched.find((it) => it.holds.stick)?.holds.stick ?? [0, 0];
  const reach = 6 / Math.max(1, Math.hypot(x, y));
  byId("knob").setAttribute("transform", `translate(${x * reach} ${y * reach})`);
  return touched.map((it) => it.holds);
}

function measure(finest) {
  const shown = isTouch() ? [...byId("controls").children].filter((control) => !control.hidden) : [];
  const controls = shown.map((control) => control.getBoundingClientRect()).map((it) => ({ min: [it.left, it.top], max: [it.right, it.bottom] }));
  const panelTop = byId("controls").getBoundingClientRect().top;
  return { size: [canvas.clientWidth, canvas.clientHeight], pixel_ratio: devicePixelRatio, finest, controls, panel_top: panelTop || null };
}
