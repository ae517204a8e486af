//! Looks for traps on the ledges that exploring never reached, perhaps because they take an exact jump.

use rustc_hash::FxHashSet;

use crate::check::jobs::{BoxedJob, in_parallel};
use crate::check::playtest::graph::{Effort, ReachabilityGraph, VisitId, Ways, expand};
use crate::check::playtest::ledges::{Footing, Ledge};
use crate::rules::{Area, Buttons, GameState};
use crate::timeline::Tape;

/// The stall limit of a search for a run to such a ledge.
const STALL_LIMIT: u32 = 300;

/// Puts the player on each ledge that `graph` lacks and no proof rules out. If they seem to be stuck there, it searches
/// for a real run to the ledge, and adds that to the graph to be tested.
pub async fn add_runs_to_missed_ledges(graph: &mut ReachabilityGraph<'_>, ways: &Ways) {
    let visited: FxHashSet<Footing> = graph.nodes.iter().map(|node| node.situation.place.footing).collect();
    let mut searches: Vec<BoxedJob<_>> = Vec::new();
    for ledge in &graph.analysis.ledges.ledges {
        if !visited.contains(&Footing::Ledge(ledge.bounds)) && !ledge.is_swept {
            searches.push(Box::pin(run_to_possible_trap(graph, ways, &visited, ledge)));
        }
    }
    let runs = in_parallel(graph.analysis.search_width, searches).await;
    for (visit, run) in runs.into_iter().flatten() {
        graph.add_run(visit, &run).await;
    }
}

/// Returns a run from the nearest visit to `ledge`, unless the player could easily leave it or die there.
async fn run_to_possible_trap(
    graph: &ReachabilityGraph<'_>,
    ways: &Ways,
    visited: &FxHashSet<Footing>,
    ledge: &Ledge,
) -> Option<(VisitId, Tape<Buttons>)> {
    let analysis = graph.analysis;
    let visit = graph.nearest_visit(ledge.spot);
    ways.way_from_visit(visit)?;
    let from = &graph.visits[visit].state;
    let terrain = from.level().terrain();
    let mut placed = from.clone();
    placed.force_guy_to(terrain.lifted_out_of_slopes(Area::of_cell(ledge.spot).standing(from.guy().size)));
    let situation = analysis.situation_of(&placed).filter(|_| terrain.is_free(placed.guy().body()))?;
    let from_ledge = expand(analysis, &placed, situation, Effort::WithoutWaiting).await;
    if from_ledge.death.is_some() || from_ledge.hops.iter().any(|hop| visited.contains(&hop.to.place.footing)) {
        return None;
    }
    let is_on_ledge = |state: &GameState| {
        analysis.ledges.place_of(state).is_some_and(|place| place.footing == Footing::Ledge(ledge.bounds))
    };
    let search =
        analysis.search_nearby(from, ledge.bounds, STALL_LIMIT, |state| is_on_ledge(state).then_some(true)).await;
    Some((visit, search.run.ok()?))
}
