//! Runs the flood fill again and again, with all that the player may have gained, and says what lies outside it.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use super::blame::ObstacleFinder;
use super::fine::{FineFlood, FineModel};
use super::flight::MovementLimits;
use super::flood::{CoarseFlood, FloodFill, FloodSeed};
use super::grid::SpotGrid;
use super::locks::{Lock, LockContext};
use super::reachable::ReachableSet;
use super::respawn_points::RespawnPoint;
use super::roaming::RoamingAreas;
use super::take_offs::{EntityTakeOffs, Warp};
use super::waking::Waking;
use crate::check::budget::Budget;
use crate::check::declared::{
    has_become_harmless, is_solid, is_warp, may_help_anywhere, may_pass_walls, undeclared_effect, waits_for_touch,
};
use crate::check::obstacle::Obstacle;
use crate::check::options::{Deaths, Limit};
use crate::check::target::Target;
use crate::rules::{Aid, Area, Buttons, GameState, Id, Level, Part, Phase, Power, Range, Scene, Solidity, TILE, Tile};

/// After this many rounds of flood filling, the player is assumed to have every key and power.
const MAX_ROUNDS: usize = 24;
/// The memory that a prover and the search's copy of its grid need for each cell of the level, however little is
/// reached.
const BYTES_PER_CELL: usize = 18;

/// The precisions of [`Prover::tight_proof`], in the order in which they are tried. Each takes a few times as long as
/// the last. `None` is the coarse flood fill alone. A number adds the fine flood fill, with at least that many lanes to the
/// distance that the player runs in one tick.
pub const PRECISION_LEVELS: [Option<i32>; 5] = [None, Some(1), Some(3), Some(6), Some(12)];

/// Makes proofs from one starting state. It holds all that is known of the level before any flood fill.
pub struct Prover<'a> {
    pub start: &'a GameState,
    pub grid: SpotGrid<'a>,
    /// The locks that are shut at the start.
    pub locks: Vec<Lock>,
    pub(super) roaming: RoamingAreas,
    waking: Waking<'a>,
    pub(super) respawn_points: Vec<RespawnPoint>,
    /// The kind of an entity that may help the player anywhere, so that the flood fill can prove nothing.
    pub(super) unbounded_helper: Option<&'static str>,
    /// Whether nothing can take the player through a wall. This can hold even where the flood fill proves nothing.
    pub(super) walls_hold: bool,
    /// One of [`PRECISION_LEVELS`].
    precision: Option<i32>,
}

/// What one round of flood filling assumes that the player has gained.
#[derive(PartialEq)]
struct Gains {
    /// For each of the prover's locks, whether it is still shut.
    shut_locks: Vec<bool>,
    power: Power,
    pushes_crates: bool,
}

impl<'a> Prover<'a> {
    /// Prepares to prove what the player can't get to from the state `start`. These are the quick proofs, by walls and
    /// by the coarse flood fill. They allow for runs in which the player dies and respawns.
    pub fn new(start: &'a GameState, budget: Budget) -> Result<Self, Limit> {
        Self::prepare(start, Deaths::Respawn, budget)
    }

    /// Works out everywhere that the player may get to from `start`, more slowly than the quick proofs but ruling out
    /// more. Returns the prover and that set.
    ///
    /// It treats a crumbling block as a wall until the player can stand on it. `precision` is one of
    /// [`PRECISION_LEVELS`]. If it is `Some`, flights are also followed tick by tick, and a greater number tracks the
    /// player's x more finely.
    pub async fn tight_proof(
        start: &'a GameState,
        precision: Option<i32>,
        budget: Budget<'_>,
    ) -> Result<(Self, ReachableSet), Limit> {
        let attempt = async |deaths: Deaths| {
            let mut prover = Self { precision, ..Self::prepare(start, deaths, budget)? };
            prover.locks.extend(Lock::opened_by_contact(start, &prover.waking));
            let reachable = prover.flood_to_fixed_point(deaths, budget).await?;
            Ok((prover, reachable))
        };
        // A death puts crates back where they were placed. So in the middle of a run, first see whether the player can
        // die at all. If not, the crates stay where they have been pushed, and more can be ruled out.
        if start.tick() > 0 {
            let (prover, reachable) = attempt(Deaths::EndTheRun).await?;
            if !reachable.may_die {
                return Ok((prover, reachable));
            }
        }
        attempt(Deaths::Respawn).await
    }

