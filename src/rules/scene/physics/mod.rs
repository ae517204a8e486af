//! How a body moves among tiles and solid entities: one axis at a time, and never through anything.

pub(in crate::rules) mod path;
pub(in crate::rules) mod patrol;
pub(in crate::rules) mod ride;
pub(in crate::rules) mod steep;
pub(in crate::rules) mod walk;

use glam::{I64Vec2, IVec2};

use crate::rules::{Area, Axis, Entity, Gait, Id, Passing, Scene, Solidity, TILE, cell_of, to_grid_line};

/// So many steps of a line of sight are tried together.
const STRETCH: usize = 4;

impl Scene<'_> {
    #[inline(always)]
    pub(in crate::rules) fn visit_solids(&self, near: Area, mut visit: impl FnMut(&Entity)) {
        if self.level.solid_count == 0 {
            return;
        }
        let index = if self.has_strays { &self.level.all_solids } else { &self.level.solid_index };
        let mut visit_id = |id| {
            let solid = self.entity(id);
            if solid.solidity != Solidity::None && id != self.current {
                visit(solid);
            }
        };
        match self.loose_grid {
            Some(grid) => grid.near(near).into_iter().for_each(&mut visit_id),
            None => self.level.loose.clone().for_each(|index| visit_id(Id(index as u16))),
        }
        index.visit(near, visit_id);
    }

    /// Whether `body` is within the level, and in no solid tile or entity.
    pub fn is_free(&self, body: Area) -> bool {
        self.terrain().is_free(body) && !self.in_solid_entity(body)
    }

    /// Whether `area` overlaps a solid tile or entity. The level's edges are not walls.
    pub fn is_wall(&self, area: Area) -> bool {
        self.terrain().has_wall(area) || self.in_solid_entity(area)
    }

    fn in_solid_entity(&self, area: Area) -> bool {
        let mut inside = false;
        self.visit_solids(area, |solid| inside |= solid.solidity == Solidity::Solid && solid.body().overlaps(area));
        inside
    }

    /// As much of `distance` along `axis` as `body` can go.
    #[inline(always)]
    pub fn sweep(&self, body: Area, axis: Axis, distance: i32, passing: Passing) -> i32 {
        let distance = self.terrain().sweep(body, axis, distance, passing);
        if distance == 0 || self.level.solid_count == 0 {
            distance
        } else {
            self.sweep_solids(body, axis, distance, passing)
        }
    }

    #[inline(always)]
    pub(in crate::rules) fn sweep_solids(&self, body: Area, axis: Axis, mut distance: i32, passing: Passing) -> i32 {
        self.visit_solids(body.union(body.moved(axis.by(distance))), |solid| {
            let stops_a_fall = axis == Axis::Y && distance > 0 && passing != Passing::OneWays;
            if (solid.solidity == Solidity::Solid || stops_a_fall) && solid.body().overlaps_along(axis.other(), body) {
                let (ahead, behind) = gaps(body, solid.body(), axis);
                if ahead >= 0 {
                    distance = distance.min(ahead);
                } else if behind <= 0 {
                    distance = distance.max(behind);
                }
            }
        });
        distance
    }

    /// Whether `body` stands on anything. A steep slope doesn't count.
    #[inline(always)]
    pub fn is_supported(&self, body: Area) -> bool {
        self.sweep(body, Axis::Y, 1, Passing::Nothing) == 0 && !self.slips(body)
    }

    /// `entity` moved by its velocity along `axis`. If something stops it, that velocity becomes 0. It
    /// [walks](Self::walk) on slopes, and slides off steep ones.
    #[inline(always)]
    pub fn slide(&self, mut entity: Entity, axis: Axis, passing: Passing) -> Entity {
        let wanted = axis.of(entity.velocity);
        let (moved, is_stopped) = if self.terrain().has_shapes() {
            self.slide_among_shapes(entity.position, entity.size, entity.velocity, axis, passing)
        } else {
            let went = self.sweep(entity.body(), axis, wanted, passing);
            (axis.by(went), went != wanted)
        };
        entity.position += moved;
        if is_stopped {
            entity.velocity -= axis.by(wanted);
        }
        entity
    }

    #[inline(never)]
    fn slide_among_shapes(
        &self,
        corner: IVec2,
        size: IVec2,
        velocity: IVec2,
        axis: Axis,
        passing: Passing,
    ) -> (IVec2, bool) {
        let body = Area::new(corner, size);
        if axis == Axis::X {
            let end = self.follow_ground(body, velocity.x, Gait::of(velocity), &mut |_| {});
            return (end.min - corner, end.min.x - corner.x != velocity.x);
        }
        let went = self.sweep(body, Axis::Y, velocity.y, passing);
        let (body, left) = (body.along(Axis::Y, went), velocity.y - went);
        let may_slide = self.terrain().has_steep_shapes();
        let (end, left) =
            if may_slide { self.slide_along_steep_slope(body, left, passing, &mut |_| {}) } else { (body, left) };
        (end.min - corner, left != 0)
    }

    /// How far along a hole lies, as wide as `body`, that a `step` along the ground would skip.
    #[inline(always)]
    pub fn skipped_hole(&self, body: Area, step: i32) -> Option<i32> {
        let rear = if step > 0 { body.min.x } else { body.max.x };
        let is_in_line = to_grid_line(rear, step.signum()).abs() < step.abs() || self.terrain().shapes.is_some();
        if is_in_line { self.find_hole(body.spare(), rear, step) } else { None }
    }

    fn find_hole(&self, body: Area, rear: i32, step: i32) -> Option<i32> {
        let supported = |along: i32| self.is_supported(body.along(Axis::X, along));
        // Among shapes, it may be only a dip in the ground.
        let is_sheer = |edge| self.terrain().shapes.is_none() || !self.is_supported(body.moved(self.walk(body, edge)));
        let is_hole = |&edge: &i32| edge != step && !supported(edge) && supported(step) && is_sheer(edge);
        self.terrain().nearest_alignment(body, Axis::X, rear, step, is_hole)
    }

    /// Whether the straight line between two points meets no solid tile or entity. It may graze a corner.
    pub fn can_see(&self, from: IVec2, to: IVec2) -> bool {
        let line = I64Vec2::from(to - from);
        let steps = i64::from(cell_of((to - from).abs() * 2).max_element()) + 1;
        // A speck and not a point, so that a line along a cell's edge counts both sides alike.
        let speck = |step: i64| Area::new(from + (line * step / steps).as_ivec2() - 1, IVec2::splat(2));
        // Most of a line is in the open, where a stretch of it can be passed at once.
        let mut begun = speck(0);
        (0..steps).step_by(STRETCH).all(|first| {
            let last = steps.min(first + STRETCH as i64);
            let end = speck(last);
            !self.is_wall(std::mem::replace(&mut begun, end).union(end))
                || (first..last).all(|step| self.can_step(speck(step), speck(step + 1)))
        })
    }

    /// As much of `motion` as `body` can fly in a straight line before it meets a solid tile or entity, to within a
    /// quarter of a tile. One-way ground and the level's edges don't stop it.
    pub fn fly(&self, body: Area, motion: IVec2) -> IVec2 {
        let steps = i64::from((motion.abs().max_element() - 1).max(0) / (TILE / 4)) + 1;
        let gone = |step: i64| (I64Vec2::from(motion) * step / steps).as_ivec2();
        let is_blocked = |&step: &i64| !self.can_step(body.moved(gone(step)), body.moved(gone(step + 1)));
        gone((0..steps).find(is_blocked).unwrap_or(steps))
    }

    /// Whether a box can get to a place close by, across and then down or the other way round.
    fn can_step(&self, from: Area, to: Area) -> bool {
        let by_way_of = |axis: Axis| {
            let corner = from.moved(axis.by(axis.of(to.min - from.min)));
            !self.is_wall(from.union(corner)) && !self.is_wall(corner.union(to))
        };
        !self.is_wall(from.union(to)) || by_way_of(Axis::X) || by_way_of(Axis::Y)
    }
}

/// How far `body` can go forward along `axis` to touch `solid`, and how far back (a negative number).
#[inline]
pub(in crate::rules) fn gaps(body: Area, solid: Area, axis: Axis) -> (i32, i32) {
    (axis.of(solid.min - body.max), axis.of(solid.max - body.min))
}
