//! What is derived from states to be seen and heard, and is never read back.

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
mod noise;
mod rooms;
pub(crate) mod scenery;
mod shapes;
pub(crate) mod sound;
mod sparks;
mod speech;
mod stage;
pub(crate) mod text_box;
mod view;

pub use art::draw_art;
pub use camera::ViewTransform;
pub(crate) use key_names::KeyNames;
pub use stage::ViewState;
pub use view::{overview, view};
