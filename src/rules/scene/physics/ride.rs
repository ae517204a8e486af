//! What moving solids do to a body: they carry it, push it and crush it, and at no speed put it through anything.

use glam::IVec2;

use crate::rules::scene::physics::gaps;
use crate::rules::scene::physics::walk::Corners;
use crate::rules::{Area, Axis, Entity, Gait, Id, Passing, Phase, Scene, Solidity, TILE};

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

/// What a body stood on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Carrier {
    pub motion: IVec2,
    /// None for terrain, or for nothing at all.
    pub solid: Option<Id>,
}

impl Scene<'_> {
    /// Lets the solids, which have already moved in this tick, carry, push or crush `entity`. Call it first.
    #[inline(always)]
    pub fn ride(&self, entity: &Entity) -> Ride {
        self.ride_tracing(entity, &mut |_| {})
    }

    /// The same, with each of the `corners` of its way.
    #[inline(always)]
    pub(crate) fn ride_tracing(&self, entity: &Entity, corners: Corners) -> Ride {
        if self.is_left_alone(entity) {
            return Ride { body: entity.body(), carried: IVec2::ZERO, crushed: false };
        }
        let Ride { body, carried, crushed } = self.ride_solids(entity, corners);
        Ride { body: body.spare(), carried, crushed }
    }

    /// Solids that are at rest or far off, as most are, can't have moved it.
    #[inline(always)]
    fn is_left_alone(&self, entity: &Entity) -> bool {
        let (body, mut is_alone) = (entity.body(), self.level.materials().is_empty() || self.belt(entity) == 0);
        self.visit_solids(body.grown(IVec2::ONE), |solid| {
            is_alone &= match solid.moved {
                IVec2::ZERO => !solid.body().overlaps(body),
                moved => !solid.body().union(solid.body().moved(-moved)).overlaps(body.grown(IVec2::ONE)),
            };
        });
        is_alone
    }

    #[inline(never)]
    fn ride_solids(&self, entity: &Entity, corners: Corners) -> Ride {
        let mut ride = Ride { body: entity.body(), carried: self.carrier(entity).motion, crushed: false };
        if self.level.part(entity.id).phase == Phase::Loose {
            ride.carried.x = self.sparing_the_guy(ride.body, ride.carried.x);
        }
        for axis in [Axis::X, Axis::Y] {
            let Some(body) = self.pushed(ride.body, axis, ride.carried, corners) else {
                return Ride { crushed: true, ..ride };
            };
            ride.body = body;
            corners(body.min);
        }
        self.visit_solids(ride.body, |solid| {
            let is_in_it = solid.solidity == Solidity::Solid && solid.body().overlaps(ride.body);
            ride.crushed |= is_in_it && !self.is_waiting(solid.id);
        });
        ride
    }

    /// The shortest move, of at most `furthest` along one axis, that would save `entity` from being crushed.
    pub fn escape_from_crush(&self, entity: &Entity, furthest: i32) -> Option<IVec2> {
        let (body, near) = (entity.body(), entity.body().grown(IVec2::splat(furthest)));
        let (mut corners, mut before): (Vec<Area>, Vec<Area>) = (near.cells().map(Area::of_cell).collect(), Vec::new());
        corners.extend(self.terrain().shapes_near(near).map(|shape| shape.bounds));
        self.visit_solids(near, |solid| {
            corners.extend([solid.body(), solid.body().moved(-solid.moved)]);
            before.extend((solid.solidity == Solidity::Solid).then(|| solid.body().moved(-solid.moved)));
        });
        let saves = |&(axis, distance): &(Axis, i32)| {
            let way = body.union(body.moved(axis.by(distance)));
            distance.abs() <= furthest
                && self.terrain().sweep(body, axis, distance, Passing::Nothing) == distance
                && before.iter().all(|solid| solid.overlaps(body) || !solid.overlaps(way))
                && !self.ride(&Entity { position: entity.position + axis.by(distance), ..*entity }).crushed
        };
        let flush_with = |corner: Area, axis| <[i32; 2]>::from(gaps(body, corner, axis)).map(|gap| (axis, gap));
        let moves = corners.iter().flat_map(|&corner| [Axis::X, Axis::Y].map(|axis| flush_with(corner, axis)));
        let moves = moves.flatten().filter(saves).map(|(axis, distance)| axis.by(distance));
        moves.min_by_key(|shift| (shift.abs().element_sum(), shift.y, -shift.x * entity.forward()))
    }

    /// As much of `distance` across as a loose `body` can be carried without squeezing the guy against anything.
    fn sparing_the_guy(&self, body: Area, distance: i32) -> i32 {
        let guy = self.guy().body();
        let way = distance.signum();
        let gap_between = |from: Area, to: Area| if way > 0 { to.min.x - from.max.x } else { from.min.x - to.max.x };
        let gap = gap_between(body, guy);
        if !(0..distance.abs()).contains(&gap) || !guy.overlaps_along(Axis::Y, body) || !self.guy().is_playing() {
            return distance;
        }
        let push = distance - way * gap;
        let mut room = if self.has_shapes_along(guy, push) {
            (self.follow_ground(guy, push, Gait::Walking, &mut |_| {}).min.x - guy.min.x).abs()
        } else {
            self.terrain().sweep(guy, Axis::X, push, Passing::Nothing).abs()
        };
        // A solid on his other side may have come at him in this tick, which leaves less than no room.
        self.visit_solids(guy.union(guy.along(Axis::X, push)), |solid| {
            let was = solid.body().moved(-solid.moved);
            if solid.solidity == Solidity::Solid && was.overlaps_along(Axis::Y, guy) && gap_between(guy, was) >= 0 {
                room = room.min(gap_between(guy, solid.body()));
            }
        });
        way * (gap + room).max(0)
    }

    /// The speed of the belt under `body`. Of two that are equally near its middle, the one `forward` counts.
    #[inline]
    fn belt_speed(&self, body: Area, forward: i32) -> i32 {
        self.level.material(self.terrain().material_under(body, forward)).map_or(0, |material| material.conveyor_speed)
    }

    /// How far the terrain under `entity` carries it. Where two belts run toward each other, it comes to rest.
    #[inline]
    fn belt(&self, entity: &Entity) -> i32 {
        let speed = if entity.velocity.y >= 0 { self.belt_speed(entity.body(), entity.forward()) } else { 0 };
        if speed == 0 { 0 } else { self.up_to_opposing_belt(entity.body(), speed) }
    }

    /// As much of `distance` as takes `body` to where a belt would carry it back.
    fn up_to_opposing_belt(&self, body: Area, distance: i32) -> i32 {
        let way = distance.signum();
        let is_opposed = |length: i32| {
            let step = way * length;
            let moved = if self.has_shapes_along(body, step) { self.walk(body, step) } else { Axis::X.by(step) };
            self.belt_speed(body.moved(moved), way) * way < 0
        };
        let mut opposed = distance.abs();
        if !is_opposed(opposed) {
            return distance;
        }
        let mut free = 0;
        while opposed - free > 1 {
            let middle = free.midpoint(opposed);
            if is_opposed(middle) { opposed = middle } else { free = middle }
        }
        // One unit is as near as it can get, from either side.
        if free == 0 { 0 } else { way * opposed }
    }

    /// What `entity` stood on. Of several: the one that ends highest, then the stillest.
    pub(crate) fn carrier(&self, entity: &Entity) -> Carrier {
        let rank = |motion: IVec2| (motion.y, motion.x.abs(), -motion.x * entity.forward());
        let is_on_tiles = self.terrain().sweep(entity.body(), Axis::Y, 1, Passing::Nothing) == 0;
        let mut best = is_on_tiles.then(|| Carrier { motion: Axis::X.by(self.belt(entity)), solid: None });
        self.visit_solids(entity.body().grown(IVec2::ONE), |solid| {
            let stood_on = entity.velocity.y >= 0 && entity.body().rests_on(solid.body().moved(-solid.moved));
            if stood_on && best.is_none_or(|best| rank(solid.moved) < rank(best.motion)) {
                best = Some(Carrier { motion: solid.moved, solid: Some(solid.id) });
            }
        });
        best.unwrap_or_default()
    }

    /// `body` moved along `axis`, as nearly by `carrier` as keeps it on its own side of every solid, if any move does.
    fn pushed(&self, body: Area, axis: Axis, carrier: IVec2, corners: Corners) -> Option<Area> {
        let mut reach = TILE + axis.of(carrier).abs();
        loop {
            let Clearance { least, most, lifted, carried } = self.clearance(body, axis, reach, axis.of(carrier));
            // A one-way platform lifts where it can, and passes through where it can't: it never crushes.
            let wanted = carried.min(lifted).min(most).max(least);
            if wanted.abs() <= reach {
                let passing =
                    if axis == Axis::Y && wanted > carried.max(0) { Passing::OneWays } else { Passing::Nothing };
                let went = self.terrain().sweep(body, axis, wanted, passing);
                let follows_terrain =
                    || went != wanted || self.terrain().sweep(body, Axis::Y, 1, Passing::Nothing) == 0;
                let end = if axis == Axis::X && wanted != 0 && self.has_shapes_along(body, wanted) && follows_terrain()
                {
                    let gait = if self.is_on_a_solid(body) { Gait::Rising } else { Gait::Walking };
                    self.follow_ground(body, wanted, gait, corners)
                } else {
                    body.along(axis, went)
                };
                return (least..=most).contains(&axis.of(end.min - body.min)).then_some(end);
            }
            // A long push meets solids that weren't near.
            reach = wanted.abs();
        }
    }

    /// Whether `body` stands on a solid that is on the move.
    pub(crate) fn is_on_moving_ground(&self, body: Area) -> bool {
        let mut rests = false;
        self.visit_solids(body.grown(IVec2::ONE), |it| rests |= it.moved != IVec2::ZERO && body.rests_on(it.body()));
        rests
    }

    fn is_on_a_solid(&self, body: Area) -> bool {
        let mut rests = false;
        self.visit_solids(body.grown(IVec2::ONE), |solid| rests |= body.rests_on(solid.body().moved(-solid.moved)));
        rests
    }

    /// What the solids within `reach` let `body` do along `axis`.
    fn clearance(&self, body: Area, axis: Axis, reach: i32, carried: i32) -> Clearance {
        let mut free = Clearance { least: i32::MIN, most: i32::MAX, lifted: i32::MAX, carried };
        self.visit_solids(body.grown(axis.by(reach)), |solid| {
            // Solids move across first, then down.
            let after = solid.body().moved(if axis == Axis::X { Axis::Y.by(-solid.moved.y) } else { IVec2::ZERO });
            let moved = axis.of(solid.moved);
            let (ahead, behind) = gaps(body, after, axis);
            match solid.solidity {
                _ if !after.overlaps_along(axis.other(), body) => {}
                // One that has yet to move stops what is carried, and gives way to what is pushed.
                _ if self.is_waiting(solid.id) && ahead >= 0 => free.carried = free.carried.min(ahead),
                _ if self.is_waiting(solid.id) => free.carried = free.carried.max(behind.min(0)),
                Solidity::Solid if ahead >= moved => free.most = free.most.min(ahead),
                Solidity::Solid if behind <= moved => free.least = free.least.max(behind),
                Solidity::OneWay if axis == Axis::Y && ahead >= moved => free.lifted = free.lifted.min(ahead),
                _ => {}
            }
        });
        free
    }
}

/// Distances along one axis.
struct Clearance {
    least: i32,
    most: i32,
    /// The most that one-way solids would let it.
    lifted: i32,
    /// As much as there is room for of the way that it is carried.
    carried: i32,
}
