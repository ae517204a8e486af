//! A bound on where the guy can get. It can only overestimate, so what lies outside it is proved out of reach.
//!
//! Why it is sound:
//!
//! 1. Wherever he is, he covers a free *spot* of the [`Grid`], and since no rule lets him through a solid, he goes from
//!    a spot only to the next. The exceptions are a warp and a respawn, whose ends are worked out and flooded from.
//! 2. A run is a row of *flights*, each from one footing to the next. A [`Flight`](flight::Flight) is at least as high,
//!    as slow to fall and as wide as any real one. It is made by the tuning's own gravity, and by the
//!    [`Reach`](crate::rules::Reach) that each ability declares.
//! 3. Every spot where a flight can begin anew has a *launch*: from the terrain, or from the [`Aid`] of an entity,
//!    anywhere in its range and at any time. Enemies are never in the way.
//! 4. What he gains he never loses. So the flood is made again with each lock that may have been opened, each power that
//!    may have been taken and each crate that may have been pushed, until nothing more is gained.
//! 5. Where two things that move the player meet, a flight begins at its best, unless [`meetings`] lists that pair.
//! 6. Where that proves nothing and the search stalls, a [`fine`] flood is made within each of these.
//!
//! Anything that declares too little makes the bound the whole level. [`Claims`] holds real play to all of this: briefly
//! before any proof is reported, and at length in `tests/soundness`.

mod bound;
mod claims;
mod cover;
mod fine;
pub mod flight;
mod flood;
pub mod grid;
mod launches;
mod locks;
mod meetings;
mod obstacle;
pub mod roaming;
mod search_grid;
mod shaped;
mod speed;

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::declared::{is_solid, is_unbounded, may_pass_walls, undeclared_effect, waits_for_touch};
use super::options::{Deaths, Limit};
use super::target::Target;
use crate::rules::{
    Aid, Area, Buttons, GameState, Id, Level, Part, Phase, Power, Range, Scene, Solidity, TILE, Tile, nearest_free,
    step_with,
};
pub use bound::ReachableSet;
pub use claims::{Claim, Claims, Refutation};
use flight::MovementLimits;
use flood::{Entrance, Flood, Flooding};
use grid::SpotGrid;
use launches::{Launches, Warp};
pub use locks::Lock;
use obstacle::Inquiry;
pub use obstacle::Obstacle;
use roaming::Roamers;
pub use search_grid::SearchGrid;

/// After this many floods he is taken to have everything.
const MOST_FLOODS: usize = 24;
/// The memory that a proof and the search's copy of its grid need for each cell of the level, however little is reached.
const BYTES_PER_CELL: usize = 18;

/// The tight proofs that are tried in turn. Each takes a few times as long as the last.
pub const PRECISION_LEVELS: [Option<i32>; 4] = [None, Some(1), Some(3), Some(6)];

/// All that is known of a level, from one starting state, before any flood.
pub struct Prover<'a> {
    pub start: &'a GameState,
    pub grid: SpotGrid<'a>,
    /// Those that are shut at the start.
    pub locks: Vec<Lock>,
    roamers: Roamers,
    /// Each body in which he may come back from a death, with what must be stirred first.
    respawns: Vec<(Area, Option<Id>)>,
    /// The kind of an entity that may help anywhere, so that nothing can be proved.
    unbounded: Option<&'static str>,
    /// Whether nothing can take the player through a wall. That can hold even where the flood proves nothing.
    walls_hold: bool,
    /// How many lanes of a fine flood there are to a tick's run, if one is made.
    fineness: Option<i32>,
}

impl<'a> Prover<'a> {
    pub fn new(start: &'a GameState, budget: Budget) -> Result<Self, Limit> {
        Self::of(start, Deaths::Respawn, budget)
    }

    /// A slower proof that rules out more, and its bound. `fineness` is from [`FINENESS`].
    pub fn tight_proof(
        start: &'a GameState,
        fineness: Option<i32>,
        budget: Budget,
    ) -> Result<(Self, ReachableSet), Limit> {
        let attempt = |deaths| {
            let mut proof = Self { fineness, ..Self::of(start, deaths, budget)? };
            proof.locks.extend(Lock::underfoot(start));
            proof.flood_to_the_end(deaths, budget).map(|bound| (proof, bound))
        };
        // Where nothing can kill him, what he has pushed stays where it is.
        let alive = (start.tick() > 0).then(|| attempt(Deaths::EndTheRun)).transpose()?;
        alive.filter(|(_, bound)| !bound.may_die).map_or_else(|| attempt(Deaths::Respawn), Ok)
    }

