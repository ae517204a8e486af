//! The level designer's tools, which work while a level's files are being edited.
//!
//! `roles/` and `tour.rs` are screens. The rest draw over a level in play, or act on it when a function key is pressed.

pub mod legend_editor;
pub mod markers;
pub mod overlay;
mod reach;
pub mod roles;
pub mod tools;
pub mod tour;
