// Joins the browser to the module. `mod.rs` says what a call and a reply hold.
"use strict";

const canvas = document.querySelector("canvas");
const byId = (id) => document.getElementById(id);
const say = (text) => { byId("word").textContent = text; };

let events = [];
let storedElsewhere = {};

// Storage

let isRefused = false;

function withStorage(work) {
  try {
    return work(localStorage);
  } catch {
    if (!isRefused) events.push("refused");
    isRefused = true;
  }
}

addEventListener("storage", ({ key, newValue }) => {
  if (key?.startsWith("boxhop/") && newValue !== null) storedElsewhere[key] = newValue;
});

// Sound, which a browser allows only after a key, a click or a touch

const SAMPLE_RATE = 44100;
const buffers = new Map();
let speaker, musicLag;

function startSound() {
  if (!speaker && window.AudioContext) {
    const context = new AudioContext();
    speaker = new DynamicsCompressorNode(context, { threshold: -6, knee: 6, ratio: 20, attack: 0.001 });
    speaker.connect(context.destination);
  }
  speaker?.context.resume().catch(() => {});
}

function play(memory, [address, length, volume, beat]) {
  if (!speaker || length === 0 || beat !== null && speaker.context.state !== "running") return;
  let buffer = beat === null && buffers.get(address);
  if (!buffer) {
    buffer = new AudioBuffer({ length, sampleRate: SAMPLE_RATE });
    buffer.copyToChannel(new Float32Array(memory.buffer, address, length), 0);
    // Only a cue's samples stay where they are.
    if (beat === null) buffers.set(address, buffer);
  }
  const source = new AudioBufferSourceNode(speaker.context, { buffer });
  source.connect(new GainNode(speaker.context, { gain: volume })).connect(speaker);
  // As in `engine/mixer.rs`, music keeps to its own times, a little late.
  const now = speaker.context.currentTime;
  if (beat !== null && !(beat + musicLag >= now && beat + musicLag < now + 0.15)) musicLag = now + 0.05 - beat;
  source.start(beat === null ? 0 : beat + musicLag);
}

// Keys, the mouse and the focus

const takeFocus = () => { window.focus(); canvas.focus(); say(""); };
const interrupt = () => { events.push("interrupted"); fingers.clear(); };

addEventListener("keydown", (event) => {
  // The browser keeps its own shortcuts.
  if (event.ctrlKey || event.metaKey || event.altKey || /^(Tab|F5|F11|F12)$/.test(event.code)) return;
  event.preventDefault();
  startSound();
  document.body.classList.remove("touch");
  const typed = [...event.key].length === 1 && !event.shiftKey ? event.key : null;
  if (!event.repeat) events.push({ down: [event.code, typed] });
});
addEventListener("keyup", (event) => events.push({ up: event.code }));

const point = (event) => events.push({ point: [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight] });
canvas.addEventListener("pointermove", point);
canvas.addEventListener("click", (event) => { point(event); events.push("click"); });
addEventListener("pointerdown", (event) => {
  takeFocus();
  if (event.pointerType === "touch") document.body.classList.add("touch");
});
for (const name of ["pointerdown", "pointerup"]) addEventListener(name, startSound);
for (const name of ["blur", "gamepaddisconnected"]) addEventListener(name, interrupt);
addEventListener("contextmenu", (event) => document.body.classList.contains("touch") && event.preventDefault());
document.addEventListener("visibilitychange", () => document.hidden && interrupt());
document.addEventListener("fullscreenchange", () => events.push({ "full-screen": !!document.fullscreenElement }));

// Pads, and the touch controls, which act as one

const fingers = new Map();
// A tap may begin and end between two frames.
let taps = [];

function moveFinger({ pointerId, clientX, clientY }, control) {
  const stick = [0, 0];
  if (control.id === "stick") {
    const { x, y, width, height } = control.getBoundingClientRect();
    stick[0] = (clientX - x - width / 2) / (width / 4);
    stick[1] = (clientY - y - height / 2) / (height / 2);
  } else {
    // A thumb can roll from one button on to the next.
    control = document.elementFromPoint(clientX, clientY)?.closest("[data-button]") ?? control;
  }
  fingers.set(pointerId, { control, stick, buttons: control.dataset.button ? [Number(control.dataset.button)] : [] });
}