    fn of(start: &'a GameState, deaths: Deaths, budget: Budget) -> Result<Self, Limit> {
        let level = start.level();
        budget.allows_bytes(Self::bytes(level))?;
        let grid = SpotGrid::new(level, &level.best_moveset());
        let mut passes_walls = level.parts().iter().find(|part| may_pass_walls(part));
        if passes_walls.is_none() {
            passes_walls = caught_out(start, budget)?;
        }
        let unbounded = passes_walls.or_else(|| level.parts().iter().find(|part| is_unbounded(part)));
        let (locks, roamers) = (Lock::all(start), Roamers::new(start, deaths, budget)?);
        let mut proof = Self {
            start,
            grid,
            locks,
            roamers,
            respawns: Vec::new(),
            unbounded: unbounded.map(|part| part.kind),
            walls_hold: passes_walls.is_none(),
            fineness: None,
        };
        proof.grid.bare_walls(start.guy().body());
        proof.find_respawns(budget)?;
        Ok(proof)
    }

    /// About how much memory a proof of `level` takes.
    pub fn bytes(level: &Level) -> usize {
        level.terrain().size().element_product() as usize * BYTES_PER_CELL
    }

    /// Where he doesn't fit he is moved, perhaps through a wall, so each place is worked out as a respawn does it.
    fn find_respawns(&mut self, budget: Budget) -> Result<(), Limit> {
        let (level, guy) = (self.start.level(), self.start.level().part(self.start.guy().id).entity);
        let reset = level.parts().iter().filter(|it| it.entity.solidity == Solidity::Solid && !it.may_outlast_death());
        let blocking: Vec<Area> = reset.map(|part| part.entity.body()).collect();
        let lasting: Vec<&Part> = level.parts().iter().filter(|it| is_solid(it) && it.may_outlast_death()).collect();
        let checkpoints = level.parts().iter().filter(|part| part.declared.aid == Aid::Checkpoint);
        let checkpoints = checkpoints.map(|part| (part.entity.body().feet(), Some(part.entity.id)));
        let mut has_a_haven = false;
        for (feet, checkpoint) in self.start.respawns().map(|feet| (feet, None)).chain(checkpoints) {
            budget.poll()?;
            // He goes back to an earlier place only from one where he can't live.
            if has_a_haven && checkpoint.is_none() {
                continue;
            }
            let wanted = Area::new(feet, IVec2::ZERO).standing(guy.size);
            let body = nearest_free(level.terrain(), &blocking, wanted, guy.forward()).unwrap_or(guy.body());
            let keeps_clear =
                |part: &Part| matches!(part.declared.range, Range::Within(range) if !range.overlaps(body));
            if let Some(part) = lasting.iter().find(|part| !keeps_clear(part)) {
                // That solid may be there or not, and so he may be put anywhere round it.
                self.unbounded.get_or_insert(part.kind);
                self.walls_hold = false;
            }
            self.grid.bare_walls(body);
            self.respawns.push((body, checkpoint));
            has_a_haven |= checkpoint.is_none() && self.start.respawns().nth(1).is_some() && self.is_a_haven(body);
        }
        Ok(())
    }

    /// Whether he can rest in `body` for good, whatever the rest of the level is doing.
    fn is_a_haven(&self, body: Area) -> bool {
        let (level, around) = (self.start.level(), body.grown(IVec2::splat(TILE)));
        let is_met = |area: &Area| area.overlaps(around);
        let is_idle = |part: &Part| match (part.declared.aid, part.declared.range) {
            _ if part.phase == Phase::Guy => true,
            (Aid::Nothing | Aid::Checkpoint | Aid::Wins | Aid::Grant(_) | Aid::Refill, _) => !part.is_script,
            (_, Range::Within(range)) => !is_met(&range),
            (_, Range::Walks) => !part.declared.is_harmless,
            (_, Range::Pushed) => !self.roamers.crates(true).iter().any(is_met),
            _ => false,
        };
        let mut resting = self.start.clone();
        resting.force_guy_to(body);
        let stays = |_| {
            resting = step_with(&resting, Buttons::NONE);
            resting.guy().is_playing() && resting.guy().body() == body
        };
        // While the level waits for a button, nothing happens to the player anywhere.
        !self.start.awaits_input()
            && level.best_moveset().declared_reaches(level.abilities()).all(|(_, reach)| !reach.hurts)
            && level.parts().iter().all(is_idle)
            && !self.may_be_killed(is_met)
            && (0..level.tuning().ticks_per_second).all(stays)
    }

