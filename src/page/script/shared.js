// What the parts of the script share. `../mod.rs` joins them into one, and says what a call and a reply hold.
"use strict";

const canvas = document.querySelector("canvas");
const byId = (id) => document.getElementById(id);
const say = (text) => { byId("word").textContent = text; };

let events = [];
// The module's last reply.
let reply = { screen: "loading", claimed: [] };
// In another site's frame, nothing runs until the player has clicked on the game.
let hasStarted = false;
