//! A platformer whose core is a pure function.

pub mod engine;
pub mod frontend;
pub mod show;

pub use glam;
