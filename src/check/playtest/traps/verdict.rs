//! Decides whether the player is stuck in one state, by searching for an escape and by trying to prove that there is none.

use glam::IVec2;

use crate::check::audit::confirm_obstacle;
use crate::check::contradiction::Contradiction;
use crate::check::jobs;
use crate::check::options::Limit;
use crate::check::playtest::analysis::{Analysis, halt_if_stopped};
use crate::check::playtest::changes::{crates_in, slowest_recovery};
use crate::check::playtest::findings::{AfterDeath, TrapEvidence};
use crate::check::playtest::graph::{ReachabilityGraph, Run, VisitId, Ways, gap_between, idle_until};
use crate::check::proof::{PRECISION_LEVELS, Prover};
use crate::check::report::Verdict;
use crate::check::target::Target;
use crate::rules::{Area, Buttons, GameState, RESPAWN_TICKS, Status, TILE};
use crate::timeline::Tape;

/// The stall limit of the search for an escape that comes before each proof, from the coarsest proof on.
const STALL_LIMITS: [u32; 4] = [120, 600, 1_200, 2_400];
/// The stall limit of the last search, after which the state is reported as a possible trap.
const LAST_STALL_LIMIT: u32 = 10_000;
/// A search for a death aims for this many dangers in turn, which are at least this far apart.
const DANGERS_TO_TRY: usize = 3;
const DISTANCE_BETWEEN_DANGERS: i32 = 4 * TILE;
/// The longest wait for the player and the crates to come to rest.
const MAX_BRAKING_TICKS: u32 = 240;
/// The end of one temporary change can start another, so the wait for them is repeated up to this many times.
const MAX_SETTLING_ROUNDS: usize = 3;

/// A quick test ends after this many searches and proofs.
const QUICK_ROUNDS: usize = 1;

/// How long a test goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Quick,
    /// It makes the longer searches and the finer proofs that a quick test leaves out, and is never undecided.
    Thorough,
}

/// What came of testing a state.
pub enum Outcome {
    /// This run leads from it to a win, or to a state from which one is known.
    Escapes(Tape<Buttons>),
    Stuck(Box<Stuck>),
    /// A quick test has shown nothing.
    Undecided,
    /// A search filled its share of the memory, so nothing is known.
    OutOfMemory,
}

/// The evidence that the player is stuck.
pub struct Stuck {
    /// The run from the tested state to the one in which everything has come to rest.
    pub run: Run,
    pub evidence: TrapEvidence,
    /// The cells that the player can get to from there.
    pub cells: Vec<IVec2>,
    /// The cell that stops them, if there is a proof.
    pub obstacle: Option<IVec2>,
    /// Real play that contradicted a proof, which was then dropped.
    pub contradiction: Option<Contradiction>,
}

/// Tests whether the player can still win from `visit`, once they have stopped there and everything has settled.
pub async fn test_suspect(graph: &ReachabilityGraph<'_>, ways: &Ways, visit: VisitId, depth: Depth) -> Outcome {
    let analysis = graph.analysis;
    let state = &graph.visits[visit].state;
    let is_safe = |state: &GameState| state.status() == Status::Won || ways.way_from_state(graph, state).is_some();
    // If the player can die, they are stuck only if they are stuck after respawning too. So where that is somewhere new,
    // it is enough to add it to the graph.
    let is_way_out = |run: &Run| {
        let node = analysis.situation_of(&run.state).map(|situation| graph.node_of(situation));
        let is_unexplored = node.is_some_and(|node| node.is_none_or(|node| !graph.nodes[node].is_expanded));
        is_safe(&run.state) || (run.state.deaths() > state.deaths() && is_unexplored)
    };
    if let Some(run) = known_death(graph, visit).await.filter(is_way_out) {
        return Outcome::Escapes(run.inputs);
    }
    let run = wait_until_settled(Run::new(state));
    jobs::work(run.inputs.ticks().into()).await;
    if is_way_out(&run) {
        return Outcome::Escapes(run.inputs);
    }

    let mut cells = Vec::new();
    let mut contradiction = None;
    for (round, stall_limit) in STALL_LIMITS.into_iter().chain([LAST_STALL_LIMIT]).enumerate() {
        match (depth, round < QUICK_ROUNDS) {
            (Depth::Quick, false) => return Outcome::Undecided,
            (Depth::Thorough, true) => continue,
            _ => {}
        }
        let search = analysis.search_toward_goal(&run.state, stall_limit, |state| is_safe(state).then_some(true)).await;
        match search.run {
            Ok(escape) => return Outcome::Escapes(run.inputs.runs().chain(escape.runs()).collect()),
            Err(Limit::Memory) => return Outcome::OutOfMemory,
            Err(_) => cells = search.cells,
        }
        if round == 0
            && let Some(death) = search_for_death(graph, &run).await.filter(is_way_out)
        {
            return Outcome::Escapes(death.inputs);
        }
        if let Some(&precision) = PRECISION_LEVELS[..STALL_LIMITS.len()].get(round).filter(|_| contradiction.is_none())
        {
            match prove_stuck(analysis, &run, precision, &cells).await {
                Ok(Some(stuck)) => return Outcome::Stuck(Box::new(stuck)),
                Ok(None) => halt_if_stopped(analysis.budget).await,
                Err(found) => contradiction = Some(found),
            }
        }
    }
    Outcome::Stuck(Box::new(Stuck { run, evidence: TrapEvidence::SearchFailed, cells, obstacle: None, contradiction }))
}

