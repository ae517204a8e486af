// Loads the game, and runs it once for each frame of the display.

// A frame that takes longer than this risks missing a refresh at 60 Hz.
const SLOW_FRAME_MILLISECONDS = 13;
// When slow frames outnumber fast ones by more than this, the picture is painted less sharply.
const MAX_SLOW_FRAMES = 30;

let gameModule;
// The display's time when the game started, and the time that has passed since, in milliseconds.
let startTime;
let playTime = 0;
// The most pixels to a unit that the module may paint.
let maxScale = 3;
let slowFrames = 0;

// Unpacks the module and the game from the page, and starts running frames. If this browser can't, tells the player why.
async function loadGame() {
  gameModule = await loadModule("module");
  gameModule.open(await readEmbeddedBytes("pack"), readStorage() ?? {});
  window.boxhop = { recording: () => gameModule.recording(), screen: "loading" };
  requestFrame();

  addEventListener("pagehide", saveNow);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) saveNow();
  });
  if (window === top || document.hasFocus()) startGame();
  else showStatus(isUsingTouch() ? MESSAGES.tapToPlay : MESSAGES.clickToPlay);
}

// Asks the browser to run the next frame. An error in that frame stops the game.
function requestFrame() {
  requestAnimationFrame((now) => {
    try {
      runFrame(now);
      requestFrame();
    } catch (error) {
      showFailure(error);
    }
  });
}

// Advances the game to the display's time `now`, and shows the result.
function runFrame(now) {
  if (hasStarted) {
    startTime ??= now;
    playTime = now - startTime;
  }
  const workStart = performance.now();
  advanceGame();
  drawImage(gameModule.memory, reply.image);
  adaptSharpness(performance.now() - workStart);
  updateTouchControls();
  window.boxhop.screen = reply.screen;
}

// Sends the module all that has happened, lets it run up to `playTime`, and does everything that it asks except drawing.
function advanceGame() {
  // Pads and the storage are read first, because reading them can add events.
  const pads = readPads();
  const stored = readStorageIfDue();
  reply = gameModule.frame({
    now: playTime,
    page: measurePage(maxScale),
    events: events.splice(0),
    pads,
    fingers: readFingers(),
    touch: isUsingTouch(),
    stored,
  });
  if (reply.writes) writeStorage(reply.writes);
  for (const sound of reply.sounds) playSound(gameModule.memory, sound);
  if (reply.download) downloadRun(reply.download);
  if (reply.full_screen !== null) setFullScreen(reply.full_screen);
}

// Lowers the picture's resolution if frames keep taking too long. `milliseconds` is how long this frame took.
function adaptSharpness(milliseconds) {
  slowFrames = milliseconds > SLOW_FRAME_MILLISECONDS ? slowFrames + 1 : Math.max(0, slowFrames - 1);
  if (slowFrames > MAX_SLOW_FRAMES) {
    maxScale = Math.max(1, maxScale - 1);
    slowFrames = 0;
  }
}

// Saves anything that is unsaved without waiting for a frame. A hidden page gets no frames, and may never be shown again.
function saveNow() {
  storageRetryTime = 0;
  if (reply.has_unsaved) advanceGame();
}

// Shows an error that has stopped the game.
function showFailure(error) {
  // Otherwise the next click would start the game, and so hide the message.
  hasStarted = true;
  showStatus(error instanceof CannotStart ? error.message : MESSAGES.stopped(error.message));
}

// This replaces the text that the page shows if no script runs. The game's data comes after this script in the page.
showStatus(MESSAGES.loading);
addEventListener("DOMContentLoaded", () => loadGame().catch(showFailure));
