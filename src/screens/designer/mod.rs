//! What the function keys show while a level's files are being edited in another program. The editor has much more.
//!
//! `tour.rs` is a screen. The rest draw over a level in play, or act on it.

pub mod markers;
pub mod overlay;
mod reach;
pub mod tools;
pub mod tour;
