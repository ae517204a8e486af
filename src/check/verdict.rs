//! Decides whether a target can be reached: with a run that shows it can, a proof that it can't, or neither.

use super::audit::confirm_obstacle;
use super::budget::Budget;
use super::doubts;
use super::escalation::ProofEscalation;
use super::obstacle::Obstacle;
use super::options::{Limit, Options};
use super::proof::{Prover, ReachableSet};
use super::report::Report;
use super::search::{Sightings, WaypointMap};
use super::target::Target;
use super::winning::find_run;
use crate::rules::{Aid, GameState, Level, Problem, RoomsLeftOut, Status};

/// Why a check can't begin.
pub(crate) enum CheckError {
    /// The player is dead in the state to start from.
    PlayerIsDead,
    /// The target is a win, and nothing in the level can win it.
    NoGoal {
        /// The rooms of the level's file that weren't joined into it. The goal may be in one of them.
        other_rooms: Option<RoomsLeftOut>,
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
    require_target(start, options.target)?;
    Ok(final_verdict(start, Budget::new(options)))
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
        return Err(Problem::new(CheckError::NoGoal { other_rooms: start.level().rooms_left_out().cloned() }));
    }
    Ok(())
}

/// Returns the report that a user sees: the verdict from `start`, allowing for a start that was only guessed.
pub(super) fn final_verdict(start: &GameState, budget: Budget) -> Report {
    allow_for_guessed_start(verdict_from(start, budget), start, budget)
}

/// Turns `report` into an unknown verdict if the map's start was guessed and another possible start gives a different
/// verdict. It also adds room names to the reason.
pub(super) fn allow_for_guessed_start(report: Report, start: &GameState, budget: Budget) -> Report {
    let check_other_start = |other_start: &GameState| verdict_from(other_start, budget.time_share(2));
    doubts::require_same_verdict_from_every_start(report, start, check_other_start).with_room_names(start)
}

/// Returns the verdict from exactly the state `start`, whether or not the map's start was guessed.
pub(super) fn verdict_from(start: &GameState, budget: Budget) -> Report {
    prove_or_search(start, budget).unwrap_or_else(|limit| Report::stopped_before_search(limit, budget))
}

/// Tries the quick proofs, and searches for a run if they prove nothing. It fails if a limit is met before the search.
///
/// 1. Look for walls that enclose the target, which is the cheapest proof.
/// 2. Flood-fill everywhere that the player's moves can reach, and see whether the target is outside.
/// 3. Search for a run, within the area that the flood fill reached.
fn prove_or_search(start: &GameState, budget: Budget) -> Result<Report, Limit> {
    let target = budget.options.target;
    let prover = Prover::new(start, budget.for_proof())?;
    let report_obstacle = |obstacle: Obstacle, reachable: Option<&ReachableSet>| {
        confirm_obstacle(obstacle, &prover, reachable, &[], budget).unwrap_or_else(|contradiction| {
            verdict_from(start, Budget { proofs_disabled: true, ..budget }).with_contradiction(contradiction)
        })
    };

    let wall = prover.find_enclosing_wall(target, budget.for_proof())?;
    // A thing that was left out of a map may lead past a wall. Only the flood fill shows whether the player can touch
    // it.
    if let Some(wall) = &wall
        && !doubts::has_left_out_things(start)
    {
        return Ok(report_obstacle(wall.clone(), None));
    }

    let reachable = prover.reachable_set(budget.deaths, budget)?;
    if let Some(obstacle) = wall.or_else(|| prover.find_obstacle(target, &reachable, budget.for_proof())) {
        return Ok(report_obstacle(obstacle, Some(&reachable)));
    }

    let waypoints = WaypointMap::new(&prover, &reachable, budget.for_proof())?;
    Ok(search_or_prove(&waypoints, &reachable, budget, None))
}

/// Returns the verdict for a level that the quick proofs couldn't decide. It searches for a run, and tries slower, more
/// precise proofs when the search stalls. The search records the cells and coins that it reaches in `sightings`.
pub(super) fn search_or_prove<'a>(
    waypoints: &'a WaypointMap,
    reachable: &ReachableSet,
    budget: Budget<'a>,
    sightings: Option<&'a mut Sightings>,
) -> Report {
    let start = waypoints.prover.start;
    let mut escalation = ProofEscalation::new(start, budget);
    let report = find_run(waypoints, reachable, budget, sightings, &mut escalation);
    if report.tape().is_none() && report.dying.is_none() {
        escalation.try_remaining_proofs();
        if let Some(proved) = escalation.report {
            return Report { states: report.states, ..proved };
        }
    }

    let report = doubts::require_run_clear_of_doubts(report, waypoints, reachable, |waypoints| {
        find_run(waypoints, reachable, budget, None, &mut ProofEscalation::disabled(start, budget))
    });
    match escalation.contradiction {
        Some(contradiction) => report.with_contradiction(contradiction),
        None => report,
    }
}
