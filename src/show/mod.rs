//! Turns game states into pictures and sounds. Nothing here is ever read back by the rules.
//!
//! [`view`] draws what the player sees, using a [`ViewState`] for the camera and the sparks. [`overview`] draws a whole
//! level.
//!
//! Three units of length are used. The rules measure in whole *units*, of which there are 256 to a pixel. Levels are
//! drawn in *level pixels*, of which there are 16 to a tile. A [`ViewTransform`] converts those to the *picture units*
//! of the screen.

mod art;
mod badges;
mod camera;
mod dangers;
mod darkness;
mod entities;
pub mod flock;
mod glyphs;
mod ground;
pub(crate) mod hitboxes;
mod key_names;
mod materials;
mod noise;
mod rooms;
pub(crate) mod scenery;
mod shapes;
pub(crate) mod sound;
mod sparks;
mod speech;
pub(crate) mod text_box;
mod tile_sprites;
mod transform;
mod view;
mod view_state;

pub use art::draw_art;
pub(crate) use key_names::KeyNames;
pub use transform::ViewTransform;
pub use view::{overview, plan_view, view};
pub use view_state::ViewState;

/// The side of a tile, in level pixels.
pub(crate) const TILE_PIXELS: f32 = 16.0;
