//! How far the player can move in one tick, by all causes together.
//!
//! Every part of the proof that needs such a distance asks here, and [`Claims`](super::Claims) checks it at every tick.
//! A warp and a respawn aren't motion, so they don't count.

use glam::{IVec2, ivec2};

use super::flight::MovementLimits;
use super::roaming::Roamers;
use crate::check::declared::{moving_solids, solids_with_ranges};
use crate::rules::{Aid, Area, Level, MAX_STEP_HEIGHT, TILE, Terrain, max_slope_drop};

pub struct SpeedLimit<'a> {
    terrain: &'a Terrain,
    body: IVec2,
    corner_slide: i32,
    /// The step that the player can make anywhere: by their own moves, on a belt, or when pushed or bounced.
    own_step: IVec2,
    /// Where each solid that moves can carry or push the player, with its greatest step.
    carriers: Vec<(Area, IVec2)>,
    /// Where each solid may be whose top can be a lip to step on to.
    lips: Vec<Area>,
    /// How far above the player's feet the top of a bounce can be that they are given in full.
    bounce_lift: i32,
    /// The greatest upward velocity that the player can have at the end of a tick.
    pub rise: i32,
}

impl<'a> SpeedLimit<'a> {
    pub fn new(level: &'a Level, envelope: &MovementLimits, roamers: &Roamers) -> Self {
        let terrain = level.terrain();
        let tuning = &envelope.tuning;
        let leaps = envelope.reach.air_moves.iter().map(|leap| leap.speed.y);
        let mut rise = leaps.chain(envelope.reach.climb_speed).fold(envelope.max_rise_speed, i32::max);
        // The player slides round a corner that is in the way, and steps on to a lip or a ledge.
        let mut own_step =
            envelope.max_velocity + ivec2(tuning.corner_correction, envelope.reach.max_step_up.max(MAX_STEP_HEIGHT));
        let mut bounce_lift = 0;
        if level.parts().iter().any(|part| matches!(part.declared.aid, Aid::Lift(_))) {
            // A bounce either puts the player on its top first, or is faster by as much as they have sunk into it.
            let from_inside =
                tuning.launch_speed(tuning.launch_height(envelope.max_rise_speed) + envelope.max_rise_speed + 1);
            rise = rise.max(from_inside);
            bounce_lift = tuning.bounce_snap_distance(tuning.max_fall).max(envelope.max_rise_speed);
            own_step.y =
                own_step.y.max(from_inside).max(envelope.max_velocity.y + tuning.bounce_snap_distance(tuning.max_fall));
        }

        // A solid in a far room waits, and catches up with its clock in one tick if a warp brings the player to it.
        let has_warps = level.parts().iter().any(|part| matches!(part.declared.aid, Aid::Warp(_)));
        let may_catch_up = has_warps && !terrain.rooms().is_empty();
        let mut carriers: Vec<(Area, IVec2)> = Vec::new();
        for (part, range) in moving_solids(level) {
            let whole_range = range.size() - part.entity.size;
            carriers.push((range, if may_catch_up { whole_range } else { whole_range.min(part.declared.top_speed) }));
        }
        if let Some(all_crates) = roamers.crates(true).iter().copied().reduce(Area::union) {
            // A crate rides the fastest solid or belt, and is pushed and falls besides.
            let ridden = carriers.iter().map(|&(_, step)| step).fold(IVec2::X * envelope.belt, IVec2::max);
            let mut step = ridden + ivec2(tuning.run_speed, tuning.max_fall);
            if terrain.has_shapes() {
                step.y += max_slope_drop(step.x) + 2 * MAX_STEP_HEIGHT;
            }
            carriers.push((all_crates, step));
        }
        for (range, step) in &mut carriers {
            // It may ram the player up or down a slope, and so far out of its own rows.
            if terrain.has_shaped_ground(range.grown(tuning.body + *step)) {
                range.min.y = range.min.y.min(0);
                range.max.y = range.max.y.max(terrain.bounds().max.y);
            }
        }
        let is_off_the_grid = |range: &Area| range.min.y % TILE != 0;
        let lips = solids_with_ranges(level).map(|(_, range)| range).filter(is_off_the_grid).collect();
        Self {
            terrain,
            body: tuning.body,
            corner_slide: tuning.corner_correction,
            own_step,
            carriers,
            lips,
            bounce_lift,
            rise,
        }
    }

    /// The furthest that the player can move, along each axis, in a tick in which they touch `area`.
    pub fn step_near(&self, area: Area) -> IVec2 {
        // A longer step brings more things within reach, and those may lengthen it again.
        let mut step = self.own_step;
        loop {
            let longer = self.step_within(area.grown(self.body + step + 1)).min(self.terrain.bounds().max + self.body);
            if longer.cmple(step).all() {
                return step;
            }
            step = step.max(longer);
        }
    }

    /// How far beyond `area` the player can be when a touch of it is noticed, which is in the next tick. A step that is
    /// no longer than the body leaves no trail, so then the player is still touching it.
    pub fn overshoot(&self, area: Area) -> IVec2 {
        let step = self.step_near(area);
        if step.cmpgt(self.body).any() { step } else { IVec2::ZERO }
    }

    /// The `exit` of a warp, with as much above it as a slope there, or a bounce in the same tick, may lift the player.
    pub fn raised(&self, exit: Area) -> Area {
        let mut lift = self.bounce_lift;
        if self.terrain.has_shaped_ground(exit.grown(self.body)) {
            lift += Terrain::max_lift_out_of_slopes(self.body);
        }
        Area { min: exit.min - IVec2::Y * lift, ..exit }
    }

    fn step_within(&self, region: Area) -> IVec2 {
        let mut carried = IVec2::ZERO;
        let mut lips = self.lips.iter().filter(|range| range.overlaps(region)).count();
        for &(range, step) in &self.carriers {
            if range.overlaps(region) {
                // A solid that would crush the player slides them clear first.
                carried = carried.max(step + self.corner_slide);
                lips += 1;
            }
        }
        let mut step = self.own_step + carried;
        if self.terrain.has_shaped_ground(region) {
            if self.terrain.shapes_near(region).any(|shape| shape.top.is_steep() || shape.bottom.is_steep()) {
                // A steep slope turns a fall or a rise sideways.
                step.x += self.own_step.y;
            }
            step.y += max_slope_drop(step.x);
            lips += self.terrain.shapes_near(region).count();
        }
        step.y = step.y.saturating_add(MAX_STEP_HEIGHT.saturating_mul(lips as i32));
        step
    }
}
