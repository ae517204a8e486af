//! Finds the long waits that the easiest route, or a mistake, can force on the player.

use rustc_hash::FxHashSet;

use crate::check::jobs;
use crate::check::obstacle::Landmark;
use crate::check::playtest::analysis::{Analysis, Situation};
use crate::check::playtest::changes::{Resource, player_cell, slowest_recovery};
use crate::check::playtest::findings::{Finding, FindingKind, LONG_WAIT_TICKS, WaitCause};
use crate::check::playtest::graph::{
    Edge, Effort, GOAL, Hop, ReachabilityGraph, Run, Ways, expand, flight_range, idle_until, strong_components,
};
use crate::check::playtest::ledges::{Footing, Safety};
use crate::check::playtest::slack::RouteStep;
use crate::rules::{Buttons, GameState, Horizon, Id, Range, Status, TICKS_PER_SECOND, state_after};
use crate::timeline::Tape;

/// The longest cycle that is watched, in seconds.
const MAX_CYCLE_SECONDS: u32 = 240;
/// How long a walker is watched for, since it declares no cycle.
const WALKER_CYCLE_SECONDS: u32 = 60;
/// The stall limit of a search for a way on that doesn't wait for something to grow back.
const STALL_LIMIT: u32 = 1_500;
/// The most states after a mistake that are tested for each entity that is slow to grow back.
const MAX_REGROWTH_TESTS: usize = 4;

/// A wait, before it is made into a finding.
struct Wait {
    subject: Id,
    ticks: u32,
    cause: WaitCause,
    /// The state in which the wait begins.
    state: GameState,
    /// The run from the level's start to the end of the wait.
    run: Tape<Buttons>,
}

/// Returns a finding for each entity that can keep the player waiting too long.
pub async fn long_waits(graph: &ReachabilityGraph<'_>, ways: &Ways, route: &[RouteStep]) -> Vec<Finding> {
    let mut waits: Vec<Wait> = Vec::new();
    for step in route {
        waits.extend(wait_for_a_cycle(graph, &graph.edges[step.edge]).await);
    }
    waits.extend(long_rides(graph, route));
    waits.extend(waits_for_regrowth(graph, ways).await);

    let start = graph.analysis.start;
    let mut subjects = FxHashSet::default();
    waits.retain(|wait| subjects.insert(wait.subject));
    let to_finding = |wait: Wait| {
        let part = start.level().part(wait.subject);
        let area = part.thing_index.map_or(part.entity.body(), |thing| start.level().spec().things[thing].area);
        let subject = Landmark { kind: part.kind, cell: area.standing_cell() };
        let kind = FindingKind::Wait { seconds: wait.ticks / TICKS_PER_SECOND, subject, cause: wait.cause };
        Finding::new(kind, player_cell(&wait.state), start.clone(), wait.run)
    };
    waits.into_iter().map(to_finding).collect()
}

/// Returns the entity with a slow cycle that the hop of `edge` may have to wait for, and that cycle's length in seconds.
fn slow_entity_near(graph: &ReachabilityGraph, edge: &Edge) -> Option<(Id, u32)> {
    let landed = graph.state_after(edge);
    let level = landed.level();
    if let Footing::Bounce(id) = edge.hop.to.place.footing
        && level.part(id).declared.range == Range::Walks
    {
        return (graph.visits[edge.from].state.entity(id).moved.x != 0).then_some((id, WALKER_CYCLE_SECONDS));
    }
    let nearby = graph.visits[edge.from].state.guy().body().union(landed.guy().body()).grown(flight_range(&landed) / 4);
    let slow = landed.active().iter().filter_map(|entity| {
        let declared = &level.part(entity.id).declared;
        match (declared.range, (declared.mode_horizon)(entity)) {
            (Range::Within(range), Horizon::Repeats(period)) if period > LONG_WAIT_TICKS && range.overlaps(nearby) => {
                Some((entity.id, (period / TICKS_PER_SECOND).min(MAX_CYCLE_SECONDS)))
            }
            _ => None,
        }
    });
    slow.max_by_key(|&(id, _)| edge.hop.to.place.footing == Footing::Solid(id))
}

