//! A crossing: all the hops of the graph that lead from one footing to the same other one, with how exactly the easiest
//! of them must be timed.

use std::hash::BuildHasher;
use std::sync::Arc;

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::attempt::{Attempt, Judge, Landing};
use super::improve::Improver;
use super::plan::{Adaptation, Plan};
use super::windows::{MAX_WINDOW, Measured, Window, working_shift};
use crate::check::playtest::changes::player_cell;
use crate::check::playtest::findings::TimedAction;
use crate::check::playtest::graph::{EdgeId, ReachabilityGraph, has_stopped};
use crate::check::playtest::ledges::Footing;
use crate::check::playtest::memory::{Memory, fingerprint};
use crate::rules::{Area, GameState, Status, TILE, states_along};

/// The most hops of a crossing that are measured.
const MAX_SEEDS: usize = 4;
/// How far beyond a plan's own path its variations may go.
const VARIATION_DISTANCE: IVec2 = IVec2::new(6 * TILE, 3 * TILE);

/// The change of buttons that has the narrowest window.
#[derive(Clone, Copy)]
pub struct HardestChange {
    /// The length of its window.
    pub ticks: u32,
    /// Where the player is in the middle of that window.
    pub cell: IVec2,
    pub action: TimedAction,
}

/// The easiest known way to make a crossing.
#[derive(Clone)]
pub struct Timing {
    /// It is `None` if every change is easy.
    pub hardest: Option<HardestChange>,
    /// The plan, from its first change on.
    pub plan: Plan,
    /// Where the player is before each change of the plan.
    pub positions: Vec<IVec2>,
    /// How long the plan takes.
    pub ticks: u32,
    /// Whether the search for an easier way has nothing left to try.
    pub is_exhausted: bool,
}

/// The hops between two footings, and the search for the easiest way between them.
pub struct Crossing {
    pub landing: Landing,
    /// The hops to begin that search from, the likeliest first.
    edges: Vec<EdgeId>,
    /// How many hops were found. A crossing that many different tries make is probably easy.
    pub hop_count: usize,
    improver: Improver,
    /// It is `None` until the crossing has been measured.
    pub timing: Option<Arc<Timing>>,
}

/// Groups the edges of `graph` into crossings. Returns them, and the index of each edge's crossing.
pub fn crossings_of(graph: &ReachabilityGraph) -> (Vec<Crossing>, Vec<usize>) {
    let mut index_of = FxHashMap::default();
    let mut crossings: Vec<Crossing> = Vec::new();
    let mut crossing_of_edge = Vec::new();
    for (id, edge) in graph.edges.iter().enumerate() {
        let from = graph.nodes[graph.source(edge)].situation;
        let landing = Landing::new(from.place, edge.hop.to);
        // From anywhere on a ledge the player can walk to the best take-off, but not on a ride or in a danger's way.
        let is_one_ledge =
            matches!(from.place.footing, Footing::Ledge(_)) && from.place.footing != edge.hop.to.place.footing;
        let key =
            (from.place.footing, (!is_one_ledge).then_some(from.place), from.progress, landing, edge.hop.has_death);
        let index = *index_of.entry(key).or_insert_with(|| {
            crossings.push(Crossing {
                landing,
                edges: Vec::new(),
                hop_count: 0,
                improver: Improver::default(),
                timing: None,
            });
            crossings.len() - 1
        });
        crossings[index].edges.push(id);
        crossing_of_edge.push(index);
    }
    for crossing in &mut crossings {
        crossing.hop_count = crossing.edges.len();
        crossing
            .edges
            .sort_by_key(|&edge| (graph.edges[edge].hop.rest_tick.is_none(), graph.edges[edge].hop.complexity()));
        let mut seen = Vec::new();
        // The same hop with a crate elsewhere or an enemy stomped adds nothing.
        crossing.edges.retain(|&edge| {
            let hop = &graph.edges[edge].hop;
            let outline = (graph.place_at(graph.edges[edge].from), hop.complexity(), hop.duration());
            let is_new = seen.len() < MAX_SEEDS && !seen.contains(&outline);
            if is_new {
                seen.push(outline);
            }
            is_new
        });
    }
    (crossings, crossing_of_edge)
}

impl Crossing {
    /// Returns the narrowest window of the easiest known way, or `None` if the crossing hasn't been measured.
    pub fn slack(&self) -> Option<u32> {
        Some(self.timing.as_ref()?.hardest.map_or(MAX_WINDOW, |hardest| hardest.ticks))
    }

    /// Returns the most slack that the crossing may turn out to have.
    pub fn best_possible_slack(&self) -> u32 {
        let is_exhausted = self.timing.as_ref().is_some_and(|timing| timing.is_exhausted);
        self.slack().filter(|_| is_exhausted).unwrap_or(MAX_WINDOW)
    }

