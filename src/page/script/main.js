// Loads the module, and calls it for each frame

async function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

const TOO_OLD = "This browser is too old for the game. Update it, or open the page in Chrome 91, Firefox 113, Safari 16.4 or later.";
const NO_WEBASSEMBLY = "This game needs WebAssembly, which this browser lacks or has turned off, as Lockdown Mode does. Open the page in another browser.";

async function start() {
  if (!window.DecompressionStream) return say(TOO_OLD);
  if (!window.WebAssembly) return say(NO_WEBASSEMBLY);
  let code, pack;
  try {
    [code, pack] = [await unpack("module"), await unpack("pack")];
  } catch {
    return say("Part of this file is missing. Load it again, or ask the sender for a new copy.");
  }
  if (!WebAssembly.validate(code)) return say(TOO_OLD);
  const module = (await WebAssembly.instantiate(code)).instance.exports;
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

  module.main(0, 0);
  send(pack, readStorage() ?? {});
  const problem = receive(module.boxhop_open(pack.length));
  if (problem) throw new Error(problem);
  window.boxhop = { recording: () => receive(module.boxhop_recording()), screen: "loading" };

  const context = canvas.getContext("2d", { alpha: false });
  let [began, played, finest, slowFrames] = [undefined, 0, 3, 0];

  // Runs the game up to the time that has been `played`, and does all that it asks but draw.
  const call = () => {
    const pads = readPads();
    const wantsStorage = mayHaveChanged || reply.has_unsaved;
    const stored = wantsStorage && performance.now() >= retryAt ? readStorage() : null;
    send([], { now: played, page: measure(finest), events: events.splice(0), pads, fingers: readFingers(), touch: isTouch(), stored });
    reply = receive(module.boxhop_frame());
    if (reply.writes) writeStorage(reply.writes);
    for (const sound of reply.sounds) play(memory, sound);
    if (reply.download) download(reply.download);
    if (reply.full_screen !== null) fillScreen(reply.full_screen);
  };

  const frame = (now) => {
    if (hasStarted) played = now - (began ??= now);
    const timed = performance.now();
    call();
    const [address, width, height] = reply.image;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.style.imageRendering = canvas.clientWidth * devicePixelRatio > width ? "pixelated" : "auto";
    context.putImageData(new ImageData(new Uint8ClampedArray(memory.buffer, address, width * height * 4), width), 0, 0);
    slowFrames = performance.now() - timed > 13 ? slowFrames + 1 : Math.max(0, slowFrames - 1);
    if (slowFrames > 30) [finest, slowFrames] = [Math.max(1, finest - 1), 0];

    for (const id of ["dash", "a", "b"]) byId(id).hidden = !reply.buttons.includes(id);
    document.body.classList.toggle("playing", reply.screen === "playing");
    if (reply.screen !== "playing") fingers.clear();
    boxhop.screen = reply.screen;
    next();
  };
  const next = () => requestAnimationFrame((now) => Promise.resolve(now).then(frame).catch(fail));
  next();

  // A hidden page gets no frames, and may never be shown again.
  const saveNow = () => {
    retryAt = 0;
    if (reply.has_unsaved) call();
  };
  addEventListener("pagehide", saveNow);
  document.addEventListener("visibilitychange", () => document.hidden && saveNow());

  if (window === top || document.hasFocus()) begin();
  else say(isTouch() ? "Tap to play" : "Click to play");
}

function fail(error) {
  hasStarted = true;
  say(`The game has stopped: ${error.message}`);
}

// This replaces what the page says if no script runs. The game's data comes after this script.
say("Loading");
addEventListener("DOMContentLoaded", () => start().catch(fail));
