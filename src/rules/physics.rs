//! How a body moves among tiles and solid entities: one axis at a time, and never through anything.

use glam::{I64Vec2, IVec2};

use super::{Area, Axis, Entity, Passing, Scene, Solidity, TILE, Tile, cell_of};

/// What the solids did to a body in this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ride {
    /// Where it is now.
    pub body: Area,
    /// The velocity of what it stood on.
    pub carried: IVec2,
    /// Whether it was left with no room. It then stays where it last fitted.
    pub crushed: bool,
}

impl Scene<'_> {
    #[inline]
    fn visit_solids(&self, near: Area, mut visit: impl FnMut(&Entity)) {
        if self.level.solid_count == 0 {
            return;
        }
        self.level.solids.visit(near, |id| {
            let solid = self.entity(id);
            if solid.solidity != Solidity::None && id != self.current {
                visit(solid);
            }
        });
    }

    /// Whether `body` is within the level, and in no solid tile or entity.
    pub fn is_free(&self, body: Area) -> bool {
        self.terrain().is_free(body) && !self.in_solid_entity(body)
    }

    /// Whether `area` overlaps a solid tile or entity. The level's edges are not walls.
    pub fn is_wall(&self, area: Area) -> bool {
        self.terrain().touches(area, Tile::Solid) || self.in_solid_entity(area)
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

    fn sweep_solids(&self, body: Area, axis: Axis, mut distance: i32, passing: Passing) -> i32 {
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

    /// Whether `body` stands on anything.
    #[inline]
    pub fn is_supported(&self, body: Area) -> bool {
        self.sweep(body, Axis::Y, 1, Passing::Nothing) == 0
    }

    /// `entity` moved by its velocity along `axis`. If something stops it, that velocity becomes 0.
    #[inline(always)]
    pub fn slide(&self, mut entity: Entity, axis: Axis, passing: Passing) -> Entity {
        let wanted = axis.of(entity.velocity);
        let went = self.sweep(entity.body(), axis, wanted, passing);
        entity.position += axis.by(went);
        if went != wanted {
            entity.velocity -= axis.by(wanted);
        }
        entity
    }

    /// Lets the solids, which have already moved in this tick, carry, push or crush `entity`. Call it first.
    #[inline]
    pub fn ride(&self, entity: &Entity) -> Ride {
        let still = Ride { body: entity.body(), carried: IVec2::ZERO, crushed: false };
        // Solids at rest, as most are, can't have moved it.
        let mut is_alone = true;
        self.visit_solids(still.body.grown(IVec2::splat(2 * TILE)), |solid| {
            is_alone &= solid.moved == IVec2::ZERO && !solid.body().overlaps(still.body);
        });
        if is_alone {
            return still;
        }
        let mut ride = Ride { carried: self.carrier(entity), ..still };
        for axis in [Axis::X, Axis::Y] {
            let Some(distance) = self.pushed(ride.body, axis, axis.of(ride.carried)) else {
                return Ride { crushed: true, ..ride };
            };
            ride.body = ride.body.moved(axis.by(distance));
        }
        Ride { crushed: self.in_solid_entity(ride.body), ..ride }
    }

    /// The motion of the solid that `entity` stood on. Of several: the one that ends highest, then the stillest.
    fn carrier(&self, entity: &Entity) -> IVec2 {
        let rank = |motion: IVec2| (motion.y, motion.x.abs(), -motion.x * entity.forward());
        let mut best: Option<IVec2> = None;
        self.visit_solids(entity.body().grown(IVec2::ONE), |solid| {
            let stood_on = entity.velocity.y >= 0 && entity.body().rests_on(solid.body().moved(-solid.moved));
            if stood_on && best.is_none_or(|best| rank(solid.moved) < rank(best)) {
                best = Some(solid.moved);
            }
        });
        best.unwrap_or_default()
    }

    /// The nearest distance to `carried` that keeps `body` on its own side of every solid, if there is one.
    fn pushed(&self, body: Area, axis: Axis, carried: i32) -> Option<i32> {
        let (mut least, mut most, mut lifted) = (i32::MIN, i32::MAX, i32::MAX);
        self.visit_solids(body.grown(IVec2::splat(2 * TILE + carried.abs())), |solid| {
            // Solids move across first, then down.
            let after = solid.body().moved(if axis == Axis::X { Axis::Y.by(-solid.moved.y) } else { IVec2::ZERO });
            let moved = axis.of(solid.moved);
            let (ahead, behind) = gaps(body, after, axis);
            match solid.solidity {
                _ if !after.overlaps_along(axis.other(), body) => {}
                Solidity::Solid if ahead >= moved => most = most.min(ahead),
                Solidity::Solid if behind <= moved => least = least.max(behind),
                Solidity::OneWay if axis == Axis::Y && ahead >= moved => lifted = lifted.min(ahead),
                _ => {}
            }
        });
        // A one-way platform lifts where it can, and passes through where it can't: it never crushes.
        let wanted = carried.min(lifted).min(most).max(least);
        let passing = if wanted > carried.max(0) { Passing::OneWays } else { Passing::Nothing };
        Some(self.terrain().sweep(body, axis, wanted, passing)).filter(|distance| (least..=most).contains(distance))
    }

    /// Whether the straight line between two points meets no solid tile or entity.
    pub fn can_see(&self, from: IVec2, to: IVec2) -> bool {
        let line = I64Vec2::from(to - from);
        let steps = i64::from(cell_of((to - from).abs() * 2).max_element()) + 1;
        // A speck and not a point, so that a line along a cell's edge counts both sides alike.
        let speck = |step: i64| Area::new(from + (line * step / steps).as_ivec2() - 1, IVec2::splat(2));
        (1..steps).all(|step| !self.is_wall(speck(step)))
    }
}

/// How far `body` can go forward along `axis` to touch `solid`, and how far back (a negative number).
#[inline]
fn gaps(body: Area, solid: Area, axis: Axis) -> (i32, i32) {
    (axis.of(solid.min - body.max), axis.of(solid.max - body.min))
}
