//! Terrain of a kind's own: ice, a conveyor, water. Any number of cells costs nothing but a byte each.

use crate::engine::Rect;
use crate::rules::{Moves, Pen, Reach};

type Draw = Box<dyn Fn(Rect, bool, &mut Pen) + Send + Sync>;

/// What a [terrain kind](crate::rules::Kind::terrain) is in one level.
pub struct Material {
    pub(crate) draw: Draw,
    pub(crate) conveyor_speed: i32,
    pub(in crate::rules) moves: Option<Moves>,
    pub(crate) glyph: char,
}

impl Material {
    /// Terrain that `draw` shows. It is given each cell, and whether that is at the top of the material.
    pub fn new(draw: impl Fn(Rect, bool, &mut Pen) + Send + Sync + 'static) -> Self {
        let moves = Some(Moves::new().reach(|_| Reach::nothing()));
        Self { draw: Box::new(draw), conveyor_speed: 0, moves, glyph: '~' }
    }

    /// It carries all that stands on it to the right at `speed`, or below 0 to the left.
    pub fn carries(self, speed: i32) -> Self {
        Self { conveyor_speed: speed, ..self }
    }

    /// The guy has these `moves` while he stands on it or, if it isn't ground, while his middle is in it.
    pub fn gives(self, moves: Moves) -> Self {
        Self { moves: Some(moves), ..self }
    }
}
