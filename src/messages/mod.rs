//! The English of every error, note, reason and finding.
//!
//! Each layer describes what happened as an enum with fields. This module gives each of those enums its `Display`, and
//! nothing else, so a message can be reworded without changing what the program does.
//!
//! A message is plain English about "the player". It begins with the thing to change, and names at most two places in
//! a sentence.

mod check;
#[cfg(not(target_family = "wasm"))]
mod commands;
#[cfg(has_editor)]
mod editor;
mod formats;
#[cfg(not(target_family = "wasm"))]
mod frontend;
mod map_files;
mod maps;
mod moves;
mod names;
mod page;
mod phrases;
mod playtest;
mod rules;
mod screens;
mod settings;
