//! Tests proofs against real play: briefly before any proof is reported, and at length when a test asks.

use glam::IVec2;

use super::budget::Budget;
use super::contradiction::Contradiction;
use super::doubts;
use super::explorer::Explorer;
use super::jobs::{self, run_to_end};
use super::obstacle::Obstacle;
use super::options::{Deaths, Options};
use super::proof::{Claim, ClaimChecker, FalseClaim, PRECISION_LEVELS, Prover, ReachableSet};
use super::report::Report;
use super::target::Target;
use crate::rules::{Area, Buttons, GameState, Status, step_with};
use crate::timeline::Tape;

/// The limit of states under which [`audit`] makes its proofs. It bounds the work of the more precise ones.
const AUDIT_STATES: u64 = 100_000;
/// The most ticks of random play in the brief test that a proof gets before it is reported.
const BRIEF_AUDIT_TICKS: u64 = 8_000;
/// The most entity updates in the brief test, so that it takes no longer in a crowded level.
const BRIEF_AUDIT_UPDATES: u64 = 160_000;
/// The brief test ends after this many ticks that discover nothing new, which soon happens in a small pit.
const MAX_TICKS_WITHOUT_DISCOVERY: u64 = 1_500;

/// What [`audit`] did, when it found no contradiction.
#[derive(Debug)]
#[non_exhaustive]
pub struct Audit {
    /// Whether the proofs ruled out any cell. If they didn't, the audit has tested little.
    pub is_bounded: bool,
    /// A varied sample of the states that the player reached alive. The playtester proves traps from states like these,
    /// so it is worth auditing some of them too.
    pub states: Vec<GameState>,
}

/// Tests the proofs that [`check`](super::check()) would make from `start`. It plays at random for `ticks`, and checks
/// every [`Claim`] of those proofs at each tick. The `seed` decides the play, and which of the slower proofs is made.
///
/// ```
/// let start = boxhop::start("@..e..#..G\n##########")?;
/// assert!(boxhop::check::audit(&start, 5_000, 1)?.is_bounded);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn audit(start: &GameState, ticks: u64, seed: u64) -> Result<Audit, Contradiction> {
    let options = Options::states(AUDIT_STATES);
    let budget = Budget::new(&options);
    let mut proofs: Vec<(Prover, ReachableSet)> = Vec::new();
    if let Ok(prover) = Prover::new(start, budget)
        && let Ok(reachable) = run_to_end(prover.reachable_set(Deaths::Respawn, budget))
    {
        proofs.push((prover, reachable));
    }
    // Each level of precision takes longer than the last, so half as many seeds choose it.
    let precision = PRECISION_LEVELS[(seed.trailing_ones() as usize).min(PRECISION_LEVELS.len() - 1)];
    if let Ok(proof) = run_to_end(Prover::tight_proof(start, precision, budget)) {
        proofs.push(proof);
    }
    let is_walled_off = |prover: Prover| matches!(prover.find_enclosing_wall(Target::Win, budget), Ok(Some(_)));
    let is_unbeatable = proofs.iter().any(|(prover, reachable)| prover.rules_out(Target::Win, reachable))
        || Prover::new(start, budget).is_ok_and(is_walled_off);
    let ruled_out = is_unbeatable.then_some(Target::Win);

    let mut checkers: Vec<ClaimChecker> =
        proofs.iter().filter_map(|(prover, reachable)| ClaimChecker::new(prover, reachable)).collect();
    let mut explorer = Explorer::new(start, None, seed);
    while explorer.ticks_played() < ticks && start.status() == Status::Playing {
        play_and_check(&mut explorer, &mut checkers, ruled_out)?;
    }
    let is_bounded =
        proofs.iter().any(|(prover, reachable)| (0..prover.grid.len()).any(|spot| !reachable.contains(spot)));
    Ok(Audit { is_bounded, states: explorer.into_states() })
}

