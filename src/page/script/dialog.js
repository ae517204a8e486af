// The dialog that appears over the game, and the two things that need it: downloads and full screen.

function isDialogOpen() {
  return !byId("dialog").hidden;
}

// Shows a message. If the text of a run is given, the dialog also offers it for copying.
function openDialog(message, run) {
  byId("message").textContent = message;
  byId("run").value = run ?? "";
  byId("run").hidden = !run;
  byId("copy").textContent = MESSAGES.copyRun;
  byId("copy").hidden = !run;
  byId("dialog").hidden = false;
  byId("close").focus();
}

function closeDialog() {
  byId("dialog").hidden = true;
  canvas.focus();
}

// Selects the dialog's run and tries to copy it to the clipboard. Resolves to whether that worked.
async function copyRun() {
  byId("run").select();
  // Only this older way is allowed inside a frame.
  if (document.execCommand("copy")) return true;
  try {
    await navigator.clipboard.writeText(byId("run").value);
    return true;
  } catch {
    return false;
  }
}

byId("close").addEventListener("click", closeDialog);
byId("copy").addEventListener("click", async () => {
  const isCopied = await copyRun();
  byId("copy").textContent = isCopied ? MESSAGES.copied : MESSAGES.copyByHand;
});

// Downloads a run as a file. A page isn't told whether a download was blocked, so the run is also offered as text.
function downloadRun({ name, text }) {
  download(name, text);
  const isInFrame = window !== top;
  openDialog(isInFrame ? MESSAGES.downloadMayBeBlocked(name) : MESSAGES.downloaded(name), text);
}

// Enters or leaves full screen. If the browser refuses, tells the module the real state, and tells the player why.
async function setFullScreen(isOn) {
  try {
    await (isOn ? document.documentElement.requestFullscreen() : document.exitFullscreen());
  } catch {
    reportFullScreen();
    if (isOn) openDialog(whyNoFullScreen());
  }
}

// Tells the module whether the page now fills the screen.
function reportFullScreen() {
  events.push({ "full-screen": Boolean(document.fullscreenElement) });
}

function whyNoFullScreen() {
  if (!document.documentElement.requestFullscreen) return MESSAGES.fullScreenMissing;
  if (!document.fullscreenEnabled) return MESSAGES.fullScreenForbidden;
  return MESSAGES.fullScreenRefused;
}

document.addEventListener("fullscreenchange", reportFullScreen);