    /// Makes walls in `grid` of the solids of the locks that are shut, and of no others.
    fn shut(&self, grid: &SpotGrid, is_shut: &[bool], budget: Budget) -> Result<(), Limit> {
        for shut in [false, true] {
            for (lock, _) in self.locks.iter().zip(is_shut).filter(|&(_, &is_shut)| is_shut == shut) {
                for door in lock.doors.iter().map(|&door| self.start.entity(door)) {
                    budget.poll()?;
                    if door.solidity == Solidity::Solid {
                        grid.lock(door.body(), shut);
                    }
                }
            }
        }
        Ok(())
    }

    /// The quick proof: even with wings, every key and every checkpoint he couldn't get to `target`.
    pub fn find_enclosing_wall(&self, target: Target, budget: Budget) -> Result<Option<Obstacle>, Limit> {
        let level = self.start.level();
        let is_bounded = level.best_moveset().declared_reaches(level.abilities()).all(|it| !it.1.is_anywhere);
        let is_sealed_by_walls = self.walls_hold && is_bounded && !level.parts().iter().any(is_a_warp);
        let Some(inquiry) = self.inquiry(target).filter(|_| is_sealed_by_walls && !budget.proofs_disabled) else {
            return Ok(None);
        };
        let bodies = self.respawns.iter().map(|&(body, _)| body).chain([self.start.guy().body()]);
        inquiry.walled_off(&bodies.filter_map(|body| self.grid.index(self.grid.spot_of(body))).collect(), budget)
    }

    /// What stops him, if `target` is outside `bound`.
    pub fn find_obstacle(&self, target: Target, bound: &ReachableSet, budget: Budget) -> Option<Obstacle> {
        let inquiry = self.inquiry(target).filter(|_| self.rules_out(target, bound))?;
        let is_shut = self.shut(&self.grid, &bound.shut_locks, budget).is_ok();
        Some(is_shut.then(|| inquiry.explain(bound, budget)).flatten().unwrap_or_else(|| inquiry.plain()))
    }

    pub fn rules_out(&self, target: Target, bound: &ReachableSet) -> bool {
        let is_touched = |areas: &[Area]| areas.iter().any(|&area| bound.touches(&self.grid, area));
        !bound.is_whole_level && self.inquiry(target).is_some_and(|inquiry| !is_touched(&inquiry.areas))
    }

