// Loads the editor, runs its frames, and gives its searches the time between them. `../protocol.rs` describes the calls.

// After a frame that was drawn, the searches stop this long after the frame began, so that the next one is on time.
const BUSY_FRAME_MILLISECONDS = 11;
// Otherwise they work this long at a time, and then let the browser handle its events.
const WORK_MILLISECONDS = 3;
// A frame that takes longer than this risks missing a refresh at 60 Hz.
const SLOW_FRAME_MILLISECONDS = 14;
// When slow frames outnumber fast ones by more than this, a dense screen is painted less sharply.
const MAX_SLOW_FRAMES = 30;

const workChannel = new MessageChannel();
let editorModule;
let hasStopped = false;
let hasWork = false;
let isWorkScheduled = false;
// The searches don't run between this time and the next frame.
let workDeadline = Infinity;
// How long the searches have run since the level last changed.
let searchMilliseconds = 0;
let maxPixelRatio = Infinity;
let slowFrames = 0;

const ACTIONS = {
  draw({ image, cursor, is_typing: typing, title }) {
    drawImage(editorModule.memory, image);
    canvas.style.cursor = cursor;
    isTyping = typing;
    if (document.title !== title) document.title = title;
  },
  sound: (sound) => playSound(editorModule.memory, sound),
  store: ({ path, bytes }) => unstored.set(path, bytes && copyOf(bytes)),
  remember: ({ path }) => rememberPath(path),
  download: ({ name, bytes }) => download(name, copyOf(bytes)),
  play: ({ page, is_from_link: isFromLink }) => playPage(new TextDecoder().decode(copyOf(page)), isFromLink),
  link: ({ level }) => showLink(level),
  copy: ({ text }) => navigator.clipboard?.writeText(text).catch(() => {}),
  choose: ({ is_folder: isFolder }) => chooseFiles(isFolder),
};

// Returns a copy of some bytes in the module's memory.
function copyOf({ address, length }) {
  return new Uint8Array(editorModule.memory.buffer, address, length).slice();
}

// Makes a call to the module, and does all that it asks for. An error stops the editor.
function call(message, bytes) {
  if (hasStopped) return { actions: [], value: null };
  try {
    const answer = editorModule.callEditor(message, bytes);
    for (const action of answer.actions) ACTIONS[action.action](action);
    hasWork = answer.has_work;
    if (answer.is_new_playtest) searchMilliseconds = 0;
    storeChanges();
    return answer;
  } catch (error) {
    showFailure(error);
    throw error;
  }
}

// Makes a call that comes with `files`, each a path and its bytes. `makeMessage` takes the list that describes them.
function callWithFiles(files, makeMessage) {
  const joined = new Uint8Array(files.reduce((sum, [, bytes]) => sum + (bytes?.length ?? 0), 0));
  let offset = 0;
  for (const [, bytes] of files) {
    if (!bytes) continue;
    joined.set(bytes, offset);
    offset += bytes.length;
  }
  call(makeMessage(files.map(([path, bytes]) => ({ path, length: bytes?.length ?? null }))), joined);
}

// Runs one frame of the editor, which draws only if something has changed.
function runFrame(now) {
  requestAnimationFrame(runFrame);
  if (canvas.hidden) return;
  const began = performance.now();
  const pixelRatio = Math.min(devicePixelRatio, maxPixelRatio);
  const size = [canvas.clientWidth, canvas.clientHeight];
  const { actions } = call({ frame: { now, size, pixel_ratio: pixelRatio, events: events.splice(0) } });
  const hasDrawn = actions.some(({ action }) => action === "draw");
  if (hasDrawn) adaptSharpness(pixelRatio, performance.now() - began);
  // However slow the frames are, the searches get one turn after each.
  workDeadline = hasDrawn ? began + BUSY_FRAME_MILLISECONDS : Infinity;
  scheduleWork();
}

// Paints fewer pixels if frames keep taking too long. This frame had `pixelRatio`, and took `milliseconds`.
function adaptSharpness(pixelRatio, milliseconds) {
  slowFrames = milliseconds > SLOW_FRAME_MILLISECONDS ? slowFrames + 1 : Math.max(0, slowFrames - 1);
  if (slowFrames > MAX_SLOW_FRAMES) {
    maxPixelRatio = Math.max(1, pixelRatio - 0.5);
    slowFrames = 0;
  }
}

function scheduleWork() {
  if (!hasWork || isWorkScheduled || hasStopped) return;
  isWorkScheduled = true;
  // Unlike a timer, a message has no least delay.
  workChannel.port2.postMessage(null);
}

// Gives the searches one turn.
function work() {
  isWorkScheduled = false;
  const began = performance.now();
  const end = Math.min(began + WORK_MILLISECONDS, workDeadline);
  do call("work");
  while (hasWork && performance.now() < end);
  searchMilliseconds += performance.now() - began;
  if (performance.now() < workDeadline && !canvas.hidden) scheduleWork();
}

async function loadEditor() {
  const decompressor = await loadModule("game-module");
  editorModule = await startModule(decompressor.decompress(readBase64("module")));
  const storedFiles = await readStoredFiles();
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const gameModule = byId("game-module").textContent;
  callWithFiles(storedFiles, (files) => ({ start: { seed, game_module: gameModule, files, last_path: readLastPath() } }));

  otherTabs.onmessage = ({ data }) => callWithFiles(data, (files) => ({ sync: files }));
  workChannel.port1.onmessage = work;
  window.boxhop = {
    editor: {
      open: (text) => void call({ "open-text": String(text) }),
      text: () => call("text").value,
      report: () => call({ report: searchMilliseconds }).value,
    },
  };
  showStatus("");
  takeKeyboard();
  addEventListener("hashchange", openLinkedLevel);
  openLinkedLevel();
  requestAnimationFrame(runFrame);
}

// Shows an error that has stopped the editor.
function showFailure(error) {
  hasStopped = true;
  // The level that was open may be the cause, so a reload mustn't open it again.
  if (editorModule) rememberPath("");
  showStatus(error instanceof CannotStart ? error.message : EDITOR_MESSAGES.stopped(error.message));
}

// This replaces the text that the page shows if no script runs. The modules come after this script in the page.
showStatus(MESSAGES.loading);
addEventListener("DOMContentLoaded", () => loadEditor().catch(showFailure));
