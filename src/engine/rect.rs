//! Rectangles.

use glam::{IVec2, IVec4, Vec2, Vec4, Vec4Swizzles, vec2};
use serde::{Deserialize, Serialize};

/// An upright rectangle; y grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// From the top left corner and a size.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: vec2(x, y), max: vec2(x + width, y + height) }
    }

    /// From the middle and a size.
    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// Width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// The same rectangle, `offset` away.
    pub fn moved(self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// Larger by `margin` on every side; smaller if it is negative.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// A piece of this rectangle, given in fractions of it: `part(0.0, 0.0, 1.0, 0.5)` is the top half.
    pub fn part(self, x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: self.min + self.size() * vec2(x, y), max: self.min + self.size() * vec2(x + width, y + height) }
    }

    /// Whether `point` is inside.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Whether the two share any area.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// The corners in a device's pixels, at most 2^22 from zero. Rounding edges, not sizes, leaves no seams.
    #[inline]
    pub fn pixel_corners(self, scale: f32) -> (IVec2, IVec2) {
        // Added to this, a whole number within the limit shows in the low bits. That is far cheaper than four casts.
        const SHIFT: f32 = 1.5 * (1 << 23) as f32;
        const LIMIT: Vec4 = Vec4::splat((1 << 22) as f32);
        let edges = (Vec4::from((self.min, self.max)) * scale + 0.5).max(-LIMIT).min(LIMIT).floor() + SHIFT;
        let edges = IVec4::from(edges.to_array().map(|edge| edge.to_bits().wrapping_sub(SHIFT.to_bits()) as i32));
        (edges.xy(), edges.zw())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_round_half_up_and_stop_at_the_limit() {
        let corners =
            |min, max| <[IVec2; 2]>::from(Rect { min, max }.pixel_corners(2.0)).map(|corner| corner.to_array());
        assert_eq!(corners(vec2(-0.25, -0.3), vec2(0.25, 1000.2)), [[0, -1], [1, 2000]]);
        assert_eq!(corners(vec2(-1e9, f32::NEG_INFINITY), vec2(1e9, f32::INFINITY)), [[-1 << 22; 2], [1 << 22; 2]]);
    }
}