    /// None if the target's own declarations are too few to prove anything.
    fn inquiry(&self, target: Target) -> Option<Inquiry<'_>> {
        let (areas, certain) = target.areas(self.start);
        let kind = if let Target::Entity(id) = target { self.start.level().part(id).kind } else { "goal" };
        let (start, grid, locks) = (self.start, &self.grid, &self.locks[..]);
        (certain && !areas.is_empty() && !target.is_reached(start)).then_some(Inquiry {
            start,
            grid,
            locks,
            areas,
            kind,
        })
    }

    /// Floods until he gains nothing more. If that takes too long, the bound is the whole level.
    pub fn reachable_set(&self, deaths: Deaths, budget: Budget) -> Result<ReachableSet, Limit> {
        match self.flood_to_the_end(deaths, budget.for_flood()) {
            Err(Limit::Time) if budget.for_proof().poll().is_ok() => Ok(self.everywhere(None)),
            flooded => flooded,
        }
    }

    fn everywhere(&self, unbounded: Option<&'static str>) -> ReachableSet {
        ReachableSet::everywhere(&self.grid, self.locks.len(), all_powers(self.start, |_| true), unbounded)
    }

    fn flood_to_the_end(&self, deaths: Deaths, budget: Budget) -> Result<ReachableSet, Limit> {
        if self.unbounded.is_some() || budget.proofs_disabled {
            return Ok(self.everywhere(self.unbounded));
        }
        let (mut shut, mut power, mut pushes) = (vec![true; self.locks.len()], self.start.moveset().power, false);
        for floods in 1.. {
            let waiting = self.shut_doors(&shut);
            let envelope = match MovementLimits::new(self.start.level(), power, &waiting) {
                Ok(envelope) => envelope,
                Err(unbounded) => return Ok(self.everywhere(Some(unbounded))),
            };
            self.shut(&self.grid, &shut, budget)?;
            let launches = Launches::new(self.start, &self.grid, &envelope, &self.roamers, &waiting, pushes, budget)?;
            if launches.unbounded.is_some() {
                return Ok(self.everywhere(launches.unbounded));
            }
            let (grid, level) = (&self.grid, self.start.level());
            let coarse = Flood::new(level, grid, &envelope, &launches, ReachableSet::new(grid, shut, power), budget);
            let mut bound = self.flood(coarse, &envelope, &launches, deaths)?;
            if let Some(lanes) = self.fineness {
                let flood = |fine: fine::Fine| self.flood(fine, &envelope, &launches, deaths);
                bound = fine::within(bound, (grid, &envelope, &launches), lanes, budget, flood)?;
            }

            let has_all = floods >= MOST_FLOODS;
            let stands_beside =
                |&area: &Area| self.grid.touching(area.grown(IVec2::X * TILE)).any(|spot| bound.is_footing(spot));
            let will_push = !self.roamers.crates(true).is_empty()
                && (has_all || self.roamers.crates(false).iter().any(stands_beside));
            let may_stir = |id: Id| has_all || self.may_stir(id, &bound);
            let will_have = all_powers(self.start, may_stir).union(power);
            let ways = locks::Ways { start: self.start, crates: self.roamers.crates(will_push), envelope: &envelope };
            let is_touched = |area: Area| bound.touches(&self.grid, area);
            let stays_shut =
                |(lock, &shut): (&Lock, &bool)| shut && !has_all && !lock.may_open(&ways, may_stir, is_touched);
            shut = self.locks.iter().zip(&bound.shut_locks).map(stays_shut).collect();
            if (&shut, will_have, will_push) == (&bound.shut_locks, power, pushes) {
                return Ok(ReachableSet { pushes_crates: pushes, launches, ..bound });
            }
            (power, pushes) = (will_have, will_push || pushes);
            if floods > MOST_FLOODS {
                break;
            }
        }
        Ok(self.everywhere(None))
    }

    /// The solids of the locks that are `shut`.
    pub fn shut_doors(&self, shut: &[bool]) -> FxHashSet<Id> {
        self.locks
            .iter()
            .zip(shut)
            .filter(|(_, shut)| **shut)
            .flat_map(|(lock, _)| lock.doors.iter().copied())
            .collect()
    }

    fn flood(
        &self,
        mut flood: impl Flooding,
        envelope: &MovementLimits,
        launches: &Launches,
        deaths: Deaths,
    ) -> Result<ReachableSet, Limit> {
        let guy = self.start.guy();
        let is_new = self.start.tick() == 0 && guy.velocity == IVec2::ZERO;
        flood.enter(if is_new || self.start.is_guy_at_rest() {
            Entrance::AtRest(guy.body())
        } else {
            Entrance::Midway(guy.body())
        })?;

        let mut warps = launches.warps.clone();
        let mut respawns: Vec<_> = self.respawns.iter().filter(|(body, _)| !is_new || *body != guy.body()).collect();
        loop {
            let is_entered = |warp: &mut Warp| flood.bound().touches(&self.grid, warp.entrance);
            let entered: Vec<Warp> = warps.extract_if(.., is_entered).collect();
            for warp in &entered {
                flood.bound().may_die |= self.is_over_the_edge(warp.exit);
                flood.enter(Entrance::Touching(warp.exit))?;
            }
            if !entered.is_empty() {
                continue;
            }
            let bound = flood.bound();
            bound.may_die = bound.may_die || self.holds_a_death(bound, envelope);
            let is_set =
                |(_, checkpoint): &mut &(Area, Option<Id>)| checkpoint.is_none_or(|id| self.may_stir(id, bound));
            let set: Vec<_> = respawns.extract_if(.., is_set).collect();
            if set.is_empty() || deaths == Deaths::EndTheRun || !bound.may_die {
                return Ok(std::mem::take(bound));
            }
            let before = bound.count;
            set.into_iter().try_for_each(|&(body, _)| flood.enter(Entrance::AtRest(body)))?;
            let bound = flood.bound();
            bound.needs_respawns |= bound.count > before;
        }
    }

    /// Whether anything in `bound` may kill him.
    fn holds_a_death(&self, bound: &ReachableSet, envelope: &MovementLimits) -> bool {
        let is_met = |area: &Area| bound.touches(&self.grid, area.grown(envelope.max_velocity + TILE / 4));
        // A hurt may be on its way to him.
        envelope.reach.hurts
            || self.start.has_pending_mail()
            || self.may_be_killed(is_met)
            || bound.has_deadly_terrain(&self.grid)
    }

    /// Whether an entity may kill him, if he keeps to the boxes that `is_met`.
    fn may_be_killed(&self, is_met: impl Fn(&Area) -> bool + Copy) -> bool {
        let meets_a_walker = self.roamers.walkers.iter().flat_map(|(_, beat)| beat).any(is_met);
        let meets_a_crate = self.roamers.may_crush && self.roamers.crates(true).iter().any(is_met);
        self.start.level().parts().iter().any(|part| match (part.declared.range, part.declared.aid) {
            _ if part.declared.is_harmless => false,
            _ if !part.declared.hurts_by_touch => true,
            (Range::Within(range), _) => is_met(&range),
            (Range::Walks, Aid::Lift(_)) => meets_a_walker,
            (Range::Pushed, Aid::Footing) => meets_a_crate,
            _ => true,
        })
    }

    /// Whether a player who touches the `exit` of a warp may be in a pit, where the grid has no spots for them.
    fn is_over_the_edge(&self, exit: Area) -> bool {
        let terrain = self.grid.terrain;
        let is_a_pit = |cell: IVec2| terrain.is_between_rooms(cell) && terrain.get(cell) != Tile::Solid;
        exit.max.y > terrain.bounds().max.y && !terrain.floor
            || !terrain.rooms().is_empty() && exit.grown(self.grid.body).cells().any(is_a_pit)
    }

    /// Whether an entity can ever be other than it was placed, if the guy keeps within `bound`.
    fn may_stir(&self, id: Id, bound: &ReachableSet) -> bool {
        let (level, entity) = (self.start.level(), self.start.entity(id));
        let part = level.part(id);
        !waits_for_touch(level, part) || *entity != part.entity || bound.touches(&self.grid, entity.body())
    }
}

