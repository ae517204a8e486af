//! The top or the bottom of a shape: a straight line, with exact arithmetic in whole numbers.

use std::cmp::Ordering;

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::rules::TILE;

/// The run and the rise of the steepest slope that can be walked on: 6 up for 5 across, or just over 50 degrees.
pub const STEEPEST_GROUND: IVec2 = ivec2(5, 6);
/// A coordinate that is beyond any level. Results are clamped to it, so that they fit an `i32` with room to spare.
const FAR_AWAY: i64 = 1 << 30;

/// Returns the most that walkable ground can rise or fall over a sideways `distance`, with a unit to spare for rounding.
#[inline]
pub fn max_slope_drop(distance: i32) -> i32 {
    (i64::from(distance).abs() * i64::from(STEEPEST_GROUND.y) / i64::from(STEEPEST_GROUND.x)) as i32 + 1
}

/// An endless straight line that isn't vertical.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edge {
    /// A point on the line.
    pub from: IVec2,
    /// The line's direction. Its x is always positive.
    pub along: IVec2,
}

impl Edge {
    /// Makes the line through two points, which must differ in x.
    pub fn through(one: IVec2, other: IVec2) -> Self {
        let (left, right) = if one.x < other.x { (one, other) } else { (other, one) };
        if left.y == right.y { Self::level(left.y) } else { Self { from: left, along: right - left } }
    }

    /// Makes the horizontal line at `y`.
    pub fn level(y: i32) -> Self {
        Self { from: ivec2(0, y), along: IVec2::X }
    }

    /// Returns this line moved by `offset`.
    pub fn moved(self, offset: IVec2) -> Self {
        // A horizontal line has only one representation, so that equal lines compare equal.
        if self.along.y == 0 { Self::level(self.from.y + offset.y) } else { Self { from: self.from + offset, ..self } }
    }

    /// Returns whether the line is too steep to walk on.
    #[inline]
    pub fn is_steep(self) -> bool {
        let rise = i64::from(self.along.y).abs();
        let run = i64::from(self.along.x);
        rise * i64::from(STEEPEST_GROUND.x) > run * i64::from(STEEPEST_GROUND.y)
    }

    /// Returns the direction in which the line goes down: -1 for left, 1 for right, or 0 if it is horizontal.
    #[inline]
    pub fn downhill(self) -> i32 {
        self.along.y.signum()
    }

    /// Returns the line's y at `x`. A `rounding` of -1 rounds toward the lesser y, and 1 toward the greater.
    #[inline]
    pub fn y_at(self, x: i32, rounding: i32) -> i32 {
        if self.along.y == 0 { self.from.y } else { interpolate(self.from, self.along, x, rounding) }
    }

    /// Returns the line's x at `y`. A `rounding` of -1 rounds toward the lesser x, and 1 toward the greater.
    /// The line must not be horizontal.
    #[inline]
    pub fn x_at(self, y: i32, rounding: i32) -> i32 {
        // Swap the axes, and point the direction downward so that its first component is positive.
        let direction = ivec2(self.along.y, self.along.x) * self.downhill();
        interpolate(ivec2(self.from.y, self.from.x), direction, y, rounding)
    }

    /// Compares this line's y at `x` with that of `other`, without rounding. The higher line is the lesser.
    pub fn compare_at(self, other: Self, x: i32) -> Ordering {
        // Each y is a fraction over its line's run, so the two are cross-multiplied.
        let numerator = |edge: Self| {
            i128::from(edge.from.y) * i128::from(edge.along.x) + i128::from(edge.along.y) * i128::from(x - edge.from.x)
        };
        (numerator(self) * i128::from(other.along.x)).cmp(&(numerator(other) * i128::from(self.along.x)))
    }
}

/// Returns the y at `x` of the line through `point` in `direction`, whose x must be positive.
/// A `rounding` of -1 rounds toward the lesser y, and 1 toward the greater.
#[inline]
fn interpolate(point: IVec2, direction: IVec2, x: i32, rounding: i32) -> i32 {
    // Rounding up is done by negating, rounding down, and negating again.
    let sign = -i64::from(rounding);
    let run = i64::from(direction.x);
    // Every length fits in 31 bits, so nothing here can wrap, and overflow checks would be wasted.
    let scaled_rise = (sign * i64::from(direction.y)).wrapping_mul(i64::from(x) - i64::from(point.x));
    // Most slopes are one cell across, and a shift is far quicker than a division.
    let rise = if run == i64::from(TILE) { scaled_rise >> TILE.trailing_zeros() } else { scaled_rise.div_euclid(run) };
    i64::from(point.y).wrapping_add(sign.wrapping_mul(rise)).clamp(-FAR_AWAY, FAR_AWAY) as i32
}
