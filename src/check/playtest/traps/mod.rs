//! Finds traps, or soft locks: places where the player is alive but can no longer win, even by dying.
//!
//! # How it works
//!
//! 1. Every place along the winning run is known to lead to a win.
//! 2. From each place that exploration has visited, a short search looks for an *escape*: a run to a win, or to a place
//!    that is known to lead to one. Each escape makes the places along it known too, so most searches end at once.
//! 3. A place with no quick escape is a *suspect*. Ever finer proofs that it is a trap alternate with ever longer
//!    searches for an escape. If neither succeeds, it is reported as a possible trap.
//! 4. Exploration misses ledges that only an exact jump reaches. The player is put on each of those, and if they can't
//!    escape from it, a search looks for a real run to it, whose places are then tested as in steps 2 and 3.

mod known_wins;
mod trap_list;

use std::collections::BTreeMap;

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::budget::PlaytestBudget;
use super::changes::{
    ProgressHasher, changed_among, nearby_changes_hash, nearby_permanent_changes, player_cell, ticks_until_settled,
};
use super::findings::{AfterDeath, EntityChange, Finding, FindingKind, Stage, TrapEvidence};
use super::graph::{LedgeNode, ReachabilityGraph, Visit};
use super::ledges::{GroundLedge, Ledge};
use crate::check::audit::confirm_obstacle;
use crate::check::declared::pushable_solids;
use crate::check::escalation::size_in_screens;
use crate::check::options::Deaths;
use crate::check::proof::{PRECISION_LEVELS, Prover};
use crate::check::report::Verdict;
use crate::check::search::{self, LevelSearchProblem};
use crate::check::target::Target;
use crate::rules::{Area, Buttons, Entity, GameState, Id, Mode, Status, TILE, state_after, step_with};
use crate::timeline::Tape;
use known_wins::KnownWins;
use trap_list::{FoundTrap, TrapList};

/// The stall limit of the first search for an escape from each place.
const QUICK_STALL_LIMIT: u32 = 25;
/// The stall limit of the search for an escape that follows each failed proof, from the coarsest proof to the finest.
const STALL_LIMITS: [u32; PRECISION_LEVELS.len()] = [200, 1_000, 4_000, 15_000];
/// The stall limit of a search for a run to a ledge that exploration missed.
const MISSED_LEDGE_STALL_LIMIT: u32 = 2_000;
/// How far from its starting place a run to a missed ledge may stray.
const MISSED_LEDGE_DETOUR: IVec2 = IVec2::splat(40 * TILE);
/// With this many suspects, the quick searches are probably failing only because the level is large and the way to the
/// goal is long. From then on, cheaper tests are used.
const MANY_SUSPECTS: usize = 3;
/// The longest wait for temporary changes to end before the first search from a place.
const QUICK_SETTLE_TICKS: u32 = 600;
/// The longest wait for the player to come to rest.
const BRAKING_TICKS: u32 = 120;
/// The end of one temporary change can start another, so the wait for them is repeated up to this many times.
const MAX_SETTLE_ROUNDS: usize = 3;

/// Returns a finding for each trap, or soft lock: a place in `graph` where the player is alive but can no longer win.
/// `win` is a run that wins from the level's start.
///
/// It may extend `graph` with runs to ledges that exploration missed, and then tests those too.
pub fn find_traps(graph: &mut ReachabilityGraph, win: &Tape<Buttons>, budget: &PlaytestBudget) -> Vec<Finding> {
    budget.begin_stage(Stage::FindingTraps);
    if budget.must_stop() {
        return Vec::new();
    }
    // The graph has a hasher too, but borrowing that one would stop the graph from being extended.
    let progress = ProgressHasher::new(graph.waypoints.prover);
    let known_wins = KnownWins::new(&progress, graph.start(), win);
    let goals = Target::Win.areas(graph.start());
    let mut problem =
        search::problem_toward(graph.waypoints, Some(Target::Win), goals, Deaths::Respawn, budget.remaining());
    problem.early_outcome = Some(Box::new(|state| known_wins.ends_search(state).then_some(true)));
    let mut finder = TrapFinder {
        progress: &progress,
        known_wins: &known_wins,
        budget,
        escape_problem: Some(problem),
        traps: TrapList::default(),
    };

    finder.test_visits(graph, &graph.visits);
    let tested_count = graph.visits.len();
    finder.add_runs_to_missed_ledges(graph);
    finder.test_visits(graph, &graph.visits[tested_count..]);
    finder.traps.findings()
}

