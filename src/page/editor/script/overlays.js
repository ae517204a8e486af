// What the page shows over the editor: a warning, a level's link, and a game in play.

const LINK_PREFIX = "#level=";

// Shows a line along the bottom of the page. An empty text hides it.
function showWarning(text) {
  byId("warning").textContent = text;
  byId("warning").hidden = !text;
}

// Shows the link that holds an encoded `level`.
function showLink(level) {
  // An address on a disk is of no use to anyone else, and may reveal the designer's name.
  const isOnWeb = location.protocol.startsWith("http");
  byId("link-message").textContent = isOnWeb ? EDITOR_MESSAGES.link : EDITOR_MESSAGES.linkFromDisk;
  byId("address").value = (isOnWeb ? location.origin + location.pathname : "") + LINK_PREFIX + level;
  byId("copy").textContent = EDITOR_MESSAGES.copyLink;
  byId("link").showModal();
}

// Opens the level that the page's address holds, if it holds one.
function openLinkedLevel() {
  if (!location.hash.startsWith(LINK_PREFIX)) return;
  const level = location.hash.slice(LINK_PREFIX.length);
  call({ "open-link": level });
  if (byId("player").hidden) forgetLink();
}

// Takes the level out of the page's address, so that a reload opens the level as it has been changed.
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
}

// Plays the game whose page is `html`, over the whole editor.
function playPage(html, isFromLink) {
  closePlayer();
  const frame = document.createElement("iframe");
  frame.allow = "fullscreen; gamepad";
  frame.srcdoc = html;
  frame.addEventListener("load", () => {
    frame.contentWindow.focus();
    document.title = frame.contentDocument.title;
  });
  byId("leave").textContent = isFromLink ? EDITOR_MESSAGES.changeLevel : EDITOR_MESSAGES.backToEditor;
  byId("player").append(frame);
  byId("player").hidden = false;
  canvas.hidden = true;
}

function closePlayer() {
  byId("player").querySelector("iframe")?.remove();
  byId("player").hidden = true;
  canvas.hidden = false;
  takeKeyboard();
}

byId("leave").addEventListener("click", () => {
  closePlayer();
  forgetLink();
  events.push("leave");
});
byId("link").addEventListener("close", takeKeyboard);
byId("copy").addEventListener("click", () => {
  byId("address").select();
  // Only this older way is allowed inside a frame.
  byId("copy").textContent = document.execCommand("copy") ? MESSAGES.copied : MESSAGES.copyByHand;
});

