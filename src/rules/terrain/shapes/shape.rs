//! One piece of terrain that is no whole cell. All that is asked of it is answered exactly, in whole numbers.

use std::cmp::Ordering;

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::rules::{Area, Axis, TILE, Tile};

/// The steepest ground rises 6 in 5, which is just over 50 degrees.
pub const STEEPEST: IVec2 = ivec2(5, 6);
/// Beyond any level.
const FAR: i64 = 1 << 30;

/// How far the steepest ground falls in `distance` across.
#[inline]
pub fn max_slope_drop(distance: i32) -> i32 {
    (i64::from(distance).abs() * i64::from(STEEPEST.y) / i64::from(STEEPEST.x)) as i32 + 1
}

/// A straight line that isn't upright.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edge {
    pub from: IVec2,
    /// To the right.
    pub along: IVec2,
}

impl Edge {
    /// The points must differ in x.
    pub fn through(one: IVec2, other: IVec2) -> Self {
        let (from, to) = if one.x < other.x { (one, other) } else { (other, one) };
        if from.y == to.y { Self::level(from.y) } else { Self { from, along: to - from } }
    }

    pub fn level(y: i32) -> Self {
        Self { from: ivec2(0, y), along: IVec2::X }
    }

    #[inline]
    pub fn is_steep(self) -> bool {
        i64::from(self.along.y).abs() * i64::from(STEEPEST.x) > i64::from(self.along.x) * i64::from(STEEPEST.y)
    }

    /// The way across in which it goes down: -1, 0 or 1.
    #[inline]
    pub fn downhill(self) -> i32 {
        self.along.y.signum()
    }

    /// Its y at `x`, rounded to the lesser for a `way` of -1, and to the greater for 1.
    #[inline(always)]
    pub fn y_at(self, x: i32, way: i32) -> i32 {
        if self.along.y == 0 { self.from.y } else { self.solve(Axis::X, x, way) }
    }

    /// The same for its x at `y`. It must not be level.
    #[inline]
    pub fn x_at(self, y: i32, way: i32) -> i32 {
        self.solve(Axis::Y, y, way)
    }

    #[inline(always)]
    fn solve(self, known: Axis, place: i32, way: i32) -> i32 {
        let (run, rise) = (i64::from(known.of(self.along)), i64::from(known.other().of(self.along)));
        // Every length fits 31 bits, so nothing can wrap.
        let (gone, sign) = (i64::from(place) - i64::from(known.of(self.from)), -i64::from(way));
        let (product, run) = ((sign * rise).wrapping_mul(if run < 0 { -gone } else { gone }), run.abs());
        // Most slopes are a whole cell across, and a shift is far quicker than a division.
        let floor = if run == i64::from(TILE) { product >> TILE.trailing_zeros() } else { product.div_euclid(run) };
        i64::from(known.other().of(self.from)).wrapping_add(sign.wrapping_mul(floor)).clamp(-FAR, FAR) as i32
    }

    /// Whether it is above or below `other` at `x`: the higher is the lesser.
    pub fn compare_at(self, other: Self, x: i32) -> Ordering {
        let scaled = |one: Self, other: Self| {
            let [y, run, rise, gone] = [one.from.y, one.along.x, one.along.y, x - one.from.x].map(i128::from);
            (y * run + rise * gone) * i128::from(other.along.x)
        };
        scaled(self, other).cmp(&scaled(other, self))
    }
}

/// All that lies between two edges, within a box. It may have no thickness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    pub(crate) bounds: Area,
    pub(crate) top: Edge,
    pub(crate) bottom: Edge,
    /// Solid, one-way or spikes.
    pub(crate) tile: Tile,
    pub(crate) material: u8,
}

impl Shape {
    /// From `left` to `right`, where `top` must be nowhere below `bottom`. Of one-way ground there is only the top.
    pub(crate) fn new(left: i32, right: i32, top: Edge, bottom: Edge, tile: Tile) -> Self {
        let bounds = Area { min: ivec2(left, i32::MIN), max: ivec2(right, i32::MAX) };
        let shape = Self { bounds, top, bottom: if tile == Tile::OneWay { top } else { bottom }, tile, material: 0 };
        let [min, max] = [ivec2(left, shape.top_over(bounds)), ivec2(right, shape.bottom_over(bounds))];
        Self { bounds: Area { min, max }, ..shape }
    }