byId("controls").addEventListener("pointerdown", (event) => {
  moveFinger(event, event.target);
  taps.push(fingers.get(event.pointerId));
});
addEventListener("pointermove", (event) => fingers.has(event.pointerId) && moveFinger(event, fingers.get(event.pointerId).control));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (event) => fingers.delete(event.pointerId));
document.body.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);

function pads() {
  const touched = [...fingers.values(), ...taps.splice(0)];
  for (const control of byId("controls").children) control.classList.toggle("held", touched.some((it) => it.control === control));
  let real = [];
  try {
    real = [...navigator.getGamepads()].filter(Boolean);
  } catch {
    // A frame may be denied them.
  }
  const down = (pad) => pad.buttons.flatMap((button, number) => (button.pressed ? [number] : []));
  return [...touched, ...real.map((pad) => ({ buttons: down(pad), stick: [pad.axes[0] ?? 0, pad.axes[1] ?? 0] }))]
    .map(({ buttons, stick }) => ({ buttons, stick }));
}

// The module

async function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

function download([name, text]) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function start() {
  const module = (await WebAssembly.instantiate(await unpack("module"))).instance.exports;
  const { memory } = module;
  const send = (bytes, value) => {
    const json = new TextEncoder().encode(JSON.stringify(value));
    const address = module.boxhop_inbox(bytes.length + json.length) >>> 0;
    new Uint8Array(memory.buffer).set(bytes, address);
    new Uint8Array(memory.buffer).set(json, address + bytes.length);
  };
  const receive = (address) => {
    const bytes = new Uint8Array(memory.buffer, address >>> 0);
    return JSON.parse(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
  };

  const pack = await unpack("pack");
  const stored = withStorage((storage) => Object.entries(storage).filter(([key]) => key.startsWith("boxhop/")));
  module.main(0, 0);
  send(pack, Object.fromEntries(stored ?? []));
  const problem = receive(module.boxhop_open(pack.length));
  if (problem) throw new Error(problem);
  window.boxhop = { recording: () => receive(module.boxhop_recording()), screen: "loading" };

  const context = canvas.getContext("2d", { alpha: false });
  let [began, finest, slowFrames] = [undefined, 3, 0];
  const frame = (now) => {
    began ??= now;
    const [timed, size] = [performance.now(), [canvas.clientWidth, canvas.clientHeight].map((side) => side * devicePixelRatio)];
    const touch = document.body.classList.contains("touch");
    send([], { now: now - began, size, finest, events: events.splice(0), pads: pads(), touch, stored: storedElsewhere });
    storedElsewhere = {};
    const reply = receive(module.boxhop_frame());

    const [address, width, height] = reply.image;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.style.imageRendering = size[0] > width ? "pixelated" : "auto";
    context.putImageData(new ImageData(new Uint8ClampedArray(memory.buffer, address, width * height * 4), width), 0, 0);
    slowFrames = performance.now() - timed > 13 ? slowFrames + 1 : Math.max(0, slowFrames - 1);
    if (slowFrames > 30) [finest, slowFrames] = [Math.max(1, finest - 1), 0];

    for (const sound of reply.sounds) play(memory, sound);
    for (const [key, text] of reply.store) withStorage((storage) => storage.setItem(key, text));
    if (reply.download) download(reply.download);
    if (reply.full_screen !== null) fillScreen(reply.full_screen);
    for (const id of ["dash", "a", "b"]) byId(id).hidden = reply.screen !== "playing" || !reply.buttons.includes(id);
    byId("rewind").hidden = reply.screen !== "playing";
    if (boxhop.screen !== reply.screen) {
      [byId("jump").textContent, byId("pause").textContent] = reply.screen === "playing" ? ["jump", "pause"] : ["OK", "back"];
    }
    boxhop.screen = reply.screen;
    next();
  };
  const next = () => requestAnimationFrame((now) => Promise.resolve(now).then(frame).catch(fail));
  next();

  // In another site's frame, keys come only after a click.
  if (window === top) canvas.focus();
  say(window === top || document.hasFocus() || document.body.classList.contains("touch") ? "" : "Click to play");
}

async function fillScreen(on) {
  try {
    await (on ? document.documentElement.requestFullscreen() : document.exitFullscreen());
  } catch {
    events.push({ "full-screen": !!document.fullscreenElement });
  }
}

const fail = (error) => say(`The game has stopped: ${error.message}`);
start().catch(fail);
