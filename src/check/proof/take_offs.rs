//! Finds the best take-off point in each grid spot: from the terrain, and from all that entities declare they can do.

use glam::{IVec2, ivec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Prover;
use super::flight::{MovementLimits, TakeOff};
use super::grid::{SpotFacts, SpotGrid};
use super::hopping::range_within_rise;
use super::interactions::{Influences, has_unknown_interaction};
use super::speed::SpeedLimit;
use crate::check::budget::Budget;
use crate::check::declared::{
    has_conveyors, is_solid, is_spent, is_warp, moving_axes, moving_solids, pushable_solids, solids_with_ranges,
};
use crate::check::options::{Deaths, Limit};
use crate::rules::{Aid, Area, Id, Level, Part, Range, Solidity, TILE};

/// If entities help in this many spots, the proof gives up.
const MAX_AIDED_SPOTS: usize = 4_000_000;

/// The best way in which a flight can begin in one spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TakeOffPoint {
    /// The least y at which the player's feet can be as the flight begins.
    pub feet: i32,
    pub take_off: TakeOff,
}

/// Returns the highest and fastest way in which the terrain lets the player begin a jump, at the place with the grid
/// index `index`. Returns `None` if there is nothing to jump from. The cases go from the most helpful terrain to the
/// least: water, a ladder or a wall, a steep slope, other shapes, and flat ground.
pub fn take_off_from_terrain(grid: &SpotGrid, limits: &MovementLimits, index: usize) -> Option<TakeOffPoint> {
    let facts = grid.facts(index);
    let spot = grid.spot(index);
    let top_of_row = spot.y * TILE;
    let upward_speed = limits.tuning.jump_speed;
    let climb_speed = limits.reach.climb_speed.filter(|_| facts.contains(SpotFacts::LADDER));
    // On a ladder, the player may climb for one more tick before they jump.
    let top_of_climb = top_of_row - climb_speed.unwrap_or(0);

    let may_be_knocked_back = facts.contains(SpotFacts::SPIKES_ABOUT) && limits.knock_backs_are_take_offs;
    if facts.contains(SpotFacts::SWIM) || may_be_knocked_back || has_unknown_interaction(facts, Influences::empty()) {
        return Some(TakeOffPoint { feet: top_of_climb, take_off: limits.best_take_off() });
    }

    if climb_speed.is_some() || (facts.contains(SpotFacts::WALL) && limits.reach.wall_jump.is_some()) {
        let may_be_mid_move = facts.intersects(SpotFacts::STEEP | SpotFacts::SHAPED_GROUND);
        let take_off = TakeOff { upward_speed, may_drift: true, may_be_mid_move };
        return Some(TakeOffPoint { feet: top_of_climb, take_off });
    }

    if facts.contains(SpotFacts::STEEP) {
        // A slide takes the player further across than a fall does, and they may leave it anywhere in the row. A jump
        // of a tile or more from the ground is higher than all of those places.
        let has_ground = facts.contains(SpotFacts::GROUND);
        let jumps_a_tile = limits.tuning.held_jump(upward_speed).0 >= i64::from(TILE);
        let feet = if has_ground && jumps_a_tile { grid.highest_feet(spot) } else { top_of_row + 1 };
        let upward_speed = if has_ground { upward_speed } else { 0 };
        return Some(TakeOffPoint { feet, take_off: TakeOff { upward_speed, may_drift: true, may_be_mid_move: true } });
    }

    if facts.contains(SpotFacts::SHAPED_GROUND) {
        // A slope lifts a rising player without a landing, so they may leave it with any speed that they came with.
        let take_off = TakeOff { upward_speed, may_drift: limits.max_inherited_speed() > 0, may_be_mid_move: true };
        return Some(TakeOffPoint { feet: grid.highest_feet(spot), take_off });
    }

    let usable_ground = if limits.reach.survives_harm { SpotFacts::GROUND } else { SpotFacts::SAFE_GROUND };
    if facts.contains(usable_ground) {
        let take_off = TakeOff { upward_speed, may_drift: facts.contains(SpotFacts::BELT), may_be_mid_move: false };
        return Some(TakeOffPoint { feet: grid.highest_feet(spot), take_off });
    }
    None
}

