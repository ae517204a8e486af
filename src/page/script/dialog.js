// A message over the game, with the text of a run if there is one to offer

const isDialogOpen = () => !byId("dialog").hidden;

function openDialog(message, run) {
  byId("message").textContent = message;
  byId("run").value = run ?? "";
  byId("copy").textContent = "Copy the run";
  byId("run").hidden = byId("copy").hidden = !run;
  byId("dialog").hidden = false;
  byId("close").focus();
}

function closeDialog() {
  byId("dialog").hidden = true;
  canvas.focus();
}

byId("close").addEventListener("click", closeDialog);
byId("copy").addEventListener("click", async () => {
  byId("run").select();
  // Only the older way is allowed in a frame.
  const isCopied = document.execCommand("copy") || await navigator.clipboard?.writeText(byId("run").value).then(() => true, () => false);
  byId("copy").textContent = isCopied ? "Copied" : "Selected: copy it";
});

// A page isn't told whether a download was blocked, so the run is always offered as text too.
function download([name, text]) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  openDialog(window === top
    ? `Saved as ${name}, in your downloads. You can also copy the run and send it as text.`
    : `This site may block downloads from the game. If ${name} wasn't saved, copy the run and send it as text.`, text);
}

async function fillScreen(on) {
  try {
    await (on ? document.documentElement.requestFullscreen() : document.exitFullscreen());
  } catch {
    events.push({ "full-screen": !!document.fullscreenElement });
    if (on) openDialog(whyNoFullScreen());
  }
}

function whyNoFullScreen() {
  if (!document.documentElement.requestFullscreen) return "This browser has no full screen for games.";
  if (!document.fullscreenEnabled) return "This site doesn't allow the game to use full screen. It may have a button of its own for that.";
  return "The browser refused full screen. Choose it with a click, a tap or a key.";
}
