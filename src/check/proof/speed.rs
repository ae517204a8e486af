//! An upper bound on how far the player can move in one tick, by all causes together.
//!
//! Every part of the proof that needs such a distance asks here, and [`ClaimChecker`](super::ClaimChecker) checks it at
//! every tick. A warp or a respawn isn't motion, so it doesn't count.

use glam::{IVec2, ivec2};

use super::flight::MovementLimits;
use super::roaming::RoamingAreas;
use crate::check::declared::{is_warp, moving_solids, solids_with_ranges};
use crate::rules::{Aid, Area, Level, MAX_STEP_HEIGHT, TILE, Terrain, max_slope_drop};

/// A moving solid that can carry or push the player.
struct CarryingSolid {
    /// Where it can do so.
    range: Area,
    /// The furthest that it moves in one tick, along each axis.
    max_step: IVec2,
}

/// Answers how far the player can move in one tick in each part of a level.
pub struct SpeedLimit<'a> {
    terrain: &'a Terrain,
    player_size: IVec2,
    corner_correction: i32,
    /// The furthest that the player can move in a tick anywhere: by their own moves, on a belt, or when pushed or
    /// bounced.
    base_step: IVec2,
    carrying_solids: Vec<CarryingSolid>,
    /// The range of each solid whose top is off the tile grid, and so may be a low edge that the player steps up on to.
    off_grid_solids: Vec<Area>,
    /// How far a bounce can lift the player's feet before it throws them.
    bounce_lift: i32,
    /// The greatest upward speed that the player can have at the end of a tick.
    pub max_rise_speed: i32,
}

impl<'a> SpeedLimit<'a> {
    /// Collects everything in `level` that can move the player: their own moves, bounces, moving solids and crates.
    pub fn new(level: &'a Level, limits: &MovementLimits, roaming: &RoamingAreas) -> Self {
        let tuning = &limits.tuning;
        let dash_speeds = limits.reach.air_moves.iter().map(|air_move| air_move.speed.y);
        let mut max_rise_speed = dash_speeds.chain(limits.reach.climb_speed).fold(limits.max_rise_speed, i32::max);
        // Besides their velocity, the player slides round a corner that is in the way, and steps up on to a low edge.
        let mut base_step =
            limits.max_velocity + ivec2(tuning.corner_correction, limits.reach.max_step_up.max(MAX_STEP_HEIGHT));
        let mut bounce_lift = 0;
        if level.parts().iter().any(|part| matches!(part.declared.aid, Aid::Lift(_))) {
            // A bounce either puts the player on its top first, or is faster by as much as they have sunk into it.
            let height_from_inside = tuning.launch_height(limits.max_rise_speed) + limits.max_rise_speed + 1;
            let speed_from_inside = tuning.launch_speed(height_from_inside);
            let snap_distance = tuning.bounce_snap_distance(tuning.max_fall);
            max_rise_speed = max_rise_speed.max(speed_from_inside);
            bounce_lift = snap_distance.max(limits.max_rise_speed);
            base_step.y = base_step.y.max(speed_from_inside).max(limits.max_velocity.y + snap_distance);
        }
        let solid_ranges = solids_with_ranges(level).map(|(_, range)| range);
        Self {
            terrain: level.terrain(),
            player_size: tuning.body,
            corner_correction: tuning.corner_correction,
            base_step,
            carrying_solids: carrying_solids(level, limits, roaming),
            off_grid_solids: solid_ranges.filter(|range| range.min.y % TILE != 0).collect(),
            bounce_lift,
            max_rise_speed,
        }
    }

    /// Returns the furthest that the player can move, along each axis, in a tick in which they touch `area`.
    pub fn max_step_near(&self, area: Area) -> IVec2 {
        let across_the_level = self.terrain.bounds().max + self.player_size;
        // A longer step brings more things within reach, and those may lengthen it again, so repeat until it stops
        // growing.
        let mut step = self.base_step;
        loop {
            let longer = self.max_step_within(area.grown(self.player_size + step + 1)).min(across_the_level);
            if longer.cmple(step).all() {
                return step;
            }
            step = step.max(longer);
        }
    }

