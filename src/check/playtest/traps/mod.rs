//! Finds traps, or soft locks: states in which the player is alive but can no longer win, even by dying.
//!
//! # How it works
//!
//! 1. [`Ways`] says from which states the graph leads to the goal. Those need no search.
//! 2. The rest are *suspects*. Only those at the end of the line are tested, since what leads to a trap is the same
//!    mistake, and what leads to a way out has a way out.
//! 3. `verdict` searches from each for an *escape*: a run to a state that leads to the goal. Ever longer searches
//!    alternate with ever finer proofs that there is none.
//! 4. Escapes are added to the graph, which may clear other suspects, and the steps are repeated.
//!
//! Each suspect first gets a quick test. Those that it leaves undecided are tested thoroughly, one at a time, at the end.

mod missed_ledges;
mod suspects;
mod trap_list;
mod verdict;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::changes::{Resource, lasting_changes, player_cell};
use super::findings::{EntityChange, Finding, FindingKind, TrapEntry, TrapEvidence};
use super::graph::{ReachabilityGraph, VisitId, Ways};
use super::progress::Progress;
use super::report::Stage;
use crate::check::declared::is_warp;
use crate::check::jobs::{self, BoxedJob, in_parallel};
use crate::check::obstacle::Landmark;
use crate::rules::{Buttons, Entity, GameState, Mode, state_after, states_along};
use crate::timeline::Tape;
pub use missed_ledges::add_runs_to_missed_ledges;
use suspects::SuspectList;
use trap_list::{FoundTrap, TrapList};
pub use verdict::after_respawning;
use verdict::{Depth, Outcome, Stuck, test_suspect};

/// The most suspects that are tested before their results are used.
const MAX_SUSPECTS_PER_ROUND: usize = 64;

/// The search for traps in one graph. It is called again whenever the graph has grown.
#[derive(Default)]
pub struct TrapFinder {
    suspects: SuspectList,
    traps: TrapList,
    /// The visits from which the player is stuck.
    stuck: FxHashSet<VisitId>,
    /// The visits of which a quick test has shown nothing.
    undecided: VecDeque<VisitId>,
}

impl TrapFinder {
    /// Tests every suspect in the part of `graph` that has been explored, and publishes the traps in `progress`. Returns
    /// the ways to the goal that the graph then has.
    pub async fn test_suspects(&mut self, graph: &mut ReachabilityGraph<'_>, progress: &Progress) -> Ways {
        loop {
            let ways = Ways::new(graph);
            jobs::work(graph.edges.len() as u64 / 2).await;
            let mut suspects = self.suspects.next_suspects(graph, &ways, &self.blocking(), MAX_SUSPECTS_PER_ROUND);
            if suspects.is_empty() {
                // Thorough tests are slow, so they wait for the whole graph, and each may spare the next.
                self.undecided.retain(|&visit| ways.way_from_visit(visit).is_none());
                self.stuck.extend(self.undecided.iter().filter(|&&visit| self.traps.covers(graph, visit)));
                self.undecided.retain(|visit| !self.stuck.contains(visit));
                let Some(visit) = self.undecided.pop_front_if(|_| graph.is_fully_explored()) else { return ways };
                let outcome = test_suspect(graph, &ways, visit, Depth::Thorough).await;
                self.record(graph, &ways, visit, outcome, progress).await;
                continue;
            }
            // A state within a known trap needs no test of its own.
            self.stuck.extend(suspects.extract_if(.., |&mut visit| self.traps.covers(graph, visit)));

            let quick_test =
                |&visit: &VisitId| -> BoxedJob<Outcome> { Box::pin(test_suspect(graph, &ways, visit, Depth::Quick)) };
            let outcomes = in_parallel(graph.analysis.search_width, suspects.iter().map(quick_test).collect()).await;
            for (visit, outcome) in suspects.into_iter().zip(outcomes) {
                self.record(graph, &ways, visit, outcome, progress).await;
            }
        }
    }

    /// Returns the visits that are stuck or may be. What leads only to one of them needs no test of its own.
    fn blocking(&self) -> FxHashSet<VisitId> {
        self.stuck.iter().chain(&self.undecided).copied().collect()
    }

    /// Takes in the `outcome` of a test of `visit`.
    async fn record(
        &mut self,
        graph: &mut ReachabilityGraph<'_>,
        ways: &Ways,
        visit: VisitId,
        outcome: Outcome,
        progress: &Progress,
    ) {
        match outcome {
            Outcome::Escapes(run) => graph.add_run(visit, &run).await,
            Outcome::Stuck(stuck) => {
                self.stuck.insert(visit);
                if let Some(contradiction) = &stuck.contradiction {
                    progress.disable_proofs(contradiction.clone());
                }
                self.traps.extend(found_trap(graph, ways, visit, *stuck));
                progress.set_findings(Stage::FindingTraps, self.traps.findings());
            }
            Outcome::Undecided => self.undecided.push_back(visit),
            Outcome::OutOfMemory => progress.cut_short(Stage::FindingTraps),
        }
    }
}