/// A teleport. A player who touches `entrance` may next be anywhere that they touch `exit`.
#[derive(Clone, Copy)]
pub struct Warp {
    pub entrance: Area,
    pub exit: Area,
}

/// All the help that entities may give the player. Each entity is assumed to be everywhere in its range at once.
#[derive(Default)]
pub struct EntityTakeOffs {
    by_spot: FxHashMap<usize, TakeOffPoint>,
    pub warps: Vec<Warp>,
    /// The boxes that solid entities can be in.
    pub solid_ranges: Vec<Area>,
    /// The kind of an entity that helps in too many spots for the proof to go on.
    pub unbounded_helper: Option<&'static str>,
}

impl EntityTakeOffs {
    /// Works out all the help that the entities in the prover's level can give the player: where they can jump or be thrown from,
    /// and where portals lead. Each place that offers a take-off is marked in its grid as `AIDED`.
    ///
    /// The `shut_doors` stay as they were placed. `pushes_crates` says whether the player can get to a crate to push it.
    pub fn new(
        prover: &Prover,
        limits: &MovementLimits,
        shut_doors: &FxHashSet<Id>,
        pushes_crates: bool,
        deaths: Deaths,
        budget: Budget,
    ) -> Result<Self, Limit> {
        let Prover { start, grid, roaming, .. } = prover;
        let level = start.level();
        let is_gone_for_good = |part: &Part| deaths == Deaths::EndTheRun && is_spent(start, part);
        let speed_limit = SpeedLimit::new(level, limits, roaming);
        let mut builder = TakeOffBuilder::new(level, grid, limits);

        for (part, range) in solids_with_ranges(level) {
            budget.poll()?;
            if shut_doors.contains(&part.entity.id) {
                if part.entity.solidity != Solidity::None {
                    builder.add_solid(part, part.entity.body(), false);
                }
            } else if !is_gone_for_good(part) {
                builder.add_solid(part, range, moving_axes(part, range).any());
            }
        }
        // The shortest crate stands for them all, because its top can be at the most heights within a crate's area.
        if let Some(shortest_crate) = pushable_solids(level).min_by_key(|part| part.entity.size.y) {
            let may_be_carried =
                moving_solids(level).any(|(part, _)| !shut_doors.contains(&part.entity.id)) || has_conveyors(level);
            for &area in roaming.crate_areas(pushes_crates) {
                budget.poll()?;
                builder.add_solid(shortest_crate, area, may_be_carried);
            }
        }
        for part in level.parts() {
            let Range::Within(range) = part.declared.range else { continue };
            if builder.may_knock_back(part) || (throws_or_refills(part) && !is_gone_for_good(part)) || is_warp(part) {
                budget.poll()?;
                let range = range_within_rise(start, part, range, roaming.crate_areas(true));
                builder.add_touch_effects(part, range, &speed_limit);
            }
        }
        for walkers in &roaming.walkers {
            let bounce_speed = limits.tuning.launch_speed(walkers.bounce_height);
            for (index, &area) in walkers.areas.iter().enumerate() {
                budget.poll_occasionally(index)?;
                builder.add_bounce(area, speed_limit.overshoot(area), bounce_speed);
                if limits.knock_backs_are_take_offs {
                    builder.add_best_take_offs(grid.touching(area));
                }
            }
        }
        Ok(builder.finish())
    }

    /// Returns the highest and fastest start to a jump that any entity, such as a platform or a spring, offers at the
    /// grid index `spot`.
    pub fn at(&self, spot: usize) -> Option<TakeOffPoint> {
        self.by_spot.get(&spot).copied()
    }
}

