//! What moving solids and conveyor belts do to a body. They carry it, push it and crush it, and at no speed do they put
//! it through anything.
//!
//! The solids have already moved when a body rides them. How it works:
//!
//! 1. Find the *carrier*: what the body stood on before the solids moved. The body wants to move as that did.
//! 2. For x and then for y, find the range of moves that keeps the body on its own side of every solid.
//! 3. Take the move in that range that is nearest to the carrier's, as far as the terrain allows.
//! 4. If the terrain allows no move in the range, or the body ends inside a solid, it is crushed.

use glam::IVec2;

use super::walk::OnCorner;
use super::{Gait, Gaps};
use crate::rules::{Area, Axis, Entity, Id, Passing, Phase, Scene, Solidity, TILE};

/// What the solids did to a body in this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ride {
    /// Where the body is now.
    pub body: Area,
    /// The velocity of what the body stood on.
    pub carried: IVec2,
    /// Whether the body was left with no room. It then stays where it last fitted.
    pub crushed: bool,
}

/// What a body stood on as the tick began.
#[derive(Clone, Copy, Default)]
pub(crate) struct Carrier {
    /// How far it carries the body in this tick.
    pub motion: IVec2,
    /// The solid entity, or `None` if the body stood on terrain or on nothing.
    pub solid: Option<Id>,
}

/// The moves along one axis that the nearby solids allow a body.
struct AllowedMoves {
    /// Any lesser move would leave the body in a solid that is behind it.
    min: i32,
    /// Any greater move would leave the body in a solid that is ahead of it.
    max: i32,
    /// The greatest downward move that leaves the body on top of every one-way solid under it.
    max_above_one_ways: i32,
    /// The carrier's move, cut short at any loose solid that has yet to move.
    carried: i32,
}

