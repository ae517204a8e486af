//! A small game engine that knows nothing of platformers.
//!
//! A game is a [`Model`]: a value with pure functions that handle an [`Input`], advance by one tick, and make a
//! [`Picture`]. [`play`] runs a model on a [`Frontend`], such as a window or a terminal. `play` is the only function
//! here that reads a clock or sleeps. A host that has its own loop, as a browser does, calls [`GameLoop::frame`].

mod color;
mod decal;
pub mod ecs;
mod font;
mod image;
mod input;
mod layout;
mod mesh;
mod mixer;
mod model;
mod paint;
mod patches;
mod picture;
mod play;
mod printable;
mod rect;
mod resample;
pub(crate) mod shared;
mod signal;
mod stats;
mod time;

pub use color::Color;
pub use decal::Decals;
pub(crate) use decal::{Decal, ImageRegion, PIXEL_CENTRE};
pub use image::Image;
pub(crate) use input::PadState;
pub use input::{Input, Key, PadButton};
pub use layout::KeyboardLayout;
pub use mesh::{Mesh, Vertex};
pub use mixer::Mixer;
pub use model::{Effect, Frontend, Model};
pub use patches::PatchCache;
pub use picture::{Drawable, Medium, Picture, Sprite, Text, Viewport};
pub(crate) use play::play_since;
pub use play::{GameLoop, play};
pub(crate) use printable::{escape_control_characters, one_line, printable};
pub use rect::Rect;
pub use signal::{Behaviour, Event};
pub use stats::FrameStats;
#[cfg(has_editor)]
pub(crate) use time::{FrameCap, Timestep};
