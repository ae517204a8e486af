//! Joins the hops of a route into one run that wins.
//!
//! The hops can't simply be played one after another, because each was found from a state of its own. So the player is
//! brought to where each plan begins, waits if need be, and plays it. Where that fails, the hop is searched for.

use glam::IVec2;

use super::RouteStep;
use super::plan::HORIZONTAL;
use crate::check::jobs;
use crate::check::playtest::changes::Resource;
use crate::check::playtest::graph::{ReachabilityGraph, Run, direction_of, has_stopped, idle_until, stopping_point};
use crate::check::playtest::ledges::Place;
use crate::rules::{Buttons, GameState, PIXEL, Phase, Status};
use crate::timeline::Tape;

/// The longest walk to the start of a plan.
const MAX_APPROACH_TICKS: u32 = 240;
/// A plan may take this much longer than it did when it was measured.
const EXTRA_TICKS: u32 = 40;
/// The longest wait for the right moment, and how often a plan is tried during it.
const MAX_WAIT: u32 = 480;
const WAIT_INTERVAL: u32 = 8;
/// The stall limit of the search for a hop. It doubles with each earlier hop that is searched for along with it.
const STALL_LIMIT: u32 = 200;
/// The stall limit of the search for the rest of a route whose hops can't be joined.
const LAST_STALL_LIMIT: u32 = 2_000;
/// A hop may fail because of how those before it ended. Up to this many are undone and searched for along with it.
const MAX_STEPS_UNDONE: usize = 1;

/// Returns one winning run that takes the `steps` of a route in order, for as long as they can be joined.
pub async fn join_into_run(graph: &ReachabilityGraph<'_>, steps: &[RouteStep]) -> Option<Tape<Buttons>> {
    // The run after each step. A step that was undone or couldn't be made alone has none.
    let mut runs: Vec<Run> = vec![Run::new(graph.analysis.start)];
    let mut failures_in_a_row = 0;
    for step in steps {
        let mut next = follow_plan(graph, runs.last()?, step).await;
        for undone in 0..=MAX_STEPS_UNDONE.min(runs.len() - 1) {
            if next.is_none() {
                let kept = runs.len() - undone;
                next = search_for(graph, &runs[kept - 1], step, STALL_LIMIT << undone).await;
                if next.is_some() {
                    runs.truncate(kept);
                }
            }
        }
        match next {
            Some(run) if run.state.status() == Status::Won => return Some(run.inputs),
            Some(run) => {
                runs.push(run);
                failures_in_a_row = 0;
            }
            None if failures_in_a_row == 1 => break,
            None => failures_in_a_row += 1,
        }
    }
    finish_by_search(graph, &runs).await
}

/// Searches for any way to the goal from the end of the longest of `runs`, or else from a much shorter one.
async fn finish_by_search(graph: &ReachabilityGraph<'_>, runs: &[Run]) -> Option<Tape<Buttons>> {
    let is_lost = |state: &GameState| (state.status() == Status::Dead).then_some(false);
    for so_far in [runs.last()?, &runs[runs.len() / 2]] {
        if let Ok(rest) = graph.analysis.search_toward_goal(&so_far.state, LAST_STALL_LIMIT, is_lost).await.run {
            return Some(so_far.followed_by(&rest).inputs);
        }
    }
    None
}

