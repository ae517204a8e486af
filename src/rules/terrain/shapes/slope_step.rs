//! The shortcut for walking on slopes.
//!
//! In nearly every step on a slope, nothing is near but solid ground that rises or falls no more than a slope may. One
//! look at the shapes then settles the step, where a full walk takes several sweeps to reach the same place.

use glam::IVec2;

use super::{Shape, max_slope_drop};
use crate::rules::{Area, Axis, Passing, Terrain, Tile};

/// The y of ground that isn't there. It is lower than any real ground.
const NO_GROUND: i32 = i32::MAX;

/// Where a short sideways step on a slope leads.
pub struct SlopeStep {
    /// How far down the body goes. Upward is negative.
    pub drop: i32,
    /// How far the ground then lies below the body's front corner. It is `None` if that wasn't asked for, or if the slope
    /// doesn't go on that far.
    pub drop_under_toe: Option<i32>,
}

impl Terrain {
    /// A shortcut for walking on slopes. Works out how far down a short sideways `step` takes `body`, if the body
    /// stands on a solid, walkable shape and nothing but more such ground is near. Otherwise it returns `None`, and a
    /// full walk must decide.
    ///
    /// With `measure_toe`, it also finds the ground under the body's front corner, which warns a walking enemy of a
    /// ledge.
    pub(in crate::rules) fn slope_step(&self, body: Area, step: i32, measure_toe: bool) -> Option<SlopeStep> {
        let feet = body.max.y;
        let ahead = body.along(Axis::X, step);
        let toe = Area::new(ahead.min.with_x(if step > 0 { ahead.max.x - 1 } else { ahead.min.x }), IVec2::ONE);
        let max_drop = max_slope_drop(step);
        let max_drop_under_toe = if measure_toe { max_slope_drop(body.size().x) } else { 0 };
        let swept = body.union(ahead).grown(IVec2::Y * (max_drop + 1));

        let mut ground_ahead = NO_GROUND;
        let mut ground_under_toe = NO_GROUND;
        let mut is_on_a_shape = false;
        let mut is_going_downhill = false;
        let mut is_ground_unbroken = false;
        for shape in self.shapes_near(Area { max: swept.max + IVec2::Y * max_drop_under_toe, ..swept }) {
            let top_now = top_under(shape, body);
            let is_steep = self.has_steep_shapes() && shape.top.is_steep();
            if shape.tile != Tile::Solid || top_now < feet || is_steep {
                return None;
            }
            let top_ahead = top_under(shape, ahead);
            ground_ahead = ground_ahead.min(top_ahead);
            // If one shape is close under the body both before and after the step, no hole can lie between.
            is_ground_unbroken |= top_now.max(top_ahead) <= feet + max_drop;
            if top_now == feet {
                is_on_a_shape = true;
                is_going_downhill |= shape.top.downhill() == step.signum();
            }
            if measure_toe {
                ground_under_toe = ground_under_toe.min(top_under(shape, toe));
            }
        }
        if !is_on_a_shape || !is_ground_unbroken || ground_ahead < feet - max_drop || step.abs() >= body.size().x {
            return None;
        }

        let drop = ground_ahead - feet;
        if self.may_tile_affect_step(body, step, drop) {
            return None;
        }
        let toe_depth = ground_under_toe - ground_ahead;
        let slope_reaches_toe = toe_depth == 0 || (is_going_downhill && toe_depth <= max_drop_under_toe);
        Some(SlopeStep { drop, drop_under_toe: slope_reaches_toe.then_some(toe_depth) })
    }

    /// Returns whether a whole tile could block `body`, or hold it up, as it moves sideways by `step` and down by `drop`
    /// along a slope.
    #[inline]
    fn may_tile_affect_step(&self, body: Area, step: i32, drop: i32) -> bool {
        let ahead = body.along(Axis::X, step);
        let (first, last) = body.cell_span();
        let (new_first, new_last) = ahead.along(Axis::Y, drop).cell_span();
        let enters_new_cell = new_first.cmplt(first).any() || new_last.cmpgt(last).any();
        if !enters_new_cell {
            return false;
        }

        // Try the move the long way round: up by as much as any slope could need, across, and down again.
        let lift = max_slope_drop(step);
        let swept = body.union(ahead);
        let way_across = Area { min: swept.min - IVec2::Y * (lift + 1), max: swept.max - IVec2::Y * lift };
        let way_down = lift + drop;
        self.sweep_cells(ahead.along(Axis::Y, -lift), Axis::Y, way_down, Passing::Nothing) != way_down
            || !self.is_free_of_cells(way_across)
    }
}

/// Returns the y of the highest point of `shape` between the sides of `body`, or [`NO_GROUND`] if it isn't between them.
#[inline]
fn top_under(shape: &Shape, body: Area) -> i32 {
    if shape.bounds.overlaps_along(Axis::X, body) { shape.top_over(body) } else { NO_GROUND }
}