/// Returns the longest wait before the hop of `edge` can be made, for a player who comes at the worst moment.
async fn wait_for_a_cycle(graph: &ReachabilityGraph<'_>, edge: &Edge) -> Option<Wait> {
    let from = graph.place_at(edge.from);
    let wanted = edge.hop.to.place.footing;
    // A ride is measured by `long_rides`.
    if from.safety != Safety::Safe || from.footing == wanted || matches!(from.footing, Footing::Solid(_)) {
        return None;
    }
    let (subject, cycle_seconds) = slow_entity_near(graph, edge)?;
    // A bounce on an enemy that happens to be passing is a short cut, and nobody waits for it.
    if wanted == Footing::Bounce(subject) && has_way_avoiding(graph, edge, wanted) {
        return None;
    }
    // A platform that waits to be stood on keeps the player waiting only if they come back to the bank once it has left.
    let is_running = |state: &GameState| state.entity(subject).mode != state.level().part(subject).entity.mode;
    let way_back = graph
        .edges
        .iter()
        .find(|other| other.hop.to.place == from && other.hop.changes.entities().any(|id| id == subject));
    let (state, inputs) =
        match way_back.map(|back| (graph.state_after(back), graph.run_to(back.from, &back.hop.inputs))) {
            Some((state, inputs)) if is_running(&state) && wanted == Footing::Solid(subject) => (state, inputs),
            _ => (graph.visits[edge.from].state.clone(), graph.run_to(edge.from, &Tape::default())),
        };

    let mut run = Run { state, inputs, rest_tick: None };
    let mut wait_began: Option<GameState> = None;
    let mut longest: Option<Wait> = None;
    for second in 0..=2 * cycle_seconds {
        let Some(situation) = graph.analysis.situation_of(&run.state).filter(|now| now.place.footing == from.footing)
        else {
            break;
        };
        if !can_get_to(graph.analysis, wanted, &run.state, situation).await {
            wait_began.get_or_insert_with(|| run.state.clone());
        } else {
            if let Some(state) = wait_began.take() {
                let ticks = run.state.tick() - state.tick();
                if longest.as_ref().is_none_or(|longest| ticks > longest.ticks) {
                    longest = Some(Wait { subject, ticks, cause: WaitCause::Cycle, state, run: run.inputs.clone() });
                }
            }
            if second >= cycle_seconds {
                break;
            }
        }
        run = idle_until(run, TICKS_PER_SECOND, |_| false);
        jobs::work(TICKS_PER_SECOND.into()).await;
    }
    // Each try covers only a second, so the wait may be that much shorter at each end.
    longest.filter(|wait| wait.ticks > LONG_WAIT_TICKS + TICKS_PER_SECOND)
}

/// Returns whether hops without a death lead from where `edge` begins to the goal, without ever touching `avoided`.
fn has_way_avoiding(graph: &ReachabilityGraph, edge: &Edge, avoided: Footing) -> bool {
    let usable = graph.edges.iter().filter(|other| other.hop.to.place.footing != avoided && !other.hop.has_death);
    let source = graph.source(edge);
    // With a link back from the goal, the two are in one component exactly if there is a way.
    let links = usable.map(|other| (graph.source(other), other.to)).chain([(GOAL, source)]);
    let component_of = strong_components(graph.nodes.len(), links);
    component_of[source] == component_of[GOAL]
}

