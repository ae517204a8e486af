// The touch controls.

// How far the stick's knob can move from its centre, in the units of its SVG.
const KNOB_TRAVEL = 6;

// Each finger that is on a control, by its pointer's id: the `control` element, and what the finger `holds` there.
const fingers = new Map();
// The fingers that have come down since the last frame. A quick tap may have ended again before it.
const newFingers = [];

// Records that the finger of a pointer event, which was last on `control`, is now at the event's position.
function moveFinger({ pointerId, clientX, clientY }, control) {
  if (control.id === "stick") {
    const { x, y, width } = control.getBoundingClientRect();
    const radius = width / 2;
    const offset = [(clientX - x) / radius - 1, (clientY - y) / radius - 1];
    fingers.set(pointerId, { control, holds: { stick: offset } });
  } else {
    // A thumb can roll from one button on to the next.
    const button = document.elementFromPoint(clientX, clientY)?.closest("#jump, #dash, #a, #b") ?? control;
    fingers.set(pointerId, { control: button, holds: { button: Number(button.dataset.button) } });
  }
}

byId("controls").addEventListener("pointerdown", (event) => {
  window.focus();
  moveFinger(event, event.target);
  newFingers.push(fingers.get(event.pointerId));
});
addEventListener("pointermove", (event) => {
  const finger = fingers.get(event.pointerId);
  if (finger) moveFinger(event, finger.control);
});
for (const name of ["pointerup", "pointercancel"]) {
  addEventListener(name, (event) => fingers.delete(event.pointerId));
}
setUsingTouch(matchMedia("(pointer: coarse)").matches);

// Returns what each finger holds in this frame, including any tap that has already ended. Also lights up those controls.
function readFingers() {
  const stillDown = [...fingers.values()];
  const endedTaps = newFingers.splice(0).filter((tap) => !stillDown.some((finger) => finger.control === tap.control));
  const active = [...stillDown, ...endedTaps];
  drawTouchControls(active);
  return active.map((finger) => finger.holds);
}

// Lights up the controls that the `active` fingers are on, and moves the stick's knob to its finger.
function drawTouchControls(active) {
  for (const control of byId("controls").children) {
    control.classList.toggle("held", active.some((finger) => finger.control === control));
  }
  const [x, y] = active.find((finger) => finger.holds.stick)?.holds.stick ?? [0, 0];
  const scale = KNOB_TRAVEL / Math.max(1, Math.hypot(x, y));
  byId("knob").setAttribute("transform", `translate(${x * scale} ${y * scale})`);
}

// Shows the touch controls that suit the module's last reply. They appear only during play.
function updateTouchControls() {
  for (const id of ["dash", "a", "b"]) byId(id).hidden = !reply.buttons.includes(id);
  const isPlaying = reply.screen === "playing";
  document.body.classList.toggle("playing", isPlaying);
  if (!isPlaying) fingers.clear();
}

// Measures the canvas and the touch controls for the module. `maxScale` is the most pixels to a unit that it may paint.
function measurePage(maxScale) {
  const shown = isUsingTouch() ? [...byId("controls").children].filter((control) => !control.hidden) : [];
  const controls = shown.map((control) => {
    const { left, top, right, bottom } = control.getBoundingClientRect();
    return { min: [left, top], max: [right, bottom] };
  });
  // If the controls lie over the level instead of on a panel below it, their container's top is 0.
  const panelTop = byId("controls").getBoundingClientRect().top || null;
  const size = [canvas.clientWidth, canvas.clientHeight];
  return { size, pixel_ratio: devicePixelRatio, max_scale: maxScale, controls, panel_top: panelTop };
}