/// Describes the trap that the player is in at `visit`. Returns `None` if replaying the run to it doesn't lead there.
fn found_trap(graph: &ReachabilityGraph, ways: &Ways, visit: VisitId, stuck: Stuck) -> Option<FoundTrap> {
    let start = graph.analysis.start;
    let state = &stuck.run.state;
    let tape = graph.run_to(visit, &stuck.run.inputs);
    if state_after(start, tape.inputs()) != *state {
        return None;
    }
    let cells: FxHashSet<_> = stuck.cells.into_iter().collect();
    // If the player can win from these cells in another state, the trap lies in what they have done, and not in the place.
    let has_way_from_cells = |other: VisitId| {
        ways.way_from_visit(other).is_some() && cells.contains(&player_cell(&graph.visits[other].state))
    };
    let depends_on_changes = (0..graph.visits.len()).any(has_way_from_cells);

    let changed = nearest_changed_entity(graph, ways, visit, state);
    let kind = FindingKind::Trap {
        proved: matches!(stuck.evidence, TrapEvidence::Proof { .. }),
        cells: Vec::new(),
        change: changed.map(|entity| describe_change(entity, state)),
        entry: entry_to_trap(graph, ways, visit, &tape),
        evidence: Box::new(stuck.evidence),
    };
    Some(FoundTrap {
        finding: Finding::new(kind, player_cell(state), start.clone(), tape),
        cells,
        circumstances: depends_on_changes.then(|| trap_list::circumstances(graph, visit)),
        obstacle: stuck.obstacle,
        changed_entity: changed.copied(),
    })
}

/// Returns the likeliest cause of a trap among the entities that the player has moved or used up. That is one which the
/// last way to the goal depended on, or else one nearby.
fn nearest_changed_entity<'s>(
    graph: &ReachabilityGraph,
    ways: &Ways,
    visit: VisitId,
    state: &'s GameState,
) -> Option<&'s Entity> {
    let last_way = graph.edges_back_from(visit).find_map(|edge| ways.way_from_visit(edge.from));
    let is_needed =
        |entity: &Entity| last_way.is_some_and(|resources| resources.contains(&Resource::Entity(entity.id)));
    let nearby = graph.analysis.surroundings(graph.place_at(visit), state);
    let changed = lasting_changes(state)
        .map(|(entity, _)| entity)
        .filter(|entity| is_needed(entity) || entity.body().overlaps(nearby));
    changed.min_by_key(|entity| (!is_needed(entity), entity.position.manhattan_distance(state.guy().position)))
}

/// Says how `entity` differs from how it started.
fn describe_change(entity: &Entity, state: &GameState) -> EntityChange {
    let part = state.level().part(entity.id);
    if entity.mode == Mode::DEAD {
        EntityChange::Gone { kind: part.kind }
    } else if entity.mode != part.entity.mode {
        EntityChange::InMode { kind: part.kind, mode: entity.mode }
    } else {
        EntityChange::Moved { kind: part.kind, cell: entity.body().standing_cell() }
    }
}

/// Says how the run `tape`, which leads to `visit`, leaves the last state from which the goal can be reached. Returns
/// `None` if it only walks on from there.
fn entry_to_trap(graph: &ReachabilityGraph, ways: &Ways, visit: VisitId, tape: &Tape<Buttons>) -> Option<TrapEntry> {
    let last_safe = graph.edges_back_from(visit).find(|edge| ways.way_from_visit(edge.from).is_some())?;
    let first_state = &graph.visits[last_safe.from].state;
    let inputs = tape.inputs().skip((first_state.tick() - graph.analysis.start.tick()) as usize);
    let states: Vec<GameState> = states_along(first_state, inputs).collect();
    if let Some([before, _]) = states.array_windows().find(|[_, after]| after.has_warped()) {
        let portals = before.level().parts().iter().filter(|part| is_warp(part));
        let portal = portals.min_by_key(|part| part.entity.position.manhattan_distance(before.guy().position))?;
        return Some(TrapEntry::Warp(Landmark { kind: portal.kind, cell: portal.entity.body().standing_cell() }));
    }
    let hop = &states[..=last_safe.hop.inputs.ticks() as usize];
    let last_in_air = hop.iter().rposition(|state| !state.guy().grounded)?;
    let take_off = hop[..last_in_air].iter().rfind(|state| state.guy().grounded)?;
    let has_dropped = player_cell(&states[states.len() - 1]).y > player_cell(take_off).y + 1;
    has_dropped.then(|| TrapEntry::Drop(player_cell(take_off)))
}