/// Plays the run to a death that exploring found from `visit`, if it found one, and goes on until the player respawns.
async fn known_death(graph: &ReachabilityGraph<'_>, visit: VisitId) -> Option<Run> {
    let death = graph.nodes[graph.visits[visit].node].death.as_ref()?;
    let run = back_on_the_ground(Run::new(&graph.visits[visit].state).followed_by(&death.inputs));
    jobs::work(run.inputs.ticks().into()).await;
    Some(run)
}

/// Searches on from `run` for a death, toward the nearest places where exploring has seen one, and goes on until the player
/// respawns. Dying puts crates and enemies back, but a search toward the goal is slow to try it.
async fn search_for_death(graph: &ReachabilityGraph<'_>, run: &Run) -> Option<Run> {
    let here = run.state.guy().body();
    let mut dangers: Vec<Area> = graph.nodes.iter().filter_map(|node| Some(node.death.as_ref()?.body)).collect();
    dangers.sort_by_key(|&danger| gap_between(here, danger).element_sum());
    for _ in 0..DANGERS_TO_TRY {
        let aim = *dangers.first()?;
        dangers.retain(|&danger| gap_between(aim, danger).element_sum() > DISTANCE_BETWEEN_DANGERS);
        let is_dead = |state: &GameState| (state.status() == Status::Dead).then_some(true);
        if let Ok(found) = graph.analysis.search_nearby(&run.state, aim, STALL_LIMITS[0], is_dead).await.run {
            return Some(back_on_the_ground(run.followed_by(&found)));
        }
    }
    None
}

/// Goes on with `run` until the player is back in play, if they are dead.
pub fn after_respawning(mut run: Run) -> Run {
    for _ in 0..=RESPAWN_TICKS {
        if run.state.status() == Status::Dead {
            run.step(Buttons::NONE);
        }
    }
    run
}

/// Goes on with `run` until the player has respawned and landed, if they are dead.
fn back_on_the_ground(run: Run) -> Run {
    if run.state.status() != Status::Dead {
        return run;
    }
    idle_until(after_respawning(run), MAX_BRAKING_TICKS, |state| state.guy().grounded)
}

/// Lets go of all buttons, and waits until the player and the crates are at rest and temporary changes have ended. If
/// that kills the player, it waits for them to respawn.
fn wait_until_settled(mut run: Run) -> Run {
    let is_at_rest = |state: &GameState| {
        let everywhere = state.level().terrain().bounds();
        state.is_guy_at_rest() && crates_in(everywhere, state).all(|entity| entity.moved == IVec2::ZERO)
    };
    run = idle_until(run, MAX_BRAKING_TICKS, is_at_rest);
    for _ in 0..MAX_SETTLING_ROUNDS {
        let Some((_, ticks)) = slowest_recovery(&run.state) else { break };
        run = idle_until(run, ticks + 1, |_| false);
        // A block may have vanished from under the player.
        run = idle_until(run, MAX_BRAKING_TICKS, is_at_rest);
    }
    back_on_the_ground(run)
}

/// Tries to prove that the player can't win from the end of `run`. The proof is tested against a little real play, and
/// against `searched_cells`, in which a search from there has stood. It fails if they contradict it.
async fn prove_stuck(
    analysis: &Analysis<'_>,
    run: &Run,
    precision: Option<i32>,
    searched_cells: &[IVec2],
) -> Result<Option<Stuck>, Contradiction> {
    let state = &run.state;
    let budget = analysis.budget;
    let Ok((prover, reachable)) = Prover::tight_proof(state, precision, budget).await else { return Ok(None) };
    let Some(obstacle) = prover.find_obstacle(Target::Win, &reachable, budget) else { return Ok(None) };
    let report = confirm_obstacle(obstacle, &prover, Some(&reachable), searched_cells, budget).await?;
    halt_if_stopped(budget).await;
    let Some(explanation) = report.explanation else { return Ok(None) };

    // Any other verdict means that the proof rests on a guess about the map.
    let evidence = if report.verdict == Verdict::Unbeatable {
        let after_death = if reachable.may_die { respawn_place(state) } else { AfterDeath::CannotDie };
        TrapEvidence::Proof { explanation, after_death }
    } else {
        TrapEvidence::DoubtfulProof(explanation)
    };
    let all_cells = state.level().terrain().bounds().cells();
    let cells = all_cells.filter(|&cell| reachable.touches(&prover.grid, Area::of_cell(cell))).collect();
    Ok(Some(Stuck { run: run.clone(), evidence, cells, obstacle: report.cell, contradiction: None }))
}

/// Says where the player would reappear after dying in `state`: at a checkpoint, or at the level's start.
fn respawn_place(state: &GameState) -> AfterDeath {
    let cell = Area::new(state.respawn(), IVec2::ZERO).standing(state.guy().size).standing_cell();
    // The list of respawn points always ends with the level's start, so a second entry means a checkpoint.
    let has_touched_checkpoint = state.respawns().nth(1).is_some();
    if has_touched_checkpoint { AfterDeath::Checkpoint(cell) } else { AfterDeath::Start(cell) }
}
