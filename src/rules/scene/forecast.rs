//! Questions about the next few ticks. The real step function answers them, so the answers hold for any kind.

use glam::{IVec2, ivec2};

use super::Scene;
use crate::rules::ability::number::IS_FORECAST;
use crate::rules::{Area, Axis, Entity, Id, PIXEL, Passing, Phase, Status, step_solids, step_with};

/// A solid has snapped to a new place if it moves this many times as far as in the ticks before and after.
const SNAP_RATIO: i32 = 4;

impl Scene<'_> {
    /// Returns whether this tick is only being simulated to look ahead. Such a tick must not look ahead in its turn.
    pub(in crate::rules) fn is_forecast(&self) -> bool {
        self.memory.flag(IS_FORECAST)
    }

    /// Returns whether the player would land alive within `ticks`, counting this one, if they kept holding the same
    /// buttons and made no jump in the air. `guy` is the player's value at this point in the tick.
    ///
    /// It finds out by playing those ticks on a copy of the state. This is used to avoid wasting an air jump just
    /// before a landing.
    pub(in crate::rules) fn guy_lands_within(&self, guy: &Entity, ticks: u32) -> bool {
        if !self.may_reach_ground_within(guy, ticks as i32) {
            return false;
        }
        let mut state = self.before.clone();
        state.memory.set_flag(IS_FORECAST, true);
        for _ in 0..ticks {
            state = step_with(&state, self.buttons());
            if state.status() != Status::Playing {
                return false;
            }
            if state.guy().grounded {
                // Something deadly that the player lands on hurts them only in the next tick.
                return step_with(&state, self.buttons()).status() != Status::Dead;
            }
        }
        false
    }

    /// Returns whether there is anything to land on in the whole region that `guy` could cover within `ticks`.
    /// It is a quick test that errs toward true, to spare a simulation when the player is high in the air.
    fn may_reach_ground_within(&self, guy: &Entity, ticks: i32) -> bool {
        let tuning = self.tuning();
        let max_across = guy.velocity.x.abs().max(tuning.run_speed) * ticks;
        let max_rise = -guy.velocity.y.min(0) * ticks;
        let fall_limit = tuning.max_fall.max(tuning.fast_fall);
        let final_fall_speed = (guy.velocity.y + tuning.fall_gravity * ticks).min(fall_limit);
        let max_fall = final_fall_speed.max(guy.velocity.y).max(0) * ticks + 1;

        let highest = guy.body().grown(ivec2(max_across, 0)).along(Axis::Y, -max_rise);
        let depth = max_rise + max_fall;
        let region = highest.swept(Axis::Y, depth);
        self.any_solid(region, |_| true)
            || self.terrain().has_shaped_ground(region)
            || self.terrain().sweep(highest, Axis::Y, depth, Passing::Nothing) < depth
    }

    /// Returns the velocity that a jump gains from the solid entity `id` that the player stands on, such as a platform.
    ///
    /// That is the solid's move in this tick, without sudden moves that would give a huge jump: a crate's step up on to
    /// a low ledge, or a platform's snap to a new place.
    pub(crate) fn launch_velocity_from(&self, id: Id) -> IVec2 {
        let solid = self.entity(id);
        // Go down through a stack of crates to what holds it up. Upward is negative, so `min` finds the fastest rise.
        let mut base = solid;
        let mut own_rise = 0;
        while self.level.part(base.id).phase == Phase::Loose {
            own_rise = own_rise.min(base.velocity.y);
            match self.fastest_rising_solid_under(base.body()) {
                Some(support) => base = support,
                None => return ivec2(solid.moved.x, solid.moved.y.max(own_rise)),
            }
        }

        let base_velocity = self.velocity_without_snaps(base);
        if base.id == id {
            return base_velocity;
        }
        let has_base_snapped = base_velocity.x != base.moved.x;
        let across = if has_base_snapped { base_velocity.x } else { solid.moved.x };
        // A crate rises at its own speed or at that of its base. Any more is a step up the terrain.
        ivec2(across, solid.moved.y.max(own_rise.min(base_velocity.y)))
    }

    /// Returns the solid under `body` that has risen most in this tick. Of equals, it picks the one that moved least
    /// sideways.
    fn fastest_rising_solid_under(&self, body: Area) -> Option<&Entity> {
        let rank = |solid: &Entity| (solid.moved.y, solid.moved.x.abs());
        let mut best: Option<&Entity> = None;
        self.visit_solids(body.grown(IVec2::ONE), |solid| {
            if body.rests_on(solid.body()) && best.is_none_or(|best| rank(solid) < rank(best)) {
                best = Some(solid);
            }
        });
        best
    }

    /// Returns how far a platform or a door moved in this tick, unless that is far more than it moves in the ticks before
    /// and after. In that case it has snapped to a new place, and this returns the velocity that it goes on with.
    fn velocity_without_snaps(&self, solid: &Entity) -> IVec2 {
        let is_steady = |axis: Axis, neighbouring_move: IVec2| {
            let moved = axis.of(solid.moved);
            moved.abs() <= PIXEL || axis.of(neighbouring_move) * moved.signum() >= moved.abs() / SNAP_RATIO
        };
        let previous_move = self.before.entity(solid.id).moved;
        if is_steady(Axis::X, previous_move) && is_steady(Axis::Y, previous_move) {
            return solid.moved;
        }

        // One step from `before` gives this tick, and a second gives the next.
        let next_move = step_solids(&step_solids(self.before)).entity(solid.id).moved;
        let speed_along = |axis: Axis| {
            let moved = axis.of(solid.moved);
            if is_steady(axis, previous_move) || is_steady(axis, next_move) {
                moved
            } else {
                axis.of(next_move).clamp(moved.min(0), moved.max(0))
            }
        };
        ivec2(speed_along(Axis::X), speed_along(Axis::Y))
    }
}