    /// Measures the crossing for the first time, or takes one more step toward an easier way.
    pub async fn improve(&mut self, graph: &ReachabilityGraph<'_>, memory: &Memory) {
        let key = self.key(graph);
        if self.timing.is_none() {
            self.timing = memory.timings.recall(key);
            if self.timing.is_some() {
                return;
            }
        }
        let first_edge = &graph.edges[self.edges[0]];
        let judge = Judge { analysis: graph.analysis, landing: self.landing };
        // Dying takes no timing.
        if !first_edge.hop.has_death {
            self.improver.step(judge, graph, &self.edges).await;
        }
        let mut footprint = graph.visits[first_edge.from].state.guy().body();
        let mut timing = match &self.improver.best {
            Some(best) => {
                footprint = footprint.union(best.attempt.extent());
                timing_of(judge, best).await
            }
            None => self.timing_without_a_plan(graph),
        };
        // A result from before an edit stands until the search has caught up with it.
        if let Some(known) = &self.timing
            && self.slack() > Some(timing.hardest.map_or(MAX_WINDOW, |hardest| hardest.ticks))
        {
            timing = Timing::clone(known);
        }
        timing.is_exhausted = self.improver.is_exhausted();
        self.improver.free_states();
        let footprint: Area = footprint.grown(VARIATION_DISTANCE);
        self.timing = Some(memory.timings.remember(key, footprint, timing));
    }

    /// Returns the timing of a crossing for which no plan lands safely. It is known to work on the very ticks on which it
    /// was played, and no more.
    fn timing_without_a_plan(&self, graph: &ReachabilityGraph) -> Timing {
        let edge = &graph.edges[self.edges[0]];
        let start = &graph.visits[edge.from].state;
        let plan = Plan::new(start.buttons(), edge.hop.inputs.inputs(), 0);
        let is_timed = !plan.changes.is_empty() && !edge.hop.has_death;
        let hardest = is_timed.then(|| HardestChange { ticks: 1, cell: player_cell(start), action: plan.action(0) });
        Timing { hardest, plan: Plan::default(), positions: Vec::new(), ticks: 0, is_exhausted: false }
    }

    /// Hashes everything that the search for the easiest way begins from.
    fn key(&self, graph: &ReachabilityGraph) -> u64 {
        let hash_of_edge = |&edge: &EdgeId| {
            let edge = &graph.edges[edge];
            fingerprint(&graph.visits[edge.from].state, Vec::from_iter(edge.hop.inputs.runs()))
        };
        FxBuildHasher.hash_one((self.landing, Vec::from_iter(self.edges.iter().map(hash_of_edge))))
    }
}

/// If `attempt` begins from a standstill, returns where the player is hurt when they set off just after its `window`.
fn cell_of_death_if_late(attempt: &Attempt, window: Window) -> Option<IVec2> {
    let late = attempt.plan.delayed(window.late + 1);
    let ticks = attempt.ticks() + window.late + 1;
    let start = Some(&attempt.start).filter(|start| has_stopped(start))?;
    let dead = states_along(start, late.inputs().take(ticks as usize)).find(|state| state.status() == Status::Dead)?;
    Some(player_cell(&dead)).filter(|cell| cell.y < start.level().terrain().size().y)
}

async fn timing_of(judge: Judge<'_>, measured: &Measured) -> Timing {
    let attempt = &measured.attempt;
    let mut hardest = None;
    if let Some(index) = measured.hardest_change() {
        let window = measured.windows[index];
        let centred = working_shift(judge, attempt, index, window.middle(), &mut Adaptation::ALL.clone()).await;
        let tick = attempt.plan.changes[index].tick.saturating_add_signed(window.middle());
        let inputs = centred.as_ref().unwrap_or(&attempt.plan).inputs().take(tick as usize);
        let states: Vec<GameState> = states_along(&attempt.start, inputs).collect();
        // A jump just after the edge is marked on the ledge, and not over the drop.
        let mut since_ground = states.iter().rev().take_while(|state| state.can_jump());
        let state = since_ground.find(|state| state.guy().grounded).unwrap_or(&states[states.len() - 1]);
        let danger = if index == 0 { cell_of_death_if_late(attempt, window) } else { None };
        let action = if danger.is_some() { TimedAction::SetOff } else { attempt.plan.action(index) };
        hardest = Some(HardestChange { ticks: window.ticks(), cell: danger.unwrap_or(player_cell(state)), action });
    }
    let first_tick = attempt
        .plan
        .changes
        .iter()
        .find(|change| change.is_timed)
        .map_or(attempt.ticks().saturating_sub(1), |change| change.tick);
    let inputs = attempt.plan.inputs().take(attempt.ticks() as usize).skip(first_tick as usize);
    let plan = Plan::new(Default::default(), inputs, 0);
    let positions = plan
        .changes
        .iter()
        .map(|change| attempt.states()[(first_tick + change.tick) as usize].guy().position)
        .collect();
    Timing { hardest, plan, positions, ticks: attempt.ticks() - first_tick, is_exhausted: false }
}
