// The state that all parts of the script share. `../mod.rs` joins the parts, and `../protocol.rs` describes the data that
// they exchange with the WebAssembly module.
"use strict";

const canvas = document.querySelector("canvas");
const byId = (id) => document.getElementById(id);

// A download's address is kept this long, in case the browser asks where to save it.
const DOWNLOAD_MILLISECONDS = 60000;

// Events that are waiting to be sent to the module with the next frame.
const events = [];
// The module's reply to the last frame.
let reply = { screen: "loading", claimed: [] };
// Inside another site's frame, the game doesn't start until the player clicks on it.
let hasStarted = false;

// Covers the game with a line of text. An empty text uncovers it.
function showStatus(text) {
  byId("status").textContent = text;
}

function isUsingTouch() {
  return document.body.classList.contains("touch");
}

// Shows or hides the touch controls.
function setUsingTouch(isOn) {
  document.body.classList.toggle("touch", isOn);
}


// Copies the module's painted frame to the canvas.
function drawImage(memory, { address, width, height }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const isEnlarged = canvas.clientWidth * devicePixelRatio > width;
  canvas.style.imageRendering = isEnlarged ? "pixelated" : "auto";
  const pixels = new Uint8ClampedArray(memory.buffer, address, width * height * 4);
  canvas.getContext("2d", { alpha: false }).putImageData(new ImageData(pixels, width), 0, 0);
}

// Offers `contents`, which are text or bytes, as a file with this name.
function download(name, contents) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}
