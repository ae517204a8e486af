//! Straight lines at any angle: lines of sight, and the flight of shots.

use glam::{I64Vec2, IVec2};

use crate::rules::{Area, Axis, Scene, TILE, cell_of};

/// The number of steps of a line of sight that are first tested together, as one box.
const STEPS_PER_STRETCH: i64 = 4;
/// The longest step of a flight, along either axis.
const FLIGHT_STEP: i32 = TILE / 4;

impl Scene<'_> {
    /// Returns whether the straight line between two points meets no solid tile or entity. It may graze a corner.
    pub fn can_see(&self, from: IVec2, to: IVec2) -> bool {
        let line = I64Vec2::from(to - from);
        // Each step is less than half a tile long.
        let steps = i64::from(cell_of((to - from).abs() * 2).max_element()) + 1;
        // A tiny box stands for each point, so that a line along a cell's edge treats both sides alike.
        let box_at = |step: i64| Area::new(from + (line * step / steps).as_ivec2() - 1, IVec2::splat(2));

        // Most of a line is in the open, where a whole stretch of it can be passed with one test.
        let mut first = 0;
        let mut first_box = box_at(0);
        while first < steps {
            let last = steps.min(first + STEPS_PER_STRETCH);
            let last_box = box_at(last);
            let is_near_wall = self.is_wall(first_box.union(last_box));
            if is_near_wall && !(first..last).all(|step| self.can_step(box_at(step), box_at(step + 1))) {
                return false;
            }
            first = last;
            first_box = last_box;
        }
        true
    }

    /// Returns as much of `motion` as `body` can fly in a straight line before it meets a solid tile or entity, to within
    /// a quarter of a tile. One-way ground and the level's edges don't stop it.
    pub fn fly(&self, body: Area, motion: IVec2) -> IVec2 {
        let steps = i64::from((motion.abs().max_element() - 1).max(0) / FLIGHT_STEP) + 1;
        let offset_at = |step: i64| (I64Vec2::from(motion) * step / steps).as_ivec2();
        for step in 0..steps {
            if !self.can_step(body.moved(offset_at(step)), body.moved(offset_at(step + 1))) {
                return offset_at(step);
            }
        }
        motion
    }

    /// Returns whether a box can get from `from` to the nearby place `to` without meeting a wall, by moving along one
    /// axis and then the other, in either order.
    fn can_step(&self, from: Area, to: Area) -> bool {
        let is_clear_starting_along = |axis: Axis| {
            let corner = from.along(axis, axis.of(to.min - from.min));
            !self.is_wall(from.union(corner)) && !self.is_wall(corner.union(to))
        };
        !self.is_wall(from.union(to)) || is_clear_starting_along(Axis::X) || is_clear_starting_along(Axis::Y)
    }
}
