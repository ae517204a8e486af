//! Decides whether a target can be reached: with a run that shows it can, a proof that it can't, or neither.

use super::audit::confirm_obstacle;
use super::budget::Budget;
use super::doubts;
use super::escalation::ProofEscalation;
use super::jobs::{BoxedJob, run_to_end};
use super::known_runs::verdict_from_known_runs;
use super::options::{Limit, Options};
use super::proof::{Prover, ReachableSet};
use super::report::Report;
use super::search::{Sightings, WaypointMap};
use super::target::Target;
use super::winning::find_run;
use crate::rules::{Aid, Doubt, GameState, Level, Problem, RoomsLeftOut, Status};

/// The most pieces of a map that an error suggests as its goal.
const MAX_GOAL_CANDIDATES: usize = 3;

/// Why a check can't begin.
pub(crate) enum CheckError {
    /// The player is dead in the state to start from.
    PlayerIsDead,
    /// The target is a win, and nothing in the level can win it.
    NoGoal {
        /// The rooms of the level's file that weren't joined into it. The goal may be in one of them.
        other_rooms: Option<RoomsLeftOut>,
        /// The pieces of a map that have no role and may be the goal, from the likeliest.
        candidates: Vec<Doubt>,
    },
}

/// Decides whether the player can get from `start` to the target of `options`.
///
/// It fails if the player is dead in `start`, or if the target is a win and there is no goal.
///
/// ```
/// use boxhop::check::{Options, Verdict, check};
///
/// let report = check(&boxhop::start("@.....G\n##...##")?, &Options::default())?;
/// assert!(matches!(report.verdict, Verdict::Beatable(_)));
///
/// let report = check(&boxhop::start("@..#..G\n#######")?, &Options::default())?;
/// assert_eq!(report.reason, "the goal at [6, 0] is walled off from the start");
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub fn check(start: &GameState, options: &Options) -> Result<Report, Problem> {
    run_to_end(check_as_job(start, options))
}

/// Does what [`check`] does, a slice at a time.
pub async fn check_as_job(start: &GameState, options: &Options) -> Result<Report, Problem> {
    require_target(start, options.target)?;
    Ok(final_verdict(start, Budget::new(options)).await)
}

/// Returns whether anything in `level` may win it. An entity that declares nothing counts, since it may do anything.
pub fn has_goal(level: &Level) -> bool {
    level.parts().iter().any(|part| matches!(part.declared.aid, Aid::Wins | Aid::Unknown))
}

/// Fails if a check from `start` makes no sense: the player is dead, or `target` is a win and the level has no goal.
pub(super) fn require_target(start: &GameState, target: Target) -> Result<(), Problem> {
    if start.status() == Status::Dead {
        return Err(Problem::new(CheckError::PlayerIsDead));
    }
    if target == Target::Win && !has_goal(start.level()) {
        let other_rooms = start.level().rooms_left_out().cloned();
        let rare_pieces = start.level().spec().rare_pieces_furthest_from(start.guy().position);
        let candidates = rare_pieces.into_iter().take(MAX_GOAL_CANDIDATES).cloned().collect();
        return Err(Problem::new(CheckError::NoGoal { other_rooms, candidates }));
    }
    Ok(())
}

/// Returns the report that a user sees: the verdict from `start`, allowing for what was only guessed about a map.
pub(super) async fn final_verdict(start: &GameState, budget: Budget<'_>) -> Report {
    let report = match verdict_from_known_runs(start, budget.options) {
        Some(report) => report,
        None => verdict_from(start, budget).await,
    };
    allow_for_guesses(report, start, budget).await
}

/// Turns `report` into an unknown verdict if the map marks several starts that give different verdicts. It also adds what the
/// verdict assumes, and room names to the reason.
pub(super) async fn allow_for_guesses(report: Report, start: &GameState, budget: Budget<'_>) -> Report {
    let check_other_start =
        |other_start: GameState| async move { verdict_from(&other_start, budget.time_share(2)).await };
    let mut report = doubts::require_same_verdict_from_every_start(report, start, check_other_start).await;
    report.assumed = start.level().spec().assumptions.clone();
    if report.tape().is_some() {
        report.assumed.retain(|assumption| assumption.affects_a_win);
    }
    report.with_room_names(start)
}

/// Returns the verdict from exactly the state `start`, whether or not the map's start was guessed.
pub(super) fn verdict_from<'a>(start: &'a GameState, budget: Budget<'a>) -> BoxedJob<'a, Report> {
    Box::pin(async move {
        prove_or_search(start, budget).await.unwrap_or_else(|limit| Report::stopped_before_search(limit, budget))
    })
}

/// Tries the quick proofs, and searches for a run if they prove nothing. It fails if a limit is met before the search.
///
/// 1. Look for walls that enclose the target, which is the cheapest proof.
/// 2. Flood-fill everywhere that the player's moves can reach, and see whether the target is outside.
/// 3. Search for a run, within the area that the flood fill reached.
async fn prove_or_search(start: &GameState, budget: Budget<'_>) -> Result<Report, Limit> {
    let target = budget.options.target;
    let prover = Prover::new(start, budget.for_proof())?;
    let confirmed = match prover.find_enclosing_wall(target, budget.for_proof())? {
        // A thing that was left out of a map may lead past a wall. Only the flood fill shows whether the player can
        // touch it.
        Some(wall) if !doubts::has_left_out_things(start) => confirm_obstacle(wall, &prover, None, &[], budget).await,
        wall => {
            let reachable = prover.reachable_set(budget.deaths, budget).await?;
            let Some(obstacle) = wall.or_else(|| prover.find_obstacle(target, &reachable, budget.for_proof())) else {
                let waypoints = WaypointMap::new(&prover, &reachable, budget.for_proof())?;
                return Ok(search_or_prove(&waypoints, &reachable, budget, None).await);
            };
            confirm_obstacle(obstacle, &prover, Some(&reachable), &[], budget).await
        }
    };
    Ok(match confirmed {
        Ok(report) => report,
        Err(contradiction) => {
            verdict_from(start, Budget { proofs_disabled: true, ..budget }).await.with_contradiction(contradiction)
        }
    })
}

/// Returns the verdict for a level that the quick proofs couldn't decide. It searches for a run, and tries slower, more
/// precise proofs when the search stalls. The search records the cells and coins that it reaches in `sightings`.
pub(super) async fn search_or_prove(
    waypoints: &WaypointMap<'_>,
    reachable: &ReachableSet,
    budget: Budget<'_>,
    sightings: Option<&mut Sightings>,
) -> Report {
    let start = waypoints.prover.start;
    let mut escalation = ProofEscalation::new(start, budget);
    let mut report = find_run(waypoints, reachable, budget, sightings, &mut escalation).await;
    // A proof that won't be reported can only save searching, and the search is over.
    if report.tape().is_none() && report.dying.is_none() && budget.audits_proofs {
        escalation.try_remaining_proofs().await;
        if let Some(proved) = escalation.report {
            return Report { states: report.states, ..proved };
        }
    }

    if let Some(detour) = doubts::needed_detour(&report, waypoints, reachable) {
        let mut clear_run = None;
        if let Some(waypoints) = &detour.waypoints {
            let mut no_proofs = ProofEscalation::disabled(start, budget);
            clear_run = Some(find_run(waypoints, reachable, budget, None, &mut no_proofs).await);
        }
        report = detour.settle(report, clear_run);
    }
    match escalation.contradiction {
        Some(contradiction) => report.with_contradiction(contradiction),
        None => report,
    }
}