impl Scene<'_> {
    /// Lets the solids, which have already moved in this tick, carry, push or crush `entity`. Call it at the start of an
    /// update, before the entity's own movement.
    #[inline]
    pub fn ride(&self, entity: &Entity) -> Ride {
        self.ride_tracing(entity, &mut |_| {})
    }

    /// Lets the solids carry, push or crush `entity`, and calls `on_corner` with its position after each straight move.
    #[inline(always)]
    pub(crate) fn ride_tracing(&self, entity: &Entity, on_corner: OnCorner) -> Ride {
        let level_has_movers = self.level.has_solids() || !self.level.materials().is_empty();
        if level_has_movers && self.may_be_moved_by_solid_or_belt(entity) {
            self.carry_and_push(entity, on_corner)
        } else {
            Ride { body: entity.body(), carried: IVec2::ZERO, crushed: false }
        }
    }

    /// Returns whether `entity` is on a conveyor belt, is inside a solid, or is touched by one that has moved.
    /// Most entities are none of those in most ticks.
    #[inline(always)]
    fn may_be_moved_by_solid_or_belt(&self, entity: &Entity) -> bool {
        if !self.level.materials().is_empty() && self.belt_motion(entity) != 0 {
            return true;
        }
        let body = entity.body();
        let touching = body.grown(IVec2::ONE);
        self.any_solid(touching, |solid| {
            if solid.moved == IVec2::ZERO { solid.body().overlaps(body) } else { solid.swept_area().overlaps(touching) }
        })
    }

    /// Moves `entity` with what it stood on and out of the way of solids, first sideways and then vertically, and finds out
    /// whether it is crushed. It calls `on_corner` with the entity's position after each straight move.
    fn carry_and_push(&self, entity: &Entity, on_corner: OnCorner) -> Ride {
        let mut body = entity.body();
        let mut carried = self.carrier(entity).motion;
        if self.level.part(entity.id).phase == Phase::Loose {
            carried.x = self.carry_without_crushing_guy(body, carried.x);
        }
        for axis in [Axis::X, Axis::Y] {
            match self.carry_and_push_along(body, axis, axis.of(carried), on_corner) {
                Some(moved) => body = moved,
                None => return Ride { body, carried, crushed: true },
            }
            on_corner(body.min);
        }
        // A loose solid that has yet to move will give way, so it doesn't crush.
        let crushed = self.any_solid(body, |solid| {
            solid.solidity == Solidity::Solid && solid.body().overlaps(body) && !self.is_waiting_to_move(solid.id)
        });
        Ride { body, carried, crushed }
    }

    /// Returns `body` after moving solids have carried and pushed it along `axis`. `carried` is how far the ground
    /// under it would carry it. The body moves as nearly that far as it can while it stays on its own side of every
    /// solid.
    ///
    /// Returns `None` if no such move is possible, which means that the body is crushed. It calls `on_corner` with the
    /// body's position after each straight move along a slope.
    fn carry_and_push_along(&self, body: Area, axis: Axis, carried: i32, on_corner: OnCorner) -> Option<Area> {
        // Only solids within this distance are considered.
        let mut reach = TILE + carried.abs();
        loop {
            let allowed = self.allowed_moves(body, axis, reach, carried);
            // A one-way platform lifts where it can and passes through where it can't, so it never crushes.
            let wanted = allowed.carried.min(allowed.max_above_one_ways).min(allowed.max).max(allowed.min);
            if wanted.abs() > reach {
                // A long push may meet solids that were too far away to be considered, so look again further.
                reach = wanted.abs();
                continue;
            }

            let end = match axis {
                Axis::X => self.push_across_terrain(body, wanted, on_corner),
                Axis::Y => {
                    // A solid that presses the body down pushes it through one-way ground, instead of crushing it.
                    let is_pressed_down = wanted > allowed.carried.max(0);
                    let passing = if is_pressed_down { Passing::OneWays } else { Passing::Nothing };
                    body.along(Axis::Y, self.terrain().sweep(body, Axis::Y, wanted, passing))
                }
            };
            let is_allowed = (allowed.min..=allowed.max).contains(&axis.of(end.min - body.min));
            return is_allowed.then_some(end);
        }
    }

    /// Returns `body` pushed sideways by as much of `distance` as the terrain allows. If it stands on a slope or is pushed
    /// into one, it follows the slope, and `on_corner` is called with its position after each straight move.
    fn push_across_terrain(&self, body: Area, distance: i32, on_corner: OnCorner) -> Area {
        let level_distance = self.terrain().sweep(body, Axis::X, distance, Passing::Nothing);
        let follows_slope = distance != 0
            && self.has_shapes_along(body, distance)
            && (level_distance != distance || self.terrain().supports(body));
        if !follows_slope {
            return body.along(Axis::X, level_distance);
        }
        // A body that rides a solid must not be pulled down off it on to a slope below.
        let rides_a_solid = self.any_solid(body.grown(IVec2::ONE), |solid| body.rests_on(solid.previous_body()));
        let gait = if rides_a_solid { Gait::Rising } else { Gait::Walking };
        self.follow_ground(body, distance, gait, on_corner)
    }

    /// Works out the least and the greatest move along `axis` that keep `body` on its own side of every solid within
    /// `reach`. The solids have already moved in this tick, so one that has moved into the body forces it to move.
    ///
    /// `carried` is how far the ground under the body would carry it. It is returned too, cut short at any crate that
    /// has yet to move.
    fn allowed_moves(&self, body: Area, axis: Axis, reach: i32, carried: i32) -> AllowedMoves {
        let mut allowed = AllowedMoves { min: i32::MIN, max: i32::MAX, max_above_one_ways: i32::MAX, carried };
        self.visit_solids(body.grown(axis.by(reach)), |solid| {
            // A solid counts as moving sideways first, so for that axis it is still at its old height.
            let obstacle = if axis == Axis::X { solid.body().along(Axis::Y, -solid.moved.y) } else { solid.body() };
            if !obstacle.overlaps_along(axis.other(), body) {
                return;
            }
            let gaps = Gaps::between(body, obstacle, axis);
            if self.is_waiting_to_move(solid.id) {
                // A loose solid that has yet to move stops a body that is carried, but gives way to one that is pushed.
                allowed.carried = if gaps.forward >= 0 {
                    allowed.carried.min(gaps.forward)
                } else {
                    allowed.carried.max(gaps.backward.min(0))
                };
                return;
            }

            // The gaps are measured after the solid's move. Allowing for that move tells which side it came from.
            let was_ahead = gaps.forward >= axis.of(solid.moved);
            let was_behind = gaps.backward <= axis.of(solid.moved);
            match solid.solidity {
                Solidity::Solid if was_ahead => allowed.max = allowed.max.min(gaps.forward),
                Solidity::Solid if was_behind => allowed.min = allowed.min.max(gaps.backward),
                Solidity::OneWay if axis == Axis::Y && was_ahead => {
                    allowed.max_above_one_ways = allowed.max_above_one_ways.min(gaps.forward);
                }
                _ => {}
            }
        });
        allowed
    }

    /// Returns what `entity` stood on before the solids moved in this tick. If it stood on several things, it is carried by
    /// the one that ends highest, and of those by the one that moves least sideways.
    pub(crate) fn carrier(&self, entity: &Entity) -> Carrier {
        let body = entity.body();
        // The last tie goes to the way that the entity faces, so that a mirrored level plays out mirrored.
        let rank = |motion: IVec2| (motion.y, motion.x.abs(), -motion.x * entity.forward());
        let mut best = None;
        if self.terrain().supports(body) {
            best = Some(Carrier { motion: Axis::X.by(self.belt_motion(entity)), solid: None });
        }
        self.visit_solids(body.grown(IVec2::ONE), |solid| {
            let stood_on = entity.velocity.y >= 0 && body.rests_on(solid.previous_body());
            if stood_on && best.is_none_or(|best| rank(solid.moved) < rank(best.motion)) {
                best = Some(Carrier { motion: solid.moved, solid: Some(solid.id) });
            }
        });
        best.unwrap_or_default()
    }

    /// Returns whether `body` stands on a solid entity that has moved in this tick.
    pub(crate) fn is_on_moving_ground(&self, body: Area) -> bool {
        self.any_solid(body.grown(IVec2::ONE), |solid| solid.moved != IVec2::ZERO && body.rests_on(solid.body()))
    }

    /// Returns the shortest move that would save `entity` from being crushed in this tick, if there is one of at most
    /// `furthest` along one axis. Of equally short moves it prefers upward, and then the way that the entity faces.
    pub fn escape_from_crush(&self, entity: &Entity, furthest: i32) -> Option<IVec2> {
        let body = entity.body();
        let surroundings = body.grown(IVec2::splat(furthest));
        // The only moves worth trying are those that leave the body flush with the side of one of these boxes.
        let mut boxes: Vec<Area> = surroundings.cells().map(Area::of_cell).collect();
        boxes.extend(self.terrain().shapes_near(surroundings).map(|shape| shape.bounds));
        let mut solids_before_moving = Vec::new();
        self.visit_solids(surroundings, |solid| {
            boxes.extend([solid.body(), solid.previous_body()]);
            if solid.solidity == Solidity::Solid {
                solids_before_moving.push(solid.previous_body());
            }
        });

        let is_an_escape = |axis: Axis, distance: i32| {
            distance.abs() <= furthest
                && self.terrain().sweep(body, axis, distance, Passing::Nothing) == distance
                && solids_before_moving
                    .iter()
                    .all(|solid| solid.overlaps(body) || !solid.overlaps(body.swept(axis, distance)))
                && !self.ride(&Entity { position: entity.position + axis.by(distance), ..*entity }).crushed
        };
        let mut escapes = Vec::new();
        for obstacle in boxes {
            for axis in [Axis::X, Axis::Y] {
                let gaps = Gaps::between(body, obstacle, axis);
                for distance in [gaps.forward, gaps.backward] {
                    if is_an_escape(axis, distance) {
                        escapes.push(axis.by(distance));
                    }
                }
            }
        }
        escapes.into_iter().min_by_key(|offset| (offset.abs().element_sum(), offset.y, -offset.x * entity.forward()))
    }

    /// Returns as much of a sideways `distance` as a crate's `body` can be carried without squeezing the player against
    /// terrain or another solid.
    fn carry_without_crushing_guy(&self, body: Area, distance: i32) -> i32 {
        let guy = self.guy().body();
        let direction = distance.signum();
        let gap_between = |rear: Area, front: Area| {
            if direction > 0 { front.min.x - rear.max.x } else { rear.min.x - front.max.x }
        };
        let gap = gap_between(body, guy);
        let reaches_guy = (0..distance.abs()).contains(&gap) && guy.overlaps_along(Axis::Y, body);
        if !reaches_guy || !self.guy().is_playing() {
            return distance;
        }

        let push = distance - direction * gap;
        let mut room_behind_guy = if self.has_shapes_along(guy, push) {
            (self.follow_ground(guy, push, Gait::Walking, &mut |_| {}).min.x - guy.min.x).abs()
        } else {
            self.terrain().sweep(guy, Axis::X, push, Passing::Nothing).abs()
        };
        // A solid on the far side may have moved into the player in this tick, which makes the room negative.
        self.visit_solids(guy.swept(Axis::X, push), |solid| {
            let before = solid.previous_body();
            if solid.solidity == Solidity::Solid && before.overlaps_along(Axis::Y, guy) && gap_between(guy, before) >= 0
            {
                room_behind_guy = room_behind_guy.min(gap_between(guy, solid.body()));
            }
        });
        direction * (gap + room_behind_guy).max(0)
    }

    /// Returns how far sideways a conveyor belt under `entity` carries it in this tick. Where two belts run toward each
    /// other, it comes to rest between them.
    fn belt_motion(&self, entity: &Entity) -> i32 {
        if entity.velocity.y < 0 {
            return 0;
        }
        match self.belt_speed(entity.body(), entity.forward()) {
            0 => 0,
            speed => self.distance_until_opposing_belt(entity.body(), speed),
        }
    }

    /// Returns the speed of the conveyor belt under `body`, or 0 if there is none. If two cells are equally near its
    /// middle, the one in the direction `forward` counts.
    #[inline]
    fn belt_speed(&self, body: Area, forward: i32) -> i32 {
        let material = self.level.material(self.terrain().material_under(body, forward));
        material.map_or(0, |material| material.conveyor_speed)
    }

    /// Returns how much of a sideways `distance` a conveyor belt can carry `body`. The move ends as soon as the body is
    /// on a belt that runs the other way.
    fn distance_until_opposing_belt(&self, body: Area, distance: i32) -> i32 {
        let direction = distance.signum();
        let is_opposed_after = |length: i32| {
            let step = direction * length;
            let offset = if self.has_shapes_along(body, step) { self.walk(body, step) } else { Axis::X.by(step) };
            self.belt_speed(body.moved(offset), direction) * direction < 0
        };
        if !is_opposed_after(distance.abs()) {
            return distance;
        }

        // Bisect for the first length at which the other belt takes over.
        let mut unopposed: i32 = 0;
        let mut opposed = distance.abs();
        while opposed - unopposed > 1 {
            let middle = unopposed.midpoint(opposed);
            if is_opposed_after(middle) {
                opposed = middle;
            } else {
                unopposed = middle;
            }
        }
        // A body within one unit of the meeting point stays put. Otherwise it would jitter across it for ever.
        if unopposed == 0 { 0 } else { direction * opposed }
    }
}
