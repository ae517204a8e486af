//! Questions about the next few ticks. They are answered by the real step, so they hold for any kind in the level.

use glam::{IVec2, ivec2};

use crate::rules::ability::number::IS_FORECAST;
use crate::rules::{Area, Axis, Entity, Id, PIXEL, Passing, Phase, Scene, Status, step_solids, step_with};

impl Scene<'_> {
    pub(in crate::rules) fn is_forecast(&self) -> bool {
        self.memory.flag(IS_FORECAST)
    }

    /// Whether `guy`, with the same buttons and no jump in the air, lands alive within `ticks`, counting this one.
    pub(in crate::rules) fn guy_lands_within(&self, guy: &Entity, ticks: u32) -> bool {
        if !self.is_ground_near(guy, ticks as i32) {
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
                // What he lands on hurts him only in the next tick.
                return step_with(&state, self.buttons()).status() != Status::Dead;
            }
        }
        false
    }

    /// A quick, generous test for anything that `guy` could land on within `ticks`.
    fn is_ground_near(&self, guy: &Entity, ticks: i32) -> bool {
        let tuning = self.tuning();
        let across = guy.velocity.x.abs().max(tuning.run_speed) * ticks;
        let up = guy.velocity.y.min(0) * ticks;
        let fastest = (guy.velocity.y + tuning.fall_gravity * ticks).min(tuning.max_fall.max(tuning.fast_fall));
        let down = fastest.max(guy.velocity.y).max(0) * ticks + 1 - up;
        let top = guy.body().grown(ivec2(across, 0)).along(Axis::Y, up);
        let way = top.union(top.along(Axis::Y, down));

        let mut has_solids = false;
        self.visit_solids(way, |_| has_solids = true);
        has_solids
            || self.terrain().has_shaped_ground(way)
            || self.terrain().sweep(top, Axis::Y, down, Passing::Nothing) < down
    }

    /// The speed that the solid `id` passes on to a jump. That is its move in this tick, less any step or snap.
    pub(crate) fn launch_velocity_from(&self, id: Id) -> IVec2 {
        let solid = self.entity(id);
        // A crate rises at the speed of what lifts its stack, or at its own. The rest is a step up the terrain.
        let mut base = solid;
        let mut rise = 0;
        while self.level.part(base.id).phase == Phase::Loose {
            rise = rise.min(base.velocity.y);
            match self.highest_riser_under(base.body()) {
                Some(support) => base = support,
                None => return ivec2(solid.moved.x, solid.moved.y.max(rise)),
            }
        }
        let speed = self.steady_speed(base);
        if base.id == id {
            return speed;
        }
        let across = if speed.x == base.moved.x { solid.moved.x } else { speed.x };
        ivec2(across, solid.moved.y.max(rise.min(speed.y)))
    }

    /// Of the solids that `body` rests on, the one that has risen most in this tick.
    fn highest_riser_under(&self, body: Area) -> Option<&Entity> {
        let rank = |it: &Entity| (it.moved.y, it.moved.x.abs());
        let mut best: Option<&Entity> = None;
        self.visit_solids(body.grown(IVec2::ONE), |solid| {
            if body.rests_on(solid.body()) && best.is_none_or(|best| rank(solid) < rank(best)) {
                best = Some(self.entity(solid.id));
            }
        });
        best
    }

    /// The move of a solid that nothing pushes. If it is far more than the solid moves in the tick before and in the tick
    /// after, then the solid has snapped to a new place, and its speed is that with which it goes on.
    fn steady_speed(&self, solid: &Entity) -> IVec2 {
        let is_steady = |axis: Axis, other: IVec2| {
            let moved = axis.of(solid.moved);
            moved.abs() <= PIXEL || axis.of(other) * moved.signum() >= moved.abs() / 4
        };
        let last = self.before.entity(solid.id).moved;
        if is_steady(Axis::X, last) && is_steady(Axis::Y, last) {
            return solid.moved;
        }
        let next = step_solids(&step_solids(self.before)).entity(solid.id).moved;
        let speed = |axis: Axis| {
            let moved = axis.of(solid.moved);
            if is_steady(axis, last) || is_steady(axis, next) {
                moved
            } else {
                axis.of(next).clamp(moved.min(0), moved.max(0))
            }
        };
        ivec2(speed(Axis::X), speed(Axis::Y))
    }
}
