// The state that all parts of the script share. `../mod.rs` joins the parts, and `../protocol.rs` describes the data that
// they exchange with the WebAssembly module.
"use strict";

const canvas = document.querySelector("canvas");
const byId = (id) => document.getElementById(id);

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