/// Tests a proof briefly against real play and, if it holds, reports that `obstacle` keeps the player from the target.
/// It fails if the play does something that the proof ruled out.
///
/// `reachable` is everywhere that the proof lets the player get to, or `None` if walls alone make the proof.
/// `visited_cells` holds cells that a search from the same start has stood in.
pub(super) async fn confirm_obstacle(
    obstacle: Obstacle,
    prover: &Prover<'_>,
    reachable: Option<&ReachableSet>,
    visited_cells: &[IVec2],
    budget: Budget<'_>,
) -> Result<Report, Contradiction> {
    if budget.audits_proofs {
        let mut checker = reachable.and_then(|reachable| ClaimChecker::new(prover, reachable));
        let ruled_out = Some(budget.options.target);
        audit_briefly(prover.start, checker.as_mut_slice(), ruled_out, Some(obstacle.cell), visited_cells, budget)
            .await?;
    }
    Ok(match reachable {
        Some(reachable) => doubts::unbeatable_unless_in_doubt(obstacle, prover, reachable),
        None => Report::unbeatable(obstacle),
    })
}

/// Tests proofs against real play, and fails if the play does something that one of them rules out. Each of `checkers`
/// holds the claims of one proof.
///
/// It checks the `visited_cells` that a search has been in, and then plays a little at random. The play heads for the
/// cell `focus`, where the proof says that the player is stopped. `ruled_out` is a target that was proved out of reach,
/// so reaching it fails too.
pub(super) async fn audit_briefly(
    start: &GameState,
    checkers: &mut [ClaimChecker<'_>],
    ruled_out: Option<Target>,
    focus: Option<IVec2>,
    visited_cells: &[IVec2],
    budget: Budget<'_>,
) -> Result<(), Contradiction> {
    for checker in checkers.iter_mut() {
        let false_claims = visited_cells.iter().filter_map(|&cell| checker.check_cell(cell).err());
        // Taking the least cell gives the same answer whatever the order of `visited_cells`.
        if let Some(FalseClaim { claim, cell }) = false_claims.min_by_key(|false_claim| false_claim.cell.to_array()) {
            return Err(Contradiction { claim, cell, inputs: None });
        }
    }
    let ticks = BRIEF_AUDIT_TICKS.min(BRIEF_AUDIT_UPDATES / start.active().len() as u64);
    let mut explorer = Explorer::new(start, focus.map(|cell| Area::of_cell(cell).centre()), 0);
    while start.status() == Status::Playing
        && explorer.ticks_played() < ticks
        && explorer.ticks_since_discovery() < MAX_TICKS_WITHOUT_DISCOVERY
        && budget.for_proof().poll().is_ok()
    {
        let ticks_before = explorer.ticks_played();
        play_and_check(&mut explorer, checkers, ruled_out)?;
        jobs::work(explorer.ticks_played() - ticks_before).await;
    }
    Ok(())
}

/// Plays `run` from the prover's start, and checks at each tick what the proof of the `reachable` set claims.
pub(super) fn audit_run(prover: &Prover, reachable: &ReachableSet, run: &Tape<Buttons>) -> Result<(), Contradiction> {
    let Some(mut checker) = ClaimChecker::new(prover, reachable) else { return Ok(()) };
    let mut state = prover.start.clone();
    for buttons in run.inputs() {
        let next = step_with(&state, buttons);
        if let Err(FalseClaim { claim, cell }) = checker.check_tick(&state, &next) {
            let mut inputs = run.clone();
            inputs.truncate(next.tick() - prover.start.tick());
            return Err(Contradiction { claim, cell, inputs: Some(inputs) });
        }
        state = next;
    }
    Ok(())
}

/// Has `explorer` play one random stretch. It fails if a tick breaks a claim in `checkers` or reaches `ruled_out`.
fn play_and_check(
    explorer: &mut Explorer,
    checkers: &mut [ClaimChecker],
    ruled_out: Option<Target>,
) -> Result<(), Contradiction> {
    let check_tick = |before: &GameState, after: &GameState| -> Result<(), FalseClaim> {
        for checker in checkers.iter_mut() {
            checker.check_tick(before, after)?;
        }
        if ruled_out.is_some_and(|target| target.is_reached(after)) {
            return Err(FalseClaim { claim: Claim::Target, cell: after.guy().body().standing_cell() });
        }
        Ok(())
    };
    match explorer.play(check_tick) {
        Ok(()) => Ok(()),
        Err(FalseClaim { claim, cell }) => Err(Contradiction { claim, cell, inputs: Some(explorer.inputs()) }),
    }
}