fn is_a_warp(part: &Part) -> bool {
    matches!(part.declared.aid, Aid::Warp(_))
}

/// What he has, with all that the parts grant which `is_taken`.
fn all_powers(start: &GameState, is_taken: impl Fn(Id) -> bool) -> Power {
    let granted = |part: &Part| part.granted_power().filter(|_| is_taken(part.entity.id));
    start.level().parts().iter().filter_map(granted).fold(start.moveset().power, Power::union)
}

/// The first part that gives more at one touch than it declares. This is no proof that the rest keep their word.
fn caught_out<'a>(start: &'a GameState, budget: Budget) -> Result<Option<&'a Part>, Limit> {
    let (level, mut state) = (start.level(), start.clone());
    for (count, part) in
        level.parts().iter().enumerate().filter(|(_, part)| part.phase != Phase::Guy && !part.declared.is_forbidden)
    {
        budget.poll_occasionally(count)?;
        let (entity, size) = (*start.entity(part.entity.id), start.guy().size);
        let body = entity.body().standing(size).moved(ivec2(0, if is_solid(part) { -entity.size.y } else { 0 }));
        state.force_guy_to(body);
        let mut scene = Scene::new(&state, Buttons::NONE);
        scene.update(entity);
        if undeclared_effect(level, part, scene.posted_to_guy(), body.feet()).is_some() {
            return Ok(Some(part));
        }
    }
    Ok(None)
}
