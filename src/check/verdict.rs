//! Whether a target can be reached: a run that shows it can, a proof that it can't, or neither.

use super::audit::confirm_obstacle;
use super::budget::Budget;
use super::contradiction::Contradiction;
use super::doubts;
use super::options::Options;
use super::proof::{Prover, ReachableSet};
use super::report::Report;
use super::search::{Sightings, WaypointMap};
use super::target::Target;
use super::tightening::ProofEscalation;
use super::winning::search_for_a_run;
use crate::rules::{Aid, GameState, Level, Problem, Status};

/// Looks for a way from `start` to the target of `options`. It fails if he is dead, or if there is no goal to win.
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

pub(super) fn final_verdict(start: &GameState, budget: Budget) -> Report {
    allow_for_guessed_start(verdict_from(start, budget), start, budget)
}

/// `report` as it is told, unless it depends on a start that was guessed.
pub(super) fn allow_for_guessed_start(report: Report, start: &GameState, budget: Budget) -> Report {
    doubts::weigh_start(report, start, |other| verdict_from(other, budget.time_share(2))).naming_rooms(start)
}

pub(super) fn verdict_from(start: &GameState, budget: Budget) -> Report {
    let without_proofs = |contradiction: Contradiction| {
        verdict_from(start, Budget { proofs_disabled: true, ..budget }).with_contradiction(contradiction)
    };
    let report = || {
        let (proof, target) = (Prover::new(start, budget.for_proof())?, budget.options.target);
        let wall = proof.find_enclosing_wall(target, budget.for_proof())?;
        if let Some(obstacle) = wall.clone().filter(|_| !doubts::has_things(start)) {
            return Ok(confirm_obstacle(obstacle, &proof, None, &[], budget).unwrap_or_else(without_proofs));
        }
        let bound = proof.reachable_set(budget.deaths, budget)?;
        if let Some(obstacle) = wall.or_else(|| proof.find_obstacle(target, &bound, budget.for_proof())) {
            return Ok(confirm_obstacle(obstacle, &proof, Some(&bound), &[], budget).unwrap_or_else(without_proofs));
        }
        let places = WaypointMap::new(&proof, &bound, budget.for_proof())?;
        Ok(search_or_prove(&places, &bound, budget, None))
    };
    report().unwrap_or_else(|limit| Report::stopped_before_search(limit, budget))
}

/// Whether anything in it may win it.
pub fn has_goal(level: &Level) -> bool {
    level.parts().iter().any(|part| matches!(part.declared.aid, Aid::Wins | Aid::Unknown))
}

pub(super) fn require_target(start: &GameState, target: Target) -> Result<(), Problem> {
    if start.status() == Status::Dead {
        return Err(Problem::new("the guy is dead in the state to start from"));
    }
    if has_goal(start.level()) || target != Target::Win {
        return Ok(());
    }
    let add =
        "add a `G` (in a map, an object named Goal), or the setting `goal = [column, row]` or `goal = \"right-edge\"`";
    let elsewhere = start.level().rooms_left_out();
    let elsewhere = elsewhere.map_or(String::new(), |note| format!(". It may be in one of the {note}"));
    Err(Problem::new(format!("there is no goal; {add}{elsewhere}")))
}

/// The verdict where the quick proofs have none: from a search, or from a slower proof once that stalls.
pub(super) fn search_or_prove<'a>(
    places: &'a WaypointMap,
    bound: &ReachableSet,
    budget: Budget<'a>,
    sightings: Option<&'a mut Sightings>,
) -> Report {
    let mut tightening = ProofEscalation::new(places.prover.start, budget);
    let report = search_for_a_run(places, bound, budget, sightings, &mut tightening);
    if report.tape().is_none() && report.dying.is_none() {
        tightening.finish();
        if let Some(proved) = tightening.report {
            return Report { states: report.states, ..proved };
        }
    }
    let report = doubts::weigh_run(report, places, bound, |places| {
        search_for_a_run(places, bound, budget, None, &mut ProofEscalation::none(places.prover.start, budget))
    });
    match tightening.contradiction {
        Some(contradiction) => report.with_contradiction(contradiction),
        None => report,
    }
}
