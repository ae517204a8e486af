//! Materials: terrain with a behaviour of its own, such as ice, a conveyor or water. Each cell of one costs only a byte.

use std::fmt;

use crate::engine::Rect;
use crate::rules::{Moves, Pen, Reach};

type DrawCell = Box<dyn Fn(Rect, bool, &mut Pen) + Send + Sync>;

/// How the cells of a [terrain kind](super::Kind::terrain) look and act in one level.
pub struct Material {
    pub(crate) draw: DrawCell,
    /// How fast it carries things to the right, in units a tick.
    pub(crate) conveyor_speed: i32,
    /// The moves that it gives the player. They are taken out when the level is built, and kept with the abilities.
    pub(in crate::rules) moves: Option<Moves>,
    /// The character that shows it in a text grid.
    pub(crate) glyph: char,
}

impl Material {
    /// Makes a material that has only a picture. `draw` is called for each cell, with the cell's rectangle and whether it is
    /// at the top of the material.
    pub fn new(draw: impl Fn(Rect, bool, &mut Pen) + Send + Sync + 'static) -> Self {
        let moves = Some(Moves::new().posts_no_mail().reach(|_| Reach::nothing()));
        Self { draw: Box::new(draw), conveyor_speed: 0, moves, glyph: '~' }
    }

    /// Makes the material a conveyor, which carries whatever stands on it to the right at `speed` units a tick. A negative
    /// speed carries to the left.
    pub fn carries(self, speed: i32) -> Self {
        Self { conveyor_speed: speed, ..self }
    }

    /// Gives the player these `moves` while they stand on the material. If it isn't solid, they have the moves while the
    /// middle of their body is in it.
    pub fn gives(self, moves: Moves) -> Self {
        Self { moves: Some(moves), ..self }
    }
}

impl fmt::Debug for Material {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Material").field("conveyor_speed", &self.conveyor_speed).finish_non_exhaustive()
    }
}