/// Returns whether the player can set off from `state` now and get to `wanted`, in one hop or through a danger's way.
async fn can_get_to(analysis: &Analysis<'_>, wanted: Footing, state: &GameState, situation: Situation) -> bool {
    let arrives = |hop: &Hop| hop.to.place.footing == wanted;
    let hops = expand(analysis, state, situation, Effort::WithoutWaiting).await.hops;
    if hops.iter().any(arrives) {
        return true;
    }
    for hop in hops.iter().filter(|hop| hop.to.place.safety == Safety::Passing) {
        let passing = state_after(state, hop.inputs.inputs());
        if expand(analysis, &passing, hop.to, Effort::WithoutWaiting).await.hops.iter().any(arrives) {
            return true;
        }
    }
    false
}

/// Returns the stretches of `route` in which the player only stands on a moving solid for too long.
fn long_rides(graph: &ReachabilityGraph, route: &[RouteStep]) -> Vec<Wait> {
    let ridden = |step: &RouteStep| {
        let edge = &graph.edges[step.edge];
        let Footing::Solid(id) = edge.hop.to.place.footing else { return None };
        let needs_no_jump = step.timing.plan.changes.iter().all(|change| !change.held.has(Buttons::JUMP));
        (graph.place_at(edge.from).footing == Footing::Solid(id) && needs_no_jump).then_some(id)
    };
    let mut rides = Vec::new();
    for stretch in route.chunk_by(|earlier, later| ridden(earlier) == ridden(later)) {
        let ticks: u32 = stretch.iter().map(|step| graph.edges[step.edge].hop.inputs.ticks()).sum();
        if let Some(subject) = ridden(&stretch[0]).filter(|_| ticks > LONG_WAIT_TICKS) {
            let first = graph.edges[stretch[0].edge].from;
            let run = graph.run_to(first, &Tape::from_iter([(Buttons::NONE, ticks)]));
            rides.push(Wait { subject, ticks, cause: WaitCause::Ride, state: graph.visits[first].state.clone(), run });
        }
    }
    rides
}

/// Returns the waits of a player who has used something that is slow to grow back, and then needs it again.
async fn waits_for_regrowth(graph: &ReachabilityGraph<'_>, ways: &Ways) -> Vec<Wait> {
    let mut waits: Vec<Wait> = Vec::new();
    let mut tested: Vec<(Id, Footing)> = Vec::new();
    for edge in &graph.edges {
        let Some((used, ticks)) = edge.hop.recovery.filter(|&(_, ticks)| ticks > LONG_WAIT_TICKS) else { continue };
        let subject = graph.analysis.ledges.row_of(used, graph.analysis.start).0;
        let needs_it = |resources: &[Resource]| resources.contains(&Resource::Entity(subject));
        let test = (subject, edge.hop.to.place.footing);
        if edge.hop.to.place.safety != Safety::Safe
            || !ways.way_from_node(graph, edge.to, &edge.hop.changes).is_some_and(|resources| needs_it(resources))
            || tested.contains(&test)
            || tested.iter().filter(|(id, _)| *id == subject).count() >= MAX_REGROWTH_TESTS
        {
            continue;
        }
        tested.push(test);
        // Give the block time to go, and see whether the player can get on without it or by dying.
        let waiting = idle_until(Run::new(&graph.state_after(edge)), TICKS_PER_SECOND, |_| false);
        let state = &waiting.state;
        let ticks = slowest_recovery(state).map_or(ticks, |(_, ticks)| ticks);
        let outcome = |later: &GameState| {
            if later.deaths() > state.deaths()
                || ways.way_from_state(graph, later).is_some_and(|resources| !needs_it(resources))
            {
                return Some(true);
            }
            (later.tick() > state.tick() + LONG_WAIT_TICKS).then_some(false)
        };
        if state.status() == Status::Playing
            && graph.analysis.search_toward_goal(state, STALL_LIMIT, outcome).await.run.is_err()
        {
            let mut run = graph.run_to(edge.from, &edge.hop.inputs);
            run.push(Buttons::NONE, waiting.inputs.ticks() + ticks);
            waits.push(Wait { subject, ticks, cause: WaitCause::Regrowth, state: state.clone(), run });
        }
    }
    waits
}
