//! Finds the jumps of the easiest route whose landing is off the screen, and where missing it kills.

use crate::check::jobs;
use crate::check::playtest::changes::player_cell;
use crate::check::playtest::findings::{Finding, FindingKind};
use crate::check::playtest::graph::ReachabilityGraph;
use crate::check::playtest::ledges::Footing;
use crate::check::playtest::slack::RouteStep;
use crate::rules::{Area, Buttons, GameState, Scene, Status, area_in_view, states_along};

/// The longest fall that is followed to see whether it kills.
const MAX_FALL_TICKS: usize = 600;

/// Returns a finding for each blind jump along `route`.
pub async fn blind_jumps(graph: &ReachabilityGraph<'_>, route: &[RouteStep]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for step in route {
        let edge = &graph.edges[step.edge];
        let states: Vec<GameState> = states_along(&graph.visits[edge.from].state, edge.hop.inputs.inputs()).collect();
        jobs::work(states.len() as u64).await;
        let Some(last_in_air) = states.iter().rposition(|state| !state.guy().grounded) else { continue };
        let is_thrown = matches!(graph.place_at(edge.from).footing, Footing::Bounce(_));
        let Some(take_off) = states[..last_in_air].iter().rposition(has_foothold).or(is_thrown.then_some(0)) else {
            continue;
        };
        let flight = &states[take_off..];
        let landed = &flight[flight.len() - 1];
        let view = area_in_view(&flight[0]);
        let is_seen = graph.analysis.ledges.bounds_of(edge.hop.to.place.footing, landed).overlaps(view);
        // The player can't be expected to see where a portal leads.
        let is_warped = flight.iter().any(GameState::has_warped);
        if !is_seen && !is_warped && !edge.hop.has_death && can_die_unseen(flight, view) {
            let kind = FindingKind::Blind { landing: player_cell(landed) };
            let run = graph.run_to(edge.from, &edge.hop.inputs);
            findings.push(Finding::new(kind, player_cell(&flight[0]), graph.analysis.start.clone(), run));
        }
    }
    findings
}

/// Returns whether the player is on the ground, or is climbing a wall by jumps, so that the view moves with them.
fn has_foothold(state: &GameState) -> bool {
    let is_at_wall = |side: i32| Scene::new(state, Buttons::NONE).has_wall_within(state.guy().body(), side);
    state.guy().grounded
        || (state.tuning().wall_jump && state.guy().velocity.y < 0 && [-1, 1].into_iter().any(is_at_wall))
}

/// Returns whether the player dies outside `view` if they guess wrong in `flight`: by holding left, right or nothing from
/// soon after the take-off, or from halfway on.
fn can_die_unseen(flight: &[GameState], view: Area) -> bool {
    let dies = |from: &GameState, direction: Buttons| {
        let mut falling = states_along(from, std::iter::repeat_n(direction, MAX_FALL_TICKS));
        let end = falling.find(|state| state.guy().grounded || state.status() != Status::Playing);
        end.is_some_and(|end| end.status() == Status::Dead && !view.contains(end.guy().body()))
    };
    let moments = [flight.len() / 8 + 1, flight.len() / 2];
    moments.into_iter().any(|moment| {
        [Buttons::NONE, Buttons::LEFT, Buttons::RIGHT].into_iter().any(|direction| dies(&flight[moment], direction))
    })
}
