//! The names that most kinds, abilities and their tests need. Import them all with `use boxhop::prelude::*`.
//!
//! ```
//! use boxhop::prelude::*;
//!
//! /// A patch of lava, which hurts the player at a touch.
//! fn update_lava(lava: Entity, scene: &mut Scene) -> Entity {
//!     if scene.guy_touches(lava.body()) {
//!         scene.post_to_guy(Mail::HURT);
//!     }
//!     lava
//! }
//! ```

pub use glam::{IVec2, Vec2, ivec2, vec2};

pub use crate::engine::{Color, Rect};
pub use crate::rules::{
    Ability, Aid, Area, Axis, Burst, Buttons, Cue, Entity, GameState, Guy, Horizon, Hue, Kind, Kinds, Mail, Material,
    Mode, Moves, Note, Number, PIXEL, Part, Passing, Pen, Placement, Problem, Range, Reach, Scene, Solidity, Status,
    TILE, Tile, When, step_with,
};