/// Goes on from `so_far` by the plan of `step`: at once if that works, or else from where the plan begins, after a wait.
async fn follow_plan(graph: &ReachabilityGraph<'_>, so_far: &Run, step: &RouteStep) -> Option<Run> {
    let timing = &step.timing;
    let changes = &timing.plan.changes;
    // Without stopping, run on to where the plan does more than run.
    let first_press = changes.iter().position(|change| change.tick > 0 || change.control != HORIZONTAL);
    let direction = timing.plan.inputs().next().unwrap_or_default() & HORIZONTAL;
    let mut rolling = so_far.clone();
    if let Some(index) = first_press {
        let is_short = |state: &GameState| {
            (timing.positions[index].x - state.guy().position.x) * direction.across() > state.guy().velocity.x.abs() / 2
        };
        rolling = hold_while(rolling, direction, is_short);
    }
    if let Some(run) = play_plan(graph, rolling, step, first_press.map_or(0, |index| changes[index].tick)).await {
        return Some(run);
    }

    let mut waiting = so_far.clone();
    if let Some(start) = timing.positions.first().filter(|_| so_far.state.guy().grounded) {
        let distance = |state: &GameState| start.x + state.guy().size.x / 2 - stopping_point(state);
        let direction = direction_of(distance(&waiting.state), PIXEL);
        waiting =
            hold_while(waiting, direction, |state| distance(state) * direction.across() > state.tuning().run_speed);
        waiting = idle_until(waiting, MAX_APPROACH_TICKS, has_stopped);
    }
    let is_still = |state: &GameState| state.active().iter().all(|entity| entity.moved == IVec2::ZERO);
    for round in 0..MAX_WAIT / WAIT_INTERVAL {
        if waiting.state.status() != Status::Playing || (round > 1 && is_still(&waiting.state)) {
            break;
        }
        if let Some(run) = play_plan(graph, waiting.clone(), step, 0).await {
            return Some(run);
        }
        waiting = idle_until(waiting, WAIT_INTERVAL, |_| false);
    }
    None
}

fn hold_while(mut run: Run, buttons: Buttons, goes_on: impl Fn(&GameState) -> bool) -> Run {
    for _ in 0..MAX_APPROACH_TICKS {
        if run.state.status() != Status::Playing || !goes_on(&run.state) {
            break;
        }
        run.step(buttons);
    }
    run
}

/// Plays the plan of `step` from its tick `first_tick` on, and returns the run if the player lands where they should.
async fn play_plan(graph: &ReachabilityGraph<'_>, mut run: Run, step: &RouteStep, first_tick: u32) -> Option<Run> {
    let tick_before = run.state.tick();
    let ticks = step.timing.ticks.max(graph.edges[step.edge].hop.duration()) + EXTRA_TICKS;
    let mut has_arrived = false;
    let mut inputs = step.timing.plan.inputs().take(ticks as usize).skip(first_tick as usize).peekable();
    // A button that is still down from the last hop must come up before it can be pressed again.
    let still_down = (run.state.buttons() - HORIZONTAL) & inputs.peek().copied().unwrap_or_default();
    if still_down != Buttons::NONE && run.state.guy().grounded {
        run.step(run.state.buttons() - still_down);
    }
    for buttons in inputs {
        run.step(buttons);
        has_arrived = arrives(graph, step, &run.state);
        if has_arrived || run.state.status() != Status::Playing {
            break;
        }
    }
    jobs::work((run.state.tick() - tick_before).into()).await;
    has_arrived.then_some(run)
}

/// Returns whether the player has finished `step` in `state`, with any crate nearby where the route needs it.
fn arrives(graph: &ReachabilityGraph, step: &RouteStep, state: &GameState) -> bool {
    let analysis = graph.analysis;
    let hop = &graph.edges[step.edge].hop;
    analysis.ledges.place_of(state).is_some_and(|place| {
        let has_crate_in_place = || !moves_a_crate(graph, step) || analysis.situation_in(place, state) == hop.to;
        place == Place::GOAL || (step.landing.is_reached(analysis, place, state) && has_crate_in_place())
    })
}

fn moves_a_crate(graph: &ReachabilityGraph, step: &RouteStep) -> bool {
    let edge = &graph.edges[step.edge];
    let is_crate = |id| graph.analysis.start.level().part(id).phase == Phase::Loose;
    let before = &graph.visits[edge.from].changes;
    edge.hop.changes.entities().any(|id| is_crate(id) && !edge.hop.changes.matches(before, Resource::Entity(id)))
}

/// Searches for a way on from `so_far` to the end of `step`.
async fn search_for(graph: &ReachabilityGraph<'_>, so_far: &Run, step: &RouteStep, stall_limit: u32) -> Option<Run> {
    let aim = graph.state_after(&graph.edges[step.edge]).guy().body();
    let outcome = |state: &GameState| arrives(graph, step, state).then_some(true);
    let found = graph.analysis.search_nearby(&so_far.state, aim, stall_limit, outcome).await.run.ok()?;
    Some(so_far.followed_by(&found))
}
