//! The tests that open a window or a device through SDL.
#![cfg(all(feature = "sdl", unix))]

#[path = "../common/mod.rs"]
mod common;

mod devices;
mod window;
