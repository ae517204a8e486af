//! The mapping from a level to the screen.

use glam::Vec2;

use crate::engine::{Rect, Viewport};
use crate::rules::{Area, PIXEL};

/// Converts positions in a level, measured in its pixels, to positions in a picture.
#[derive(Clone, Copy, Debug)]
pub struct ViewTransform {
    /// The number of picture units in one level pixel. The two axes differ only when tiles are drawn as characters.
    pub scale: Vec2,
    /// Where the level's top left corner is in the picture.
    pub offset: Vec2,
    /// The size and the medium of the picture.
    pub viewport: Viewport,
}

impl ViewTransform {
    /// Converts a `point` of the level to its position in the picture.
    pub fn point(self, point: Vec2) -> Vec2 {
        point * self.scale + self.offset
    }

    /// Converts a rectangle of the level to its area in the picture.
    pub fn rect(self, rect: Rect) -> Rect {
        Rect { min: self.point(rect.min), max: self.point(rect.max) }
    }

    /// Returns the part of the level that is in the picture, in level pixels.
    pub fn visible_rect(self) -> Rect {
        Rect { min: -self.offset / self.scale, max: (self.viewport.size - self.offset) / self.scale }
    }

    /// Returns the part of the level that is in the picture, in the whole units that the rules use, rounded outward.
    pub fn visible_area(self) -> Area {
        let Rect { min, max } = self.visible_rect();
        Area { min: (min * PIXEL as f32).floor().as_ivec2(), max: (max * PIXEL as f32).ceil().as_ivec2() }
    }
}
