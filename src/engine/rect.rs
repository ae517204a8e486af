//! Rectangles.

use glam::{IVec2, IVec4, Vec2, Vec4, Vec4Swizzles, vec2};
use serde::{Deserialize, Serialize};

/// A rectangle whose sides are parallel to the axes. The y axis points down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// Makes a rectangle from its top left corner and its size.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: vec2(x, y), max: vec2(x + width, y + height) }
    }

    /// Makes a rectangle from its centre and its size.
    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// Returns the rectangle's width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Returns the point in the middle of the rectangle.
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Returns this rectangle moved by `offset`.
    pub fn moved(self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// Returns this rectangle with every side pushed out by `margin`. A negative margin shrinks it.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Returns a part of this rectangle, given in fractions of its size: `part(0.0, 0.0, 1.0, 0.5)` is the top half.
    pub fn part(self, x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: self.min + self.size() * vec2(x, y), max: self.min + self.size() * vec2(x + width, y + height) }
    }

    /// Returns whether `point` is inside the rectangle. The top and left edges count as inside, and the others don't.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Returns whether two rectangles share any area. Touching at an edge doesn't count.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// Multiplies the rectangle by `scale`, and returns its top left and bottom right corners rounded to whole pixels.
    ///
    /// Rounding the edges, and not the size, leaves no gap between neighbouring rectangles. Each coordinate is clamped
    /// to within 2^22 of zero.
    #[inline]
    pub fn pixel_corners(self, scale: f32) -> (IVec2, IVec2) {
        const LIMIT: Vec4 = Vec4::splat((1 << 22) as f32);
        // Floats near this value are exactly 1 apart. So adding a whole number to it adds that number to its bits, and
        // subtracting the bits again gives an integer. That is much faster than four casts.
        const INTEGER_BIAS: f32 = 1.5 * (1 << 23) as f32;

        let rounded = (Vec4::from((self.min, self.max)) * scale + 0.5).max(-LIMIT).min(LIMIT).floor();
        let biased = (rounded + INTEGER_BIAS).to_array();
        let edges = IVec4::from(biased.map(|edge| edge.to_bits().wrapping_sub(INTEGER_BIAS.to_bits()) as i32));
        (edges.xy(), edges.zw())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixel_corners_round_halves_up_and_are_clamped() {
        let corners = |min, max| {
            let (min, max) = Rect { min, max }.pixel_corners(2.0);
            [min.to_array(), max.to_array()]
        };
        assert_eq!(corners(vec2(-0.25, -0.3), vec2(0.25, 1000.2)), [[0, -1], [1, 2000]]);
        assert_eq!(corners(vec2(-1e9, f32::NEG_INFINITY), vec2(1e9, f32::INFINITY)), [[-1 << 22; 2], [1 << 22; 2]]);
    }
}