    /// Gathers what a proof from `start` needs before any flood fill: the grid, the shut doors, the respawn points, and
    /// where crates and walking enemies can go. It also notes any entity whose declarations are too weak, or plainly
    /// false, for a proof to rely on.
    fn prepare(start: &'a GameState, deaths: Deaths, budget: Budget) -> Result<Self, Limit> {
        let level = start.level();
        budget.allows_bytes(Self::bytes(level))?;
        let grid = SpotGrid::new(level, &level.best_moveset());
        let wall_breaker = match level.parts().iter().find(|part| may_pass_walls(part)) {
            Some(part) => Some(part),
            None => find_false_declaration(start, budget)?,
        };
        let unbounded_helper = wall_breaker.or_else(|| level.parts().iter().find(|part| may_help_anywhere(part)));
        let mut prover = Self {
            start,
            grid,
            locks: Lock::shut_in(start),
            roaming: RoamingAreas::new(start, deaths, budget)?,
            waking: Waking::new(start),
            respawn_points: Vec::new(),
            unbounded_helper: unbounded_helper.map(|part| part.kind),
            walls_hold: wall_breaker.is_none(),
            precision: None,
        };
        prover.grid.allow_wall_jump_from_spikes(start.guy().body());
        prover.find_respawn_points(budget)?;
        Ok(prover)
    }

    /// Returns about how many bytes of memory a proof of `level` takes.
    pub fn bytes(level: &Level) -> usize {
        level.terrain().size().element_product() as usize * BYTES_PER_CELL
    }