    /// Returns how far past `area` the player can be, along each axis, when something there such as a spring notices
    /// their touch.
    ///
    /// The game tests the whole path of a tick's movement only if it is longer than the body, so only a player who is
    /// that fast can be noticed after passing through. A slower one must still be touching, and the result is zero.
    pub fn overshoot(&self, area: Area) -> IVec2 {
        let step = self.max_step_near(area);
        if step.cmpgt(self.player_size).any() { step } else { IVec2::ZERO }
    }

    /// Extends the `exit` of a warp upward, by as much as a slope there or a bounce in the same tick may lift the
    /// player.
    pub fn extend_exit_upward(&self, exit: Area) -> Area {
        let mut lift = self.bounce_lift;
        if self.terrain.has_shaped_ground(exit.grown(self.player_size)) {
            lift += Terrain::max_lift_out_of_slopes(self.player_size);
        }
        Area { min: exit.min - IVec2::Y * lift, ..exit }
    }

    /// Returns the furthest that the player can move in one tick if all the solids and slopes in `region` act on them
    /// at once.
    fn max_step_within(&self, region: Area) -> IVec2 {
        let mut carried = IVec2::ZERO;
        let mut edges_to_step_up = self.off_grid_solids.iter().filter(|range| range.overlaps(region)).count();
        for solid in &self.carrying_solids {
            if solid.range.overlaps(region) {
                // A solid that would crush the player slides them clear first.
                carried = carried.max(solid.max_step + self.corner_correction);
                edges_to_step_up += 1;
            }
        }
        let mut step = self.base_step + carried;
        if self.terrain.has_shaped_ground(region) {
            if self.terrain.shapes_near(region).any(|shape| shape.top.is_steep() || shape.bottom.is_steep()) {
                // A steep slope turns a fall or a rise sideways.
                step.x += self.base_step.y;
            }
            step.y += max_slope_drop(step.x);
            edges_to_step_up += self.terrain.shapes_near(region).count();
        }
        step.y = step.y.saturating_add(MAX_STEP_HEIGHT.saturating_mul(edges_to_step_up as i32));
        step
    }
}

/// Lists each solid in `level` that can carry or push the player, with its range and its top speed. All the crates
/// count as one solid.
fn carrying_solids(level: &Level, limits: &MovementLimits, roaming: &RoamingAreas) -> Vec<CarryingSolid> {
    let terrain = level.terrain();
    let tuning = &limits.tuning;
    // A solid in a far room is paused, and catches up with its clock in one tick if a warp brings the player to it.
    let may_catch_up = !terrain.rooms().is_empty() && level.parts().iter().any(is_warp);
    let mut solids = Vec::new();
    for (part, range) in moving_solids(level) {
        let whole_range = range.size() - part.entity.size;
        let max_step = if may_catch_up { whole_range } else { whole_range.min(part.declared.top_speed) };
        solids.push(CarryingSolid { range, max_step });
    }
    if let Some(range) = roaming.crate_areas(true).iter().copied().reduce(Area::union) {
        // A crate rides the fastest solid or belt, and is pushed and falls besides.
        let ridden = solids.iter().map(|solid| solid.max_step).fold(IVec2::X * limits.belt_speed, IVec2::max);
        let mut max_step = ridden + ivec2(tuning.run_speed, tuning.max_fall);
        if terrain.has_steep_shapes() {
            // A steep slope turns its fall sideways.
            max_step.x += tuning.max_fall;
        }
        if terrain.has_shapes() {
            max_step.y += max_slope_drop(max_step.x) + 2 * MAX_STEP_HEIGHT;
        }
        solids.push(CarryingSolid { range, max_step });
    }
    for solid in &mut solids {
        // The solid may ram the player up or down a slope, and so move them far outside its own rows.
        if terrain.has_shaped_ground(solid.range.grown(tuning.body + solid.max_step)) {
            solid.range.min.y = solid.range.min.y.min(0);
            solid.range.max.y = solid.range.max.y.max(terrain.bounds().max.y);
        }
    }
    solids
}