/// The working state of the search for traps in one level.
struct TrapFinder<'a> {
    progress: &'a ProgressHasher,
    known_wins: &'a KnownWins<'a>,
    budget: &'a PlaytestBudget<'a>,
    /// The problem of reaching a known win. Every search reuses it for its distance tables, and takes it while running.
    escape_problem: Option<LevelSearchProblem<'a>>,
    traps: TrapList,
}

/// A place that is being tested for a trap.
struct Suspect<'a> {
    /// How exploration got there.
    visit: &'a Visit,
    /// The state after the player has let go of the buttons there, and everything has come to rest.
    state: GameState,
}

impl TrapFinder<'_> {
    /// Decides for each of `visits`, the sample states that exploration reached, whether the player can still win from
    /// it. It records a trap wherever they can't. Quick tests come first, and slow ones only for what those leave
    /// undecided.
    fn test_visits(&mut self, graph: &ReachabilityGraph, visits: &[Visit]) {
        let hops_to_goal = graph.hops_to_goal();
        let undecided = self.test_quickly(graph, visits, &hops_to_goal);
        let has_many_suspects = undecided.len() >= MANY_SUSPECTS;
        for visit in undecided {
            if self.budget.must_stop() {
                break;
            }
            let Some(state) = wait_until_settled(&visit.state, u32::MAX) else { continue };
            // Many failures probably mean only that the level is large, so the graph's own way to the goal is trusted.
            if has_many_suspects && self.graph_leads_to_goal(graph, &state, &hops_to_goal) {
                continue;
            }
            let change = self.describe_nearest_change(&state);
            self.budget.begin_stage(Stage::ConfirmingTrap { cell: player_cell(&state), change });
            self.test_thoroughly(graph, &Suspect { visit, state });
            self.budget.begin_stage(Stage::FindingTraps);
        }
    }

    /// Makes cheap tests of whether the player can still win from each of `visits`, the sample states that exploration
    /// reached. Returns the visits that are still undecided.
    ///
    /// It tries a short search for a way to a known win, and sometimes a coarse proof that there is none.
    /// `hops_to_goal` has an entry for each node of `graph` with a known way to the goal.
    fn test_quickly<'v>(
        &mut self,
        graph: &ReachabilityGraph,
        visits: &'v [Visit],
        hops_to_goal: &BTreeMap<LedgeNode, u32>,
    ) -> Vec<&'v Visit> {
        let mut undecided = Vec::new();
        let mut failures_in_a_row: usize = 0;
        for visit in visits {
            if self.budget.must_stop() {
                break;
            }
            let Some(state) = wait_until_settled(&visit.state, QUICK_SETTLE_TICKS) else { continue };
            // Many failures probably mean only that the level is large, so the graph's own way to the goal is trusted.
            if undecided.len() >= MANY_SUSPECTS && self.graph_leads_to_goal(graph, &state, hops_to_goal) {
                continue;
            }
            if self.is_in_known_trap(&state) || self.find_escape(&state, QUICK_STALL_LIMIT) {
                continue;
            }
            // One proof decides every cell of a trap, and one longer search decides every cell that leads here, so both
            // can save much work. The more often they have failed, the less often they are tried.
            let should_try_harder = failures_in_a_row < MANY_SUSPECTS || failures_in_a_row.is_power_of_two();
            let suspect = Suspect { visit, state };
            if should_try_harder
                && (self.prove_trap(graph, &suspect, PRECISION_LEVELS[0])
                    || self.find_escape(&suspect.state, STALL_LIMITS[1]))
            {
                failures_in_a_row = 0;
            } else {
                failures_in_a_row += 1;
                undecided.push(visit);
            }
        }
        undecided
    }

    /// Decides whether the player is stuck at `suspect`, a place that the quick tests left undecided. It alternates
    /// ever finer proofs that they can't win with ever longer searches for a win. If all of those fail within the
    /// budget, it records a possible trap.
    fn test_thoroughly(&mut self, graph: &ReachabilityGraph, suspect: &Suspect) {
        if self.is_in_known_trap(&suspect.state) {
            return;
        }
        let level_size = size_in_screens(suspect.state.level());
        for (precision, stall_limit) in PRECISION_LEVELS.into_iter().zip(STALL_LIMITS) {
            // The coarsest proof, whose precision is `None`, belongs to the quick test.
            if precision.is_some() && self.prove_trap(graph, suspect, precision) {
                return;
            }
            if self.find_escape(&suspect.state, stall_limit * level_size) {
                return;
            }
        }
        if !self.budget.must_stop() {
            let cells = self.known_wins.take_cells_of_last_search();
            self.record_trap(graph, suspect, TrapEvidence::SearchFailed, cells, None);
        }
    }

    /// Returns whether the graph has a chain of hops to the goal from where the player stands. That is trusted only if
    /// the player can't have spoilt the chain by moving a crate or changing an entity.
    fn graph_leads_to_goal(
        &self,
        graph: &ReachabilityGraph,
        state: &GameState,
        hops_to_goal: &BTreeMap<LedgeNode, u32>,
    ) -> bool {
        self.progress.crates.is_empty()
            && self.known_wins.consumables.is_empty()
            && nearby_changes_hash(state) == 0
            && graph.node_under_player(state).is_some_and(|node| hops_to_goal.contains_key(&node))
    }

    /// Returns whether a trap that has already been found accounts for `state`.
    fn is_in_known_trap(&self, state: &GameState) -> bool {
        let used_up: Vec<Id> = changed_among(state, &self.known_wins.consumables).map(|entity| entity.id).collect();
        self.traps.covers(player_cell(state), self.progress.world_hash(state), &used_up)
    }

    /// Searches for a run from `state` to a win, or to a place from which one is known, and returns whether it found
    /// one. The places along that run are then known to lead to a win too.
    ///
    /// The search gives up after `stall_limit` turns in a row that bring it no nearer to its target.
    fn find_escape(&mut self, state: &GameState, stall_limit: u32) -> bool {
        if self.known_wins.contains(state) {
            return true;
        }
        self.known_wins.begin_search(state);
        let Some(problem) = self.escape_problem.take() else { return false };
        let (escape, problem) = self.budget.search(problem, state, stall_limit);
        self.escape_problem = Some(problem);
        if let Some(tape) = &escape {
            self.known_wins.add_run(state, tape);
        }
        escape.is_some()
    }

    /// Tries to prove that the player can't win from `suspect`. If that succeeds, it records the trap and returns true.
    /// `precision` is `None` for the quickest proof, and a higher number gives a slower one that rules out more.
    ///
    /// The latest search for a way out must have begun at the suspect. The cells that it really stood in are used to
    /// test the proof, which must not have ruled any of them out.
    fn prove_trap(&mut self, graph: &ReachabilityGraph, suspect: &Suspect, precision: Option<i32>) -> bool {
        let state = &suspect.state;
        let limits = self.budget.remaining();
        let Ok((prover, reachable)) = Prover::tight_proof(state, precision, limits) else { return false };
        let Some(obstacle) = prover.find_obstacle(Target::Win, &reachable, limits) else { return false };
        let searched_cells = self.known_wins.cells_of_last_search();
        let report = match confirm_obstacle(obstacle, &prover, Some(&reachable), &searched_cells, limits) {
            Ok(report) => report,
            Err(contradiction) => {
                self.budget.disable_proofs(contradiction);
                return false;
            }
        };
        let Some(explanation) = report.explanation else { return false };

        // Any other verdict means that the proof rests on a guess about the map.
        let evidence = if report.verdict == Verdict::Unbeatable {
            let after_death = if reachable.may_die { respawn_place(state) } else { AfterDeath::CannotDie };
            TrapEvidence::Proof { explanation, after_death }
        } else {
            TrapEvidence::DoubtfulProof(explanation)
        };
        let all_cells = state.level().terrain().bounds().cells();
        let cells = all_cells.filter(|&cell| reachable.touches(&prover.grid, Area::of_cell(cell))).collect();
        self.record_trap(graph, suspect, evidence, cells, report.cell);
        true
    }

    /// Adds `suspect` to the list of traps, with a run that leads into it. `cells` are those that the player can get to
    /// from there, and `obstacle` is the cell that stops them, if that is known.
    fn record_trap(
        &mut self,
        graph: &ReachabilityGraph,
        suspect: &Suspect,
        evidence: TrapEvidence,
        cells: FxHashSet<IVec2>,
        obstacle: Option<IVec2>,
    ) {
        let Suspect { visit, state } = suspect;
        let mut tape = graph.run_to(visit);
        tape.push(Buttons::NONE, state.tick() - visit.state.tick());
        // A finding is reported only if replaying its run from the start really leads there.
        if state_after(graph.start(), tape.inputs()) != *state {
            return;
        }
        let kind = FindingKind::Trap {
            proved: matches!(evidence, TrapEvidence::Proof { .. }),
            cells: Vec::new(),
            change: self.describe_nearest_change(state),
            evidence: Box::new(evidence),
        };
        // If a win is known from these cells in another state, they are a trap only with this state's keys and crates.
        let depends_on_level_state = self.known_wins.has_win_from_any(&cells);
        self.traps.add(FoundTrap {
            finding: Finding::new(kind, player_cell(state), graph.start().clone(), tape),
            cells,
            world_hash: depends_on_level_state.then(|| self.progress.world_hash(state)),
            obstacle,
            changed_entity: self.nearest_changed_entity(state).copied(),
        });
    }

    /// Returns the entity nearest to the player among those that they have pushed aside or changed permanently. It is
    /// the likeliest cause of a trap.
    fn nearest_changed_entity<'s>(&self, state: &'s GameState) -> Option<&'s Entity> {
        let crates = self.progress.crates.iter().map(|&id| state.entity(id));
        let pushed = crates.filter(|entity| entity.position.x != state.level().part(entity.id).entity.position.x);
        let used_up = changed_among(state, &self.known_wins.consumables);
        let changed = pushed.chain(nearby_permanent_changes(state)).chain(used_up);
        changed.min_by_key(|entity| entity.position.manhattan_distance(state.guy().position))
    }

    /// Says how the nearest entity that the player has changed differs from how it started, if there is one.
    fn describe_nearest_change(&self, state: &GameState) -> Option<EntityChange> {
        let entity = self.nearest_changed_entity(state)?;
        let part = state.level().part(entity.id);
        Some(if entity.mode == Mode::DEAD {
            EntityChange::Gone { kind: part.kind }
        } else if entity.mode != part.entity.mode {
            EntityChange::InMode { kind: part.kind, mode: entity.mode }
        } else {
            EntityChange::Moved { kind: part.kind, cell: entity.body().standing_cell() }
        })
    }

    /// Looks for traps on the ledges that exploration never reached, perhaps because they need an exact jump. The
    /// player is teleported to each. If they seem to be stuck there, this searches for a real run to the ledge, and
    /// adds it to `graph` to be tested.
    fn add_runs_to_missed_ledges(&mut self, graph: &mut ReachabilityGraph) {
        let visited_ledges: FxHashSet<Ledge> =
            graph.visits.iter().filter_map(|visit| graph.ledges.ledge_under_player(&visit.state)).collect();
        for index in 0..graph.ledges.ground.len() {
            let ledge = Ledge::Ground(index as u32);
            if visited_ledges.contains(&ledge) {
                continue;
            }
            if self.budget.must_stop() {
                return;
            }
            let extent = graph.ledges.ground[index];
            let Some(visit_index) = self.nearest_winnable_visit(graph, extent.spot) else { return };
            let from = &graph.visits[visit_index].state;
            if self.ledge_looks_like_new_trap(from, extent.spot)
                && let Some(tape) = self.search_for_run_to_ledge(graph, from, ledge, extent)
                && graph.add_run(visit_index, &tape).is_err()
            {
                self.budget.mark_stage_unfinished();
            }
        }
    }

    /// Returns the index of the visit nearest to `cell` among those from which a win is known.
    fn nearest_winnable_visit(&self, graph: &ReachabilityGraph, cell: IVec2) -> Option<usize> {
        let winnable = graph.visits.iter().enumerate().filter(|(_, visit)| self.known_wins.contains(&visit.state));
        let (index, _) = winnable.min_by_key(|(_, visit)| player_cell(&visit.state).manhattan_distance(cell))?;
        Some(index)
    }

    /// Teleports the player to the cell `cell` in a copy of `state`, and returns whether a short search finds no way
    /// from there to a win. It returns false if the player doesn't fit there, or if the cell is in a known trap.
    fn ledge_looks_like_new_trap(&mut self, state: &GameState, cell: IVec2) -> bool {
        let terrain = state.level().terrain();
        let mut teleported = state.clone();
        teleported.force_guy_to(terrain.lifted_out_of_slopes(Area::of_cell(cell).standing(state.guy().size)));
        terrain.is_free(teleported.guy().body())
            && !self.is_in_known_trap(&teleported)
            && !self.find_escape(&teleported, STALL_LIMITS[0])
    }

    /// Searches for a run without a death from the state `from` to `ledge`, which covers `extent`.
    fn search_for_run_to_ledge(
        &self,
        graph: &ReachabilityGraph,
        from: &GameState,
        ledge: Ledge,
        extent: GroundLedge,
    ) -> Option<Tape<Buttons>> {
        let search_areas = [extent.bounds, from.guy().body().grown(MISSED_LEDGE_DETOUR)];
        let waypoints = graph.waypoints.cropped_around(search_areas.into_iter());
        let mut problem =
            search::problem_toward(&waypoints, None, vec![extent.bounds], Deaths::EndTheRun, self.budget.remaining());
        let is_on_ledge = |state: &GameState| graph.ledges.ledge_under_player(state) == Some(ledge);
        problem.early_outcome = Some(Box::new(move |state| is_on_ledge(state).then_some(true)));
        let (run, _) = self.budget.search(problem, from, MISSED_LEDGE_STALL_LIMIT);
        run
    }
}