/// Returns whether `part` can begin a new flight for a player in mid-air: by a bounce, a push or a refill of air moves.
fn throws_or_refills(part: &Part) -> bool {
    matches!(part.declared.aid, Aid::Lift(_) | Aid::Push(_) | Aid::Refill)
}

/// Builds [`EntityTakeOffs`] one entity at a time.
struct TakeOffBuilder<'a> {
    result: EntityTakeOffs,
    /// The crates and bounces in each spot, to find out where they interact with other things.
    influences: FxHashMap<usize, Influences>,
    grid: &'a SpotGrid<'a>,
    limits: &'a MovementLimits,
    /// How far outside its range a moving solid can begin a flight, by sweeping the player through something that
    /// throws them.
    moving_solid_margin: IVec2,
}

impl<'a> TakeOffBuilder<'a> {
    /// Makes a builder with no take-off points yet. If anything in `level` throws the player or refills their air
    /// moves, a moving solid could sweep them through it. So this also works out how far beyond such a solid a flight
    /// may begin.
    fn new(level: &Level, grid: &'a SpotGrid<'a>, limits: &'a MovementLimits) -> Self {
        let mut moving_solid_margin = IVec2::ZERO;
        if level.parts().iter().any(throws_or_refills) {
            let bounce_lift = limits.tuning.bounce_snap_distance(limits.tuning.max_fall).max(limits.max_rise_speed);
            moving_solid_margin = ivec2(limits.max_velocity.x, bounce_lift + limits.max_velocity.y);
        }
        Self { result: EntityTakeOffs::default(), influences: FxHashMap::default(), grid, limits, moving_solid_margin }
    }

    /// Records where the player can jump from the solid entity of `part`, which may be anywhere in the box `range`.
    /// They can jump from its top, and from its sides if they have the wall jump. If it `may_move`, it can shove them
    /// too, so every place beside it counts.
    fn add_solid(&mut self, part: &Part, range: Area, may_move: bool) {
        let grid = self.grid;
        let limits = self.limits;
        let spots_beside =
            |margin: i32| grid.with_feet(range.grown(IVec2::X * margin), range.min.y, range.max.y + grid.body.y);
        let wall_jump_margin = limits.reach.wall_jump.map(|(distance, _)| (distance - TILE).max(0) + 1);
        let spots = if may_move {
            spots_beside(wall_jump_margin.unwrap_or(1) + self.moving_solid_margin.x)
        } else if let Some(margin) = wall_jump_margin {
            spots_beside(margin)
        } else {
            grid.with_feet(range, range.min.y, range.max.y - part.entity.size.y)
        };
        // A solid that moves can push the player at any point of any flight, so the flight begins again at its best.
        let upward_speed = if may_move { limits.max_rise_speed } else { limits.tuning.jump_speed };
        let take_off = TakeOff { upward_speed, may_drift: true, may_be_mid_move: may_move };
        let extra_height = if may_move { self.moving_solid_margin.y } else { 0 };

        let mut add_spot = |spot: usize| {
            let feet = range.min.y.max(grid.spot(spot).y * TILE) - extra_height;
            self.add(spot, TakeOffPoint { feet, take_off });
            if part.declared.range == Range::Pushed {
                *self.influences.entry(spot).or_default() |= Influences::CRATE;
            }
        };
        for spot in spots.take(MAX_AIDED_SPOTS) {
            add_spot(spot);
        }
        // The player can also stand in the valley between the solid and a steep slope.
        if grid.terrain.has_steep_shapes() {
            for spot in spots_beside(grid.body.x + TILE).take(MAX_AIDED_SPOTS) {
                if grid.facts(spot).contains(SpotFacts::STEEP) {
                    add_spot(spot);
                }
            }
        }

        self.result.solid_ranges.push(range);
        if self.result.by_spot.len() >= MAX_AIDED_SPOTS {
            self.result.unbounded_helper.get_or_insert(part.kind);
        }
    }

