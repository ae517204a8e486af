//! How a body moves among tiles and solid entities: one axis at a time, and never through anything.
//!
//! Everything here is built on [`Scene::sweep`], which says how far a box can go in a straight line.

mod path;
mod patrol;
mod ride;
mod sight;
mod steep;
#[cfg(test)]
mod tests;
mod walk;

use super::Scene;
use crate::rules::{Area, Axis, Entity, Id, Passing, Solidity, to_grid_line};
pub(crate) use path::MovePath;
pub use ride::Ride;
pub(crate) use walk::Gait;

/// How far a body can move along one axis before it touches an obstacle that is in line with it.
#[derive(Clone, Copy)]
pub(super) struct Gaps {
    /// The move that brings the body's right or bottom side to the obstacle. It is 0 or more if the obstacle lies that way.
    pub forward: i32,
    /// The move that brings the body's left or top side to the obstacle. It is 0 or less if the obstacle lies that way.
    pub backward: i32,
}

impl Gaps {
    /// Measures the gaps from `body` to `obstacle` along `axis`.
    #[inline]
    pub fn between(body: Area, obstacle: Area, axis: Axis) -> Self {
        Self { forward: axis.of(obstacle.min - body.max), backward: axis.of(obstacle.max - body.min) }
    }
}

impl<'a> Scene<'a> {
    /// Calls `visit` with every entity that is solid or one-way now and could overlap or touch `area`, except the entity
    /// being updated. It may visit others too, and may visit one twice.
    #[inline]
    pub(in crate::rules) fn visit_solids(&self, area: Area, mut visit: impl FnMut(&'a Entity)) {
        if !self.level.has_solids() {
            return;
        }
        let mut visit_if_solid = |id| {
            let entity = self.entity(id);
            if entity.solidity != Solidity::None && id != self.current {
                visit(entity);
            }
        };

        if let Some(grid) = self.loose_grid {
            for id in grid.near(area) {
                visit_if_solid(id);
            }
        } else {
            for index in self.level.loose.clone() {
                visit_if_solid(Id(index as u16));
            }
        }
        // The index can't find a platform or a door that has left its declared range, so then all of them are visited.
        if self.has_stray_solid {
            for index in (0..self.level.loose.start).chain(self.level.blocks.indexes.clone()) {
                visit_if_solid(Id(index as u16));
            }
        } else {
            self.level.solid_index.visit(area, &mut visit_if_solid);
            if !self.level.blocks.is_empty() {
                self.level.blocks.index.visit(area, visit_if_solid);
            }
        }
    }

    /// Returns whether `test` is true of any solid or one-way entity near `area`, other than the one being updated.
    #[inline]
    pub(super) fn any_solid(&self, area: Area, test: impl Fn(&Entity) -> bool) -> bool {
        let mut found = false;
        self.visit_solids(area, |solid| found |= test(solid));
        found
    }

    /// Returns `entity` after one tick of falling, under the level's gravity. It is `grounded` once it has landed.
    pub fn fall(&self, entity: Entity) -> Entity {
        let fall_speed = self.level.tuning().fall(entity.velocity.y);
        let entity =
            self.slide(Entity { velocity: entity.velocity.with_y(fall_speed), ..entity }, Axis::Y, Passing::Nothing);
        Entity { grounded: fall_speed > 0 && entity.velocity.y == 0, ..entity }
    }

    /// Returns whether `body` is within the level, and overlaps no solid tile, shape or entity.
    pub fn is_free(&self, body: Area) -> bool {
        self.terrain().is_free(body) && !self.overlaps_solid_entity(body)
    }

    /// Returns whether `area` overlaps a solid tile, shape or entity. The level's edges don't count as walls.
    pub fn is_wall(&self, area: Area) -> bool {
        self.terrain().has_wall(area) || self.overlaps_solid_entity(area)
    }

    /// Returns whether `area` overlaps an entity that blocks on every side.
    fn overlaps_solid_entity(&self, area: Area) -> bool {
        self.any_solid(area, |solid| solid.solidity == Solidity::Solid && solid.body().overlaps(area))
    }

    /// Returns as much of `distance` along `axis` as `body` can move before terrain or a solid entity stops it.
    /// `passing` says which one-way ground a fall goes through.
    #[inline(always)]
    pub fn sweep(&self, body: Area, axis: Axis, distance: i32, passing: Passing) -> i32 {
        let distance = self.terrain().sweep(body, axis, distance, passing);
        if distance == 0 || !self.level.has_solids() {
            return distance;
        }
        self.sweep_solids(body, axis, distance, passing)
    }

    /// Returns as much of `distance` along `axis` as `body` can move before a solid entity stops it, ignoring terrain.
    /// A solid that the body overlaps already doesn't stop it.
    #[inline(always)]
    fn sweep_solids(&self, body: Area, axis: Axis, mut distance: i32, passing: Passing) -> i32 {
        let lands_on_one_ways = axis == Axis::Y && distance > 0 && passing != Passing::OneWays;
        self.visit_solids(body.swept(axis, distance), |solid| {
            let blocks = solid.solidity == Solidity::Solid || lands_on_one_ways;
            if !blocks || !solid.body().overlaps_along(axis.other(), body) {
                return;
            }
            let gaps = Gaps::between(body, solid.body(), axis);
            if gaps.forward >= 0 {
                distance = distance.min(gaps.forward);
            } else if gaps.backward <= 0 {
                distance = distance.max(gaps.backward);
            }
        });
        distance
    }

    /// Returns whether `body` stands on terrain or on a solid entity. A slope too steep to stand on doesn't count.
    #[inline]
    pub fn is_supported(&self, body: Area) -> bool {
        self.sweep(body, Axis::Y, 1, Passing::Nothing) == 0 && !self.slips(body)
    }

    /// Returns `entity` moved by its velocity along `axis`. If something stops it, that part of its velocity becomes 0.
    /// It [walks](Self::walk) along slopes, and slides off steep ones.
    #[inline]
    pub fn slide(&self, mut entity: Entity, axis: Axis, passing: Passing) -> Entity {
        let body = entity.body();
        let wanted = axis.of(entity.velocity);
        let end;
        let is_stopped;
        if axis == Axis::X && self.terrain().has_shapes() {
            end = self.follow_ground(body, wanted, Gait::of(entity.velocity), &mut |_| {});
            is_stopped = end.min.x - body.min.x != wanted;
        } else {
            let travelled = self.sweep(body, axis, wanted, passing);
            let mut body = body.along(axis, travelled);
            let mut remaining = wanted - travelled;
            if self.terrain().has_steep_shapes() {
                (body, remaining) = self.slide_along_steep_slope(body, remaining, passing, &mut |_| {});
            }
            end = body;
            is_stopped = remaining != 0;
        }

        entity.position = end.min;
        if is_stopped {
            entity.velocity -= axis.by(wanted);
        }
        entity
    }

    /// Looks for a hole in the ground, just as wide as `body`, that a sideways `step` would carry the body right over.
    /// Returns the shorter step that ends above that hole.
    ///
    /// Taking that step instead lets the body fall in, where it would otherwise never line up with the hole exactly.
    #[inline]
    pub fn skipped_hole(&self, body: Area, step: i32) -> Option<i32> {
        // Such a hole begins where the body's rear edge passes the edge of a tile or of a shape.
        let rear = if step > 0 { body.min.x } else { body.max.x };
        let passes_grid_line = to_grid_line(rear, step.signum()).abs() < step.abs();
        if !passes_grid_line && !self.terrain().has_shapes() {
            return None;
        }
        self.terrain().nearest_alignment(body, Axis::X, rear, step, |&distance| self.is_hole_at(body, distance, step))
    }

    /// Returns whether there is a hole under `body` once it has moved `distance` sideways, which the longer sideways
    /// move `step` would cross. That is, the body has no ground after `distance`, but has after `step`.
    fn is_hole_at(&self, body: Area, distance: i32, step: i32) -> bool {
        let has_ground_at = |offset: i32| self.is_supported(body.along(Axis::X, offset));
        if distance == step || has_ground_at(distance) || !has_ground_at(step) {
            return false;
        }
        // Among shapes it may be only a dip, which a walk would follow.
        !self.terrain().has_shapes() || !self.is_supported(body.moved(self.walk(body, distance)))
    }
}