/// Says where the player would reappear after dying in `state`: at a checkpoint, or at the level's start.
fn respawn_place(state: &GameState) -> AfterDeath {
    let cell = Area::new(state.respawn(), IVec2::ZERO).standing(state.guy().size).standing_cell();
    // The list of respawn points always ends with the level's start, so a second entry means a checkpoint.
    let has_touched_checkpoint = state.respawns().nth(1).is_some();
    if has_touched_checkpoint { AfterDeath::Checkpoint(cell) } else { AfterDeath::Start(cell) }
}

/// Lets go of all buttons in `state`, and waits until the player and the crates are at rest and temporary changes have
/// ended. Each wait for those changes is cut off at `max_wait_ticks`. Returns `None` if the player dies or wins meanwhile.
fn wait_until_settled(state: &GameState, max_wait_ticks: u32) -> Option<GameState> {
    let nothing_is_moving = |state: &GameState| {
        state.is_guy_at_rest()
            && pushable_solids(state.level()).all(|part| state.entity(part.entity.id).moved == IVec2::ZERO)
    };
    let mut state = idle_until(state.clone(), BRAKING_TICKS, nothing_is_moving)?;
    for _ in 0..MAX_SETTLE_ROUNDS {
        let ticks = ticks_until_settled(&state);
        if ticks == 0 {
            break;
        }
        state = idle_until(state, ticks.min(max_wait_ticks) + 1, |_| false)?;
        // A block may have vanished from under the player.
        state = idle_until(state, BRAKING_TICKS, GameState::is_guy_at_rest)?;
    }
    Some(state)
}

/// Steps `state` with no buttons held until `is_done` accepts it or `max_ticks` have passed. Returns `None` if the player
/// dies or wins first.
fn idle_until(mut state: GameState, max_ticks: u32, is_done: impl Fn(&GameState) -> bool) -> Option<GameState> {
    for _ in 0..max_ticks {
        if state.status() != Status::Playing || is_done(&state) {
            break;
        }
        state = step_with(&state, Buttons::NONE);
    }
    (state.status() == Status::Playing).then_some(state)
}