    /// The box round it.
    pub fn bounds(&self) -> Area {
        self.bounds
    }

    /// A solid cell.
    pub(crate) fn of_cell(cell: IVec2) -> Self {
        let Area { min, max } = Area::of_cell(cell);
        Self::new(min.x, max.x, Edge::level(min.y), Edge::level(max.y), Tile::Solid)
    }

    /// The same, of the material that [`LevelSpec::material_of`](crate::rules::LevelSpec::material_of) gave a number.
    pub fn made_of(self, material: u8) -> Self {
        Self { material, ..self }
    }

    /// The same, `offset` away.
    pub fn moved(self, offset: IVec2) -> Self {
        let [top, bottom] = [self.top, self.bottom].map(|edge| match edge.along.y {
            0 => Edge::level(edge.from.y + offset.y),
            _ => Edge { from: edge.from + offset, ..edge },
        });
        Self { bounds: self.bounds.moved(offset), top, bottom, ..self }
    }

    /// The part of it in `area`, if there is any.
    pub(crate) fn clipped_to(self, area: Area) -> Option<Self> {
        let (left, right) = self.overlaps(area).then(|| self.x_range_in(area))?;
        let (min, max) = (ivec2(left, area.min.y).max(area.min), ivec2(right, area.max.y).min(area.max));
        let part = Area { min, max };
        let rows = Area { min: min.with_y(self.top_over(part)), max: max.with_y(self.bottom_over(part)) };
        Some(Self { bounds: Area { min: rows.min.clamp(min, max), max: rows.max.clamp(min, max) }, ..self })
    }

    /// Its highest y in the columns of `area`, which it must reach into.
    #[inline(always)]
    pub(crate) fn top_over(&self, area: Area) -> i32 {
        self.top.y_at(self.extreme_x(-self.top.downhill(), area), -1).max(self.bounds.min.y).min(self.bounds.max.y)
    }

    /// Its lowest y there.
    #[inline]
    pub(crate) fn bottom_over(&self, area: Area) -> i32 {
        let y = self.bottom.y_at(self.extreme_x(self.bottom.downhill(), area), 1);
        y.max(self.bounds.min.y).min(self.bounds.max.y)
    }

    /// Its last x on one `side` that is in the columns of `area`.
    #[inline]
    pub(crate) fn extreme_x(&self, side: i32, area: Area) -> i32 {
        if side > 0 { area.max.x.min(self.bounds.max.x) } else { area.min.x.max(self.bounds.min.x) }
    }

    /// Its least and greatest x in the rows of `area`, which it must reach into.
    #[inline]
    pub(crate) fn x_range_in(&self, area: Area) -> (i32, i32) {
        (self.side(-1, area), self.side(1, area))
    }

    /// One of those.
    #[inline]
    pub(crate) fn side(&self, side: i32, area: Area) -> i32 {
        let mut x = if side > 0 { self.bounds.max.x } else { self.bounds.min.x };
        for (edge, y, thins) in [(self.top, area.max.y, side), (self.bottom, area.min.y, -side)] {
            if edge.downhill() == thins {
                x = if side > 0 { x.min(edge.x_at(y, 1)) } else { x.max(edge.x_at(y, -1)) };
            }
        }
        x
    }

    /// Whether any of it is inside `area`.
    #[inline]
    pub(crate) fn overlaps(&self, area: Area) -> bool {
        self.bounds.overlaps(area) && self.top_over(area) < area.max.y && self.bottom_over(area) > area.min.y
    }

    /// Whether it is all of `area`.
    pub(crate) fn covers(&self, area: Area) -> bool {
        let covers_at = |x| self.top.y_at(x, 1) <= area.min.y && self.bottom.y_at(x, -1) >= area.max.y;
        self.bounds.contains(area) && covers_at(area.min.x) && covers_at(area.max.x)
    }
}
