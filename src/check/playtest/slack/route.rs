//! Joins the hops of a route into one run that wins.
//!
//! The hops can't simply be played one after another, because each was found from a state of its own. So each is searched
//! for again, from the state in which the run so far ends.

use super::RouteStep;
use super::landing::can_stop_safely;
use crate::check::options::Deaths;
use crate::check::playtest::budget::PlaytestBudget;
use crate::check::playtest::graph::ReachabilityGraph;
use crate::check::playtest::ledges::Ledge;
use crate::check::search;
use crate::rules::{Buttons, GameState, Status, state_after};
use crate::timeline::Tape;

/// The stall limit of the first search for each step. It doubles with each leg that is undone.
const FIRST_STALL_LIMIT: u32 = 1_500;
/// A step may fail because of how the legs before it ended. Up to this many are undone and searched for along with it.
const MAX_LEGS_UNDONE: usize = 3;
/// A step that still fails is searched for along with the next one. This may happen so many times in a row.
const MAX_STEPS_DEFERRED: usize = 2;

/// A piece of the run that one search has found.
struct RouteLeg {
    tape: Tape<Buttons>,
    end_state: GameState,
    /// How many of the route's steps are done at the end of this leg.
    steps_done: usize,
}

/// Returns one winning run that takes the `steps` of a route in order, or `None` if the searches for it fail.
///
/// Each step goes from one ledge to the next, and was found from a state of its own, so their inputs can't simply be
/// joined. Each is searched for again from where the run so far ends. The result of one search is a leg.
pub fn join_into_run(graph: &ReachabilityGraph, steps: &[RouteStep], budget: &PlaytestBudget) -> Option<Tape<Buttons>> {
    let mut legs = vec![RouteLeg { tape: Tape::default(), end_state: graph.start().clone(), steps_done: 0 }];
    for step_index in 0..steps.len() {
        // A step that failed is searched for along with the next one, but only a few times in a row.
        if step_index > legs.last()?.steps_done + MAX_STEPS_DEFERRED {
            return None;
        }
        // A step may fail because of how the legs before it ended, so ever more of those are searched for again with
        // it.
        for legs_undone in 0..=MAX_LEGS_UNDONE {
            // The first leg is empty and holds the start, so it is never undone.
            let legs_kept = legs.len().saturating_sub(legs_undone).max(1);
            let previous = &legs[legs_kept - 1];
            let steps_to_make = &steps[previous.steps_done..=step_index];
            let stall_limit = FIRST_STALL_LIMIT << legs_undone;
            if let Some(tape) = search_for_steps(graph, steps_to_make, &previous.end_state, stall_limit, budget) {
                let end_state = state_after(&previous.end_state, tape.inputs());
                legs.truncate(legs_kept);
                legs.push(RouteLeg { tape, end_state, steps_done: step_index + 1 });
                break;
            }
        }
        if legs.last()?.end_state.status() == Status::Won {
            return Some(legs.iter().flat_map(|leg| leg.tape.runs()).collect());
        }
    }
    None
}

/// Searches for a run from `start` to the ledge on which the last of `steps` ends. The run may stand only on the ledges
/// that those steps use, so that it can't take a harder short cut.
fn search_for_steps(
    graph: &ReachabilityGraph,
    steps: &[RouteStep],
    start: &GameState,
    stall_limit: u32,
    budget: &PlaytestBudget,
) -> Option<Tape<Buttons>> {
    let target_ledge = steps.last()?.edge.to.ledge;
    let known_states: Vec<GameState> = steps.iter().flat_map(|step| graph.replay_hop(step.hop).states).collect();
    let known_end = known_states.last()?;
    let target_node = graph.node_under_player(known_end);
    let states_on_route = || known_states.iter().chain([start]);
    let allowed_ledges: Vec<Ledge> =
        states_on_route().filter_map(|state| graph.ledges.ledge_under_player(state)).collect();

    // `Some(true)` ends the search with success, `Some(false)` abandons this branch, and `None` carries on.
    let outcome = |state: &GameState| {
        if state.status() == Status::Won {
            return Some(true);
        }
        let ledge = graph.ledges.ledge_under_player(state)?;
        if ledge == target_ledge && graph.node_under_player(state) == target_node {
            return can_stop_safely(state).then_some(true);
        }
        // A toehold, a scrap of ground too small to be a ledge, is always allowed.
        let is_allowed = matches!(ledge, Ledge::Toehold(_)) || allowed_ledges.contains(&ledge);
        if is_allowed { None } else { Some(false) }
    };
    let waypoints = graph.waypoints.cropped_around(states_on_route().map(|state| state.guy().body()));
    let aim = vec![known_end.guy().body()];
    let mut problem = search::problem_toward(&waypoints, None, aim, Deaths::EndTheRun, budget.remaining());
    problem.early_outcome = Some(Box::new(outcome));
    let (run, _) = budget.search(problem, start, stall_limit);
    run
}
