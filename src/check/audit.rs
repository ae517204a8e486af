//! Tests proofs against real play: briefly before any is reported, and at length when a test asks.

use glam::IVec2;

use super::budget::Budget;
use super::contradiction::Contradiction;
use super::doubts;
use super::explorer::Explorer;
use super::options::{Deaths, Options};
use super::proof::{Claim, Claims, Obstacle, PRECISION_LEVELS, Prover, ReachableSet, Refutation};
use super::report::Report;
use super::target::Target;
use crate::rules::{Area, Buttons, GameState, Status, step_with};
use crate::timeline::Tape;

/// The limit of states under which [`audit`] makes its proofs. It bounds the work of the finer ones.
const AUDIT_STATES: u64 = 100_000;
/// The most ticks of play that a proof is challenged with.
const CHALLENGE_TICKS: u64 = 8_000;
/// The most updates of an entity in those ticks, so that a crowded level takes no longer.
const CHALLENGE_UPDATES: u64 = 160_000;
/// A challenge ends after this many ticks that show nothing new, as it soon does in a small pit.
const DULL_TICKS: u64 = 1_500;

/// What [`audit`] did, when it found no contradiction.
#[derive(Debug)]
#[non_exhaustive]
pub struct Audit {
    /// Whether the proofs ruled out any cell. If not, the audit has tested little.
    pub is_bounded: bool,
    /// A varied choice of the states that were reached alive. Traps are proved from such states, so audit some too.
    pub states: Vec<GameState>,
}

/// Makes the proofs that [`check`](super::check()) makes from `start`. Then it plays at random for so many `ticks`, and
/// holds each tick to each [`Claim`] of those proofs. The `seed` decides the play, and which of the slower proofs is made.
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
    if let Ok(proof) = Prover::new(start, budget)
        && let Ok(bound) = proof.reachable_set(Deaths::Respawn, budget)
    {
        proofs.push((proof, bound));
    }
    // Each finer proof takes longer, and is made half as often.
    proofs.extend(Prover::tight_proof(
        start,
        PRECISION_LEVELS[(seed.trailing_ones() as usize).min(PRECISION_LEVELS.len() - 1)],
        budget,
    ));
    let is_unbeatable = proofs.iter().any(|(proof, bound)| proof.rules_out(Target::Win, bound))
        || Prover::new(start, budget)
            .is_ok_and(|proof| matches!(proof.find_enclosing_wall(Target::Win, budget), Ok(Some(_))));

    let mut claims: Vec<Claims> = proofs.iter().filter_map(|(proof, bound)| Claims::new(proof, bound)).collect();
    let mut explorer = Explorer::new(start, None, seed);
    while explorer.ticks_played() < ticks && start.status() == Status::Playing {
        play(&mut explorer, &mut claims, is_unbeatable.then_some(Target::Win))?;
    }
    let is_bounded = proofs.iter().any(|(proof, bound)| (0..proof.grid.len()).any(|spot| !bound.contains(spot)));
    Ok(Audit { is_bounded, states: explorer.into_states() })
}

/// Returns the report that `obstacle` keeps the player from the target, unless real play contradicts the proof.
///
/// `bound` is `None` where walls alone prove it. `seen` holds cells that a search from the same start has been in.
pub(super) fn confirm_obstacle(
    obstacle: Obstacle,
    proof: &Prover,
    bound: Option<&ReachableSet>,
    seen: &[IVec2],
    budget: Budget,
) -> Result<Report, Contradiction> {
    if budget.audits_proofs {
        let claims = bound.and_then(|bound| Claims::new(proof, bound));
        let target = Some(budget.options.target);
        challenge(proof.start, &mut Vec::from_iter(claims), target, Some(obstacle.cell), seen, budget)?;
    }
    let report = Report::unbeatable(obstacle);
    Ok(match bound {
        Some(bound) => doubts::weigh_proof(report, proof, bound),
        None => report,
    })
}

/// Holds the cells that have been `seen`, and a little random play, to `claims`. The play presses toward the `edge` cell,
/// where the proof says that the player is stopped.
pub(super) fn challenge(
    start: &GameState,
    claims: &mut [Claims],
    ruled_out: Option<Target>,
    edge: Option<IVec2>,
    seen: &[IVec2],
    budget: Budget,
) -> Result<(), Contradiction> {
    for claims in claims.iter_mut() {
        let false_claim = seen.iter().filter_map(|&cell| claims.check_cell(cell).err());
        // Taking the first by its place keeps the answer the same, whatever the order of `seen`.
        if let Some((claim, cell)) = false_claim.min_by_key(|(_, cell)| cell.to_array()) {
            return Err(Contradiction { claim, cell, inputs: None });
        }
    }
    let ticks = CHALLENGE_TICKS.min(CHALLENGE_UPDATES / start.active().len() as u64);
    let mut explorer = Explorer::new(start, edge.map(|cell| Area::of_cell(cell).centre()), 0);
    while start.status() == Status::Playing
        && explorer.ticks_played() < ticks
        && explorer.ticks_since_discovery() < DULL_TICKS
        && budget.for_proof().poll().is_ok()
    {
        play(&mut explorer, claims, ruled_out)?;
    }
    Ok(())
}

/// Holds a run from the proof's start to what `bound` claims.
pub(super) fn audit_run(proof: &Prover, bound: &ReachableSet, run: &Tape<Buttons>) -> Result<(), Contradiction> {
    let Some(mut claims) = Claims::new(proof, bound) else { return Ok(()) };
    let mut state = proof.start.clone();
    for buttons in run.inputs() {
        let next = step_with(&state, buttons);
        if let Err((claim, cell)) = claims.check_tick(&state, &next) {
            let mut inputs = run.clone();
            inputs.truncate(next.tick() - proof.start.tick());
            return Err(Contradiction { claim, cell, inputs: Some(inputs) });
        }
        state = next;
    }
    Ok(())
}

/// Has `explorer` play once, and checks `claims` and that the `ruled_out` target isn't reached.
fn play(explorer: &mut Explorer, claims: &mut [Claims], ruled_out: Option<Target>) -> Result<(), Contradiction> {
    let inspect = |before: &GameState, after: &GameState| -> Result<(), Refutation> {
        for claims in claims.iter_mut() {
            claims.check_tick(before, after)?;
        }
        if ruled_out.is_some_and(|target| target.is_reached(after)) {
            return Err((Claim::Target, after.guy().body().standing_cell()));
        }
        Ok(())
    };
    explorer.play(inspect).map_err(|(claim, cell)| Contradiction { claim, cell, inputs: Some(explorer.inputs()) })
}