    /// Returns whether touching `part` may hurt the player and so begin a new flight, by a knock-back.
    fn may_knock_back(&self, part: &Part) -> bool {
        self.limits.knock_backs_are_take_offs && !part.declared.is_harmless
    }

    /// Records what the entity of `part` does to a player who touches it anywhere in the box `range`: a bounce, a
    /// teleport, a push, a refill of air moves or a knock-back. A teleport is listed with its exit. The rest become
    /// places where a new flight can begin.
    fn add_touch_effects(&mut self, part: &Part, range: Area, speed_limit: &SpeedLimit) {
        // The player touches a solid without overlapping it, so its range counts as one unit larger.
        let min_overshoot = if is_solid(part) { IVec2::ONE } else { IVec2::ZERO };
        let overshoot = speed_limit.overshoot(range).max(min_overshoot);
        let aid = part.declared.aid;
        match aid {
            Aid::Lift(height) => self.add_bounce(range, overshoot, self.limits.tuning.launch_speed(height)),
            Aid::Warp(offset) => {
                let exit = speed_limit.extend_exit_upward(range.grown(overshoot).moved(offset));
                self.result.warps.push(Warp { entrance: range, exit });
            }
            _ => {}
        }
        if self.may_knock_back(part) || matches!(aid, Aid::Push(_) | Aid::Refill) {
            let carried = if let Aid::Push(velocity) = aid { velocity.abs() } else { IVec2::ZERO };
            self.add_best_take_offs(self.grid.touching(range.grown(overshoot + carried)));
        }
    }

    /// Records that the player can be bounced at `upward_speed` from the top of `area`, wherever they touch it.
    /// `overshoot` is how far past the area a fast player can be when the touch is noticed, so places within that
    /// distance count too.
    fn add_bounce(&mut self, area: Area, overshoot: IVec2, upward_speed: i32) {
        let take_off = TakeOff { upward_speed, may_drift: true, may_be_mid_move: false };
        for spot in self.grid.touching(area.grown(overshoot)) {
            self.add(spot, TakeOffPoint { feet: area.min.y, take_off });
            *self.influences.entry(spot).or_default() |= Influences::BOUNCE;
        }
    }

    /// Lets the player set off from each of the grid indexes `spots` at the best speed that the level can give
    /// anywhere, and from the top of that row. This is the safe assumption where the proof has no more exact rule.
    fn add_best_take_offs(&mut self, spots: impl Iterator<Item = usize>) {
        let take_off = self.limits.best_take_off();
        for spot in spots {
            self.add(spot, TakeOffPoint { feet: self.grid.spot(spot).y * TILE, take_off });
        }
    }

    /// Records that an entity lets the player begin a jump at the grid index `spot`, with the height and speed in
    /// `point`. If the spot already has such a point, the two are merged into one that is at least as high and as fast
    /// as both. `may_drift` is true of every take-off from an entity, so it needs no merging.
    fn add(&mut self, spot: usize, point: TakeOffPoint) {
        self.grid.add_facts(spot, SpotFacts::AIDED);
        let best = self.result.by_spot.entry(spot).or_insert(point);
        best.feet = best.feet.min(point.feet);
        best.take_off.upward_speed = best.take_off.upward_speed.max(point.take_off.upward_speed);
        best.take_off.may_be_mid_move |= point.take_off.may_be_mid_move;
    }

    /// Returns the finished take-off points. First it finds each place where two things move the player in a
    /// combination that the proof has no rule for, such as a crate on a slope. To be safe, those get the best take-off
    /// in the level.
    fn finish(mut self) -> EntityTakeOffs {
        for (spot, influences) in std::mem::take(&mut self.influences) {
            if has_unknown_interaction(self.grid.facts(spot), influences) {
                self.add_best_take_offs(std::iter::once(spot));
            }
        }
        self.result
    }
}
