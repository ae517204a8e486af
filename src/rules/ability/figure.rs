//! The shape and colour in which the player's body is drawn, which abilities can change.

use glam::Vec2;

use crate::engine::Color;
use crate::rules::Palette;

/// How the player's body is drawn in one frame. An ability changes it with [`Moves::style`](crate::rules::Moves::style).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The factors by which the body's width and height are multiplied.
    pub stretch: Vec2,
    /// The body's colour.
    pub color: Color,
    /// The way that the eyes look: -1 for left and 1 for right. With `None`, the player is seen from behind.
    pub gaze: Option<f32>,
    /// The level's colours, to choose from.
    pub palette: Palette,
    /// Seconds since the player's current mode began.
    pub age: f32,
}

impl Figure {
    /// Returns factors for the drawn body's width and height, for a squash or a stretch that wears off. They start at
    /// `from` when the player's mode (their current activity, such as a jump) begins, and reach 1 after `seconds`.
    pub fn easing(&self, from: Vec2, seconds: f32) -> Vec2 {
        from.lerp(Vec2::ONE, (self.age / seconds).min(1.0))
    }

    /// Returns a stretch that makes the body bob up and down slightly, as it does with quick steps.
    pub fn bobbing(&self) -> Vec2 {
        Vec2::new(1.0, 1.0 + 0.05 * (self.age * 36.0).sin())
    }
}