    /// Makes walls in `grid` of the doors whose lock is shut, and removes the walls of all other doors. `shut_locks`
    /// has an entry for each of the prover's locks.
    pub(super) fn set_doors(&self, grid: &SpotGrid, shut_locks: &[bool], budget: Budget) -> Result<(), Limit> {
        // Open doors go first, so that a shut door wins in a spot that they share.
        for shutting in [false, true] {
            for (lock, &is_shut) in self.locks.iter().zip(shut_locks) {
                if is_shut != shutting {
                    continue;
                }
                for &id in &lock.doors {
                    budget.poll()?;
                    let door = self.start.entity(id);
                    if door.solidity == Solidity::Solid {
                        grid.set_door(door.body(), is_shut);
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns the doors of each lock that is shut. `shut_locks` has an entry for each of the prover's locks.
    pub fn shut_doors(&self, shut_locks: &[bool]) -> FxHashSet<Id> {
        let mut doors = FxHashSet::default();
        for (lock, &is_shut) in self.locks.iter().zip(shut_locks) {
            if is_shut {
                doors.extend(&lock.doors);
            }
        }
        doors
    }

    /// Tries the cheapest proof: that walls would keep the player from `target` even if they could fly, with every door
    /// open and every checkpoint touched. Returns the obstacle if that is so.
    pub fn find_enclosing_wall(&self, target: Target, budget: Budget) -> Result<Option<Obstacle>, Limit> {
        let level = self.start.level();
        let ability_goes_anywhere =
            level.best_moveset().declared_reaches(level.abilities()).any(|(_, reach)| reach.is_anywhere);
        if budget.proofs_disabled || !self.walls_hold || ability_goes_anywhere || level.parts().iter().any(is_warp) {
            return Ok(None);
        }
        let Some(finder) = self.obstacle_finder(target) else { return Ok(None) };
        let bodies = self.respawn_points.iter().map(|point| point.body).chain([self.start.guy().body()]);
        let origins = bodies.filter_map(|body| self.grid.index(self.grid.spot_of(body))).collect();
        finder.find_enclosing_wall(&origins, budget)
    }

    /// Returns what stops the player, if `target` is outside the `reachable` set. If there is no time to find the exact
    /// cause, the obstacle only says that the target is out of reach.
    pub fn find_obstacle(&self, target: Target, reachable: &ReachableSet, budget: Budget) -> Option<Obstacle> {
        if !self.rules_out(target, reachable) {
            return None;
        }
        let finder = self.obstacle_finder(target)?;
        let is_reached = |&(_, goal): &(&Lock, Id)| reachable.touches(&self.grid, self.start.entity(goal).body());
        if let Some((lock, goal)) = self.locked_goals(target, &reachable.shut_locks).find(is_reached) {
            return Some(finder.blame_locked_goal(lock, goal, reachable, budget).unwrap_or(finder.out_of_reach()));
        }
        if self.set_doors(&self.grid, &reachable.shut_locks, budget).is_ok()
            && let Some(obstacle) = finder.explain(reachable, budget)
        {
            return Some(obstacle);
        }
        Some(finder.out_of_reach())
    }

    /// Returns whether `target` is proved out of reach, because it lies wholly outside the `reachable` set.
    pub fn rules_out(&self, target: Target, reachable: &ReachableSet) -> bool {
        if reachable.is_whole_level {
            return false;
        }
        let Some(finder) = self.obstacle_finder(target) else { return false };
        self.unlocked_areas(&finder.target_areas, target, &reachable.shut_locks)
            .into_iter()
            .all(|area| !reachable.touches(&self.grid, area))
    }

    /// Yields each goal whose lock is shut, with that lock, if the `target` is to win.
    fn locked_goals(&self, target: Target, shut_locks: &[bool]) -> impl Iterator<Item = (&Lock, Id)> {
        let shut = self.locks.iter().zip(shut_locks).filter(move |&(_, &is_shut)| is_shut && target == Target::Win);
        let doors = shut.flat_map(|(lock, _)| lock.doors.iter().map(move |&door| (lock, door)));
        doors.filter(|&(_, door)| self.start.level().part(door).declared.aid == Aid::Wins)
    }

    /// Returns the `areas` of `target`, without that of each goal whose lock is shut.
    pub fn unlocked_areas(&self, areas: &[Area], target: Target, shut_locks: &[bool]) -> Vec<Area> {
        let mut areas = areas.to_vec();
        for (_, goal) in self.locked_goals(target, shut_locks) {
            // Another goal in the same place may be open.
            if let Some(index) = areas.iter().position(|&area| area == self.start.entity(goal).body()) {
                areas.remove(index);
            }
        }
        areas
    }

    /// Sets up the question of what keeps the player from `target`. Returns `None` if nothing can be proved of that
    /// target, because it is already reached or because it doesn't declare where it must be touched.
    fn obstacle_finder(&self, target: Target) -> Option<ObstacleFinder<'_>> {
        let target_areas = target.areas(self.start);
        if target_areas.is_empty() || !target.has_certain_areas(self.start) || target.is_reached(self.start) {
            return None;
        }
        let target_kind = match target {
            Target::Entity(id) => self.start.level().part(id).kind,
            Target::Win => "goal",
        };
        Some(ObstacleFinder { start: self.start, grid: &self.grid, locks: &self.locks, target_areas, target_kind })
    }

    /// Returns an over-approximation of everywhere that the player can get to. If the flood fill uses up its share of
    /// the time, the set is the whole level, so that a search can still run.
    pub async fn reachable_set(&self, deaths: Deaths, budget: Budget<'_>) -> Result<ReachableSet, Limit> {
        match self.flood_to_fixed_point(deaths, budget.for_flood()).await {
            Err(Limit::Time) if budget.for_proof().poll().is_ok() => Ok(self.whole_level(None)),
            result => result,
        }
    }

    /// Returns the reachable set that rules nothing out, for when no proof can be made. `unbounded_helper` names the
    /// kind of entity or the ability that prevents a proof, if one does.
    fn whole_level(&self, unbounded_helper: Option<&'static str>) -> ReachableSet {
        let every_power = power_with_pickups(self.start, |_| true);
        ReachableSet::whole_level(&self.grid, self.locks.len(), every_power, unbounded_helper)
    }

    /// Finds the reachable set by flood filling until the player can gain nothing more.
    ///
    /// 1. Begin with every lock shut, no new power, and no crate pushed.
    /// 2. Flood-fill everywhere that the player can get to with those gains.
    /// 3. See which keys, powers and crates are within that area, and add them to the gains.
    /// 4. If the gains have grown, go back to step 2.
    async fn flood_to_fixed_point(&self, deaths: Deaths, budget: Budget<'_>) -> Result<ReachableSet, Limit> {
        if self.unbounded_helper.is_some() || budget.proofs_disabled {
            return Ok(self.whole_level(self.unbounded_helper));
        }
        let level = self.start.level();
        let grid = &self.grid;
        let mut gains =
            Gains { shut_locks: vec![true; self.locks.len()], power: self.start.moveset().power, pushes_crates: false };
        // The extra round floods with everything gained.
        for round in 1..=MAX_ROUNDS + 1 {
            let shut_doors = self.shut_doors(&gains.shut_locks);
            let limits = match MovementLimits::new(level, gains.power, &shut_doors) {
                Ok(limits) => limits,
                Err(unbounded_helper) => return Ok(self.whole_level(Some(unbounded_helper))),
            };
            self.set_doors(grid, &gains.shut_locks, budget)?;
            let take_offs = EntityTakeOffs::new(self, &limits, &shut_doors, gains.pushes_crates, deaths, budget)?;
            if take_offs.unbounded_helper.is_some() {
                return Ok(self.whole_level(take_offs.unbounded_helper));
            }

            let empty = ReachableSet::empty(grid, gains.shut_locks.clone(), gains.power);
            let coarse = CoarseFlood::new(level, grid, &limits, &take_offs, empty, budget);
            let mut reachable = self.flood_from_every_seed(coarse, &limits, &take_offs, deaths).await?;
            if let Some(lanes_per_tick) = self.precision
                && let Some(model) = FineModel::new(&reachable, grid, &limits, lanes_per_tick, budget)?
            {
                let fine = FineFlood::new(&model, reachable, grid, &limits, &take_offs, budget)?;
                reachable = self.flood_from_every_seed(fine, &limits, &take_offs, deaths).await?;
            }

            let mut next = self.gains_within(&reachable, &limits, round >= MAX_ROUNDS);
            if next == gains {
                return Ok(ReachableSet {
                    pushes_crates: gains.pushes_crates,
                    entity_take_offs: take_offs,
                    ..reachable
                });
            }
            next.pushes_crates |= gains.pushes_crates;
            gains = next;
        }
        Ok(self.whole_level(None))
    }

    /// Returns what the player may gain without leaving the `reachable` set: opened doors, powers from pickups, and the
    /// chance to push a crate. The next flood fill assumes those gains. With `assume_everything` it returns every gain
    /// that the level holds, which cuts short a long chain of keys and doors.
    fn gains_within(&self, reachable: &ReachableSet, limits: &MovementLimits, assume_everything: bool) -> Gains {
        let has_footing_beside =
            |&area: &Area| self.grid.touching(area.grown(IVec2::X * TILE)).any(|spot| reachable.is_footing(spot));
        let has_crates = !self.roaming.crate_areas(true).is_empty();
        let pushes_crates =
            has_crates && (assume_everything || self.roaming.crate_areas(false).iter().any(has_footing_beside));

        let may_trigger = |id: Id| assume_everything || self.may_trigger(id, reachable);
        let power = power_with_pickups(self.start, may_trigger).union(reachable.power);

        let crate_areas = self.roaming.crate_areas(pushes_crates);
        let context = LockContext { start: self.start, crate_areas, limits, waking: &self.waking, power };
        let may_touch = |area: Area| reachable.touches(&self.grid, area);
        let mut shut_locks = Vec::with_capacity(self.locks.len());
        for (lock, &was_shut) in self.locks.iter().zip(&reachable.shut_locks) {
            shut_locks.push(was_shut && !assume_everything && !lock.may_open(&context, may_trigger, may_touch));
        }
        Gains { shut_locks, power, pushes_crates }
    }

    /// Runs one `flood` fill from every place where the player can appear, and returns the set that it covers.
    ///
    /// 1. Fill from the player's position at the start.
    /// 2. Fill from the exit of each warp whose entrance has been reached, until there are no more.
    /// 3. If anything reached so far can kill the player, fill from each respawn point that they can have set.
    /// 4. Go back to step 2, until step 3 has no new respawn point.
    async fn flood_from_every_seed(
        &self,
        mut flood: impl FloodFill,
        limits: &MovementLimits,
        take_offs: &EntityTakeOffs,
        deaths: Deaths,
    ) -> Result<ReachableSet, Limit> {
        let player = self.start.guy();
        let is_fresh_start = self.start.tick() == 0 && player.velocity == IVec2::ZERO;
        if is_fresh_start || self.start.is_guy_at_rest() {
            flood.fill_from(self.seed_at_rest(player.body())).await?;
        } else {
            flood.fill_from(FloodSeed::MidFlight(player.body())).await?;
        }

        let mut unused_warps = take_offs.warps.clone();
        let mut unused_respawns = self.respawn_points.clone();
        unused_respawns.retain(|point| !(is_fresh_start && point.body == player.body()));
        loop {
            let is_entered = |warp: &mut Warp| flood.reachable().touches(&self.grid, warp.entrance);
            let entered: Vec<Warp> = unused_warps.extract_if(.., is_entered).collect();
            for warp in &entered {
                flood.reachable().may_die |= self.may_exit_into_pit(warp.exit);
                flood.fill_from(FloodSeed::Touching(warp.exit)).await?;
            }
            if !entered.is_empty() {
                continue;
            }

            let reachable = flood.reachable();
            reachable.may_die = reachable.may_die || self.may_die_within(reachable, limits);
            let may_be_set =
                |point: &mut RespawnPoint| point.checkpoint.is_none_or(|id| self.may_trigger(id, reachable));
            let respawns: Vec<RespawnPoint> = unused_respawns.extract_if(.., may_be_set).collect();
            if respawns.is_empty() || deaths == Deaths::EndTheRun || !reachable.may_die {
                return Ok(std::mem::take(reachable));
            }
            let spots_before = reachable.spot_count;
            for point in respawns {
                flood.fill_from(self.seed_at_rest(point.body)).await?;
            }
            let reachable = flood.reachable();
            reachable.needs_respawns |= reachable.spot_count > spots_before;
        }
    }

    /// Returns where and how a flood fill should begin, for a player who is put at rest in the box `body`, as at the
    /// start or after a respawn.
    fn seed_at_rest(&self, body: Area) -> FloodSeed {
        // Spikes and the bottom of a pit aren't take-off points. But they kill only at the end of a tick, so a player who
        // is put there can still jump.
        if self.grid.terrain.kills(body) { FloodSeed::MidFlight(body) } else { FloodSeed::AtRest(body) }
    }

    /// Returns whether anything may kill a player who stays within the `reachable` set.
    fn may_die_within(&self, reachable: &ReachableSet, limits: &MovementLimits) -> bool {
        let may_meet = |area: &Area| reachable.touches(&self.grid, area.grown(limits.max_velocity + TILE / 4));
        let still_harmful = self.start.level().parts().iter().filter(|part| !has_become_harmless(self.start, part));
        // Mail that is pending at the start may be a hurt.
        limits.reach.hurts
            || self.start.has_pending_mail()
            || self.entity_may_kill(still_harmful, may_meet)
            || reachable.has_deadly_terrain(&self.grid)
    }

    /// Returns whether the entity of any of `parts` may kill the player. `may_meet` says whether the player can come into contact with a
    /// box.
    pub(super) fn entity_may_kill(
        &self,
        mut parts: impl Iterator<Item = &'a Part>,
        may_meet: impl Fn(&Area) -> bool + Copy,
    ) -> bool {
        let meets_a_walker = self.roaming.walkers.iter().flat_map(|walkers| &walkers.areas).any(may_meet);
        let meets_a_crate = self.roaming.crates_may_crush && self.roaming.crate_areas(true).iter().any(may_meet);
        parts.any(|part| match (part.declared.range, part.declared.aid) {
            _ if part.declared.is_harmless => false,
            _ if !part.declared.hurts_by_touch => true,
            (Range::Within(range), _) => may_meet(&range),
            (Range::Walks, Aid::Lift(_)) => meets_a_walker,
            (Range::Pushed, Aid::Footing) => meets_a_crate,
            _ => true,
        })
    }

    /// Returns whether a player who comes out at a warp's `exit` may be in a pit. The grid has no spots there, so the
    /// flood fill wouldn't notice that death.
    fn may_exit_into_pit(&self, exit: Area) -> bool {
        let terrain = self.grid.terrain;
        if exit.max.y > terrain.bounds().max.y && !terrain.floor {
            return true;
        }
        let is_pit = |cell: IVec2| terrain.is_between_rooms(cell) && terrain.get(cell) != Tile::Solid;
        !terrain.rooms().is_empty() && exit.grown(self.grid.body).cells().any(is_pit)
    }

    /// Returns whether the entity `id` can ever differ from how it was placed, if the player stays within the
    /// `reachable` set. For a key, a coin or a checkpoint, that means whether it can be taken or touched.
    pub(super) fn may_trigger(&self, id: Id, reachable: &ReachableSet) -> bool {
        let level = self.start.level();
        let part = level.part(id);
        let entity = self.start.entity(id);
        if part.declared.is_controlled && *entity == part.entity {
            let may_touch = |zone: Area| reachable.touches(&self.grid, zone);
            return self.waking.may_wake(level.part(part.owner), reachable.power, may_touch);
        }
        !waits_for_touch(level, part) || *entity != part.entity || reachable.touches(&self.grid, entity.body())
    }
}

/// Returns the power that the player has in `start`, together with that of every pickup for which `is_taken` is true.
fn power_with_pickups(start: &GameState, is_taken: impl Fn(Id) -> bool) -> Power {
    let mut power = start.moveset().power;
    for part in start.level().parts() {
        if let Some(granted) = part.granted_power()
            && is_taken(part.entity.id)
        {
            power = power.union(granted);
        }
    }
    power
}

/// Looks for an entity that does more to the player than it declares, which would make a proof false. It puts the
/// player against each entity for one tick, and returns the part (the fixed description) of the first such one.
///
/// This catches plain mistakes cheaply. It doesn't prove that the other entities keep to their declarations.
fn find_false_declaration<'a>(start: &'a GameState, budget: Budget) -> Result<Option<&'a Part>, Limit> {
    let level = start.level();
    let mut state = start.clone();
    for (index, part) in level.parts().iter().enumerate() {
        if part.phase == Phase::Guy || part.declared.is_forbidden {
            continue;
        }
        budget.poll_occasionally(index)?;
        let entity = *start.entity(part.entity.id);
        // The player stands on top of a solid, and inside anything else.
        let raised_by = if is_solid(part) { entity.size.y } else { 0 };
        let body = entity.body().standing(start.guy().size).moved(ivec2(0, -raised_by));
        state.force_guy_to(body);
        let mut scene = Scene::new(&state, Buttons::NONE);
        scene.update(entity);
        if undeclared_effect(level, part, scene.posted_to_guy(), body.feet()).is_some() {
            return Ok(Some(part));
        }
    }
    Ok(None)
}
