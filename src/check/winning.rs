//! Searches for a run that reaches the target, and replays it before it counts.

use glam::IVec2;

use super::budget::Budget;
use super::escalation::ProofEscalation;
use super::explanation::Explanation;
use super::known_runs::known_run_with_deaths;
use super::options::{Deaths, Limit};
use super::proof::{Prover, ReachableSet};
use super::report::Report;
use super::search::{self, LevelSearchProblem, SearchCost, Sightings, WaypointMap, run_search};
use super::target::Target;
use crate::rules::{Aid, Buttons, GameState, Level, Part, Status, step_with};
use crate::timeline::{Search, Tape};

/// The entry in a level's `needs` that allows a winning run to have a death in it.
pub(super) const DEATH_NEED: &str = "death";
/// If the level allows a death, runs that die are tried after this many turns without progress.
const STALL_BEFORE_ALLOWED_DEATH: u32 = 1_000;

/// Returns whether the `needs` of `level` accept a run with a death in it as a win.
pub(super) fn allows_death(level: &Level) -> bool {
    level.spec().needs.iter().any(|need| need.name.eq_ignore_ascii_case(DEATH_NEED))
}

/// What part a death can play in winning a level.
#[derive(Clone, Copy)]
struct DeathPolicy {
    /// It is proved that the target can't be reached without a death.
    is_required: bool,
    /// A death may lead somewhere new, so runs that die are worth searching.
    may_help: bool,
    /// The level's `needs` accepts a run that dies as a win.
    is_allowed: bool,
}

impl DeathPolicy {
    /// Works out whether a death is needed, may help, and is allowed on the way to the budget's target. A death can
    /// help because the player respawns at a checkpoint and keeps things such as keys. `reachable` is everywhere that
    /// the proof lets the player get to.
    async fn new(prover: &Prover<'_>, reachable: &ReachableSet, budget: Budget<'_>) -> Self {
        let rules_out_target = |deathless: ReachableSet| prover.rules_out(budget.options.target, &deathless);
        Self {
            is_required: reachable.needs_respawns
                && prover.reachable_set(Deaths::EndTheRun, budget).await.is_ok_and(rules_out_target),
            may_help: budget.deaths == Deaths::Respawn && death_may_help(prover.start),
            is_allowed: allows_death(prover.start.level()),
        }
    }

    /// Returns whether the search without deaths should pause, to leave some of the budget for runs that die.
    fn is_time_to_try_dying(self, deathless: &Search<LevelSearchProblem>, budget: Budget) -> bool {
        let stalled_turns = deathless.turns_without_progress();
        self.may_help
            && (stalled_turns >= budget.stall_limit / 2
                || (self.is_allowed && stalled_turns >= STALL_BEFORE_ALLOWED_DEATH)
                || budget.has_used_quarters(1, deathless.states_explored())
                || SearchCost::of(deathless).bytes > budget.options.memory / 2)
    }
}

/// The cells where the player died and then respawned.
#[derive(Clone, Copy, PartialEq, Eq)]
struct DeathCells {
    death: IVec2,
    respawn: IVec2,
}

/// What happened when a run was replayed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ReplayResult {
    MissedTarget,
    ReachedWithoutDying,
    /// The run reached the target, and this was its last death.
    ReachedAfterDying(DeathCells),
}

/// A run that reaches the target with at least one death on the way.
struct DyingRun {
    tape: Tape<Buttons>,
    last_death: DeathCells,
}

/// Searches for a run that reaches the budget's target, and reports it or why there is none.
///
/// 1. In a level with many active entities, try a quicker search that goes one stretch at a time.
/// 2. Search for a run without deaths. If a death could help, pause after a quarter of the budget.
/// 3. Give the second quarter of the budget to runs that die.
/// 4. Unless that gave a run that the level accepts, go back to the search without deaths.
///
/// `escalation` tries proofs whenever a search stalls, and a proof that succeeds ends the search.
pub(super) async fn find_run(
    waypoints: &WaypointMap<'_>,
    reachable: &ReachableSet,
    budget: Budget<'_>,
    sightings: Option<&mut Sightings>,
    escalation: &mut ProofEscalation<'_>,
) -> Report {
    let start = waypoints.prover.start;
    let target = budget.options.target;
    if target.is_reached(start) {
        return Report::beatable(Tape::default(), 0);
    }
    let in_legs = search::search_in_legs(waypoints, budget).await;
    if let Some(tape) = in_legs.run
        && replay(start, &tape, target) == ReplayResult::ReachedWithoutDying
    {
        return Report::beatable(tape, in_legs.states);
    }

    let budget = budget.with_states_spent(budget.states_spent + in_legs.states);
    let deaths = DeathPolicy::new(waypoints.prover, reachable, budget).await;
    let mut deathless = search::new_search(waypoints, Some(target), Deaths::EndTheRun, budget, sightings);
    let mut found = escalation
        .search_and_prove(&mut deathless, budget, SearchCost::default(), |search| {
            deaths.is_required || deaths.is_time_to_try_dying(search, budget)
        })
        .await;

    let mut dying_run = None;
    let mut states_with_deaths = 0;
    if deaths.may_help && found == Err(Limit::Exhausted) && escalation.report.is_none() {
        let spent = SearchCost::of(&deathless);
        let mut with_deaths = search::new_search(waypoints, Some(target), Deaths::Respawn, budget, None);
        found = escalation
            .search_and_prove(&mut with_deaths, budget, spent, |search| {
                !deaths.is_required && budget.has_used_quarters(2, spent.states + search.states_explored())
            })
            .await;
        states_with_deaths = with_deaths.states_explored();
        escalation.record_visited_cells(&with_deaths.problem);
        // Free its memory for the search that resumes.
        drop(with_deaths);

        if let Ok(tape) = &found
            && let ReplayResult::ReachedAfterDying(last_death) = replay(start, tape, target)
        {
            dying_run = Some(DyingRun { tape: tape.clone(), last_death });
        }
        let lacks_accepted_run = found.is_err() || (dying_run.is_some() && !deaths.is_allowed);
        if lacks_accepted_run && !deaths.is_required && escalation.report.is_none() {
            let spent = SearchCost { states: states_with_deaths, bytes: 0 };
            // Once a run that dies is known, no proof that the level is unbeatable can succeed.
            found = match dying_run {
                Some(_) => run_search(&mut deathless, budget, spent, |_| false).await,
                None => escalation.search_and_prove(&mut deathless, budget, spent, |_| false).await,
            };
        }
    }
    escalation.record_visited_cells(&deathless.problem);
    if dying_run.is_none()
        && let Some(tape) = known_run_with_deaths(start, budget.options)
        && let ReplayResult::ReachedAfterDying(last_death) = replay(start, &tape, target)
        && !deaths.is_allowed
    {
        dying_run = Some(DyingRun { tape, last_death });
    }

    let states = in_legs.states + deathless.states_explored() + states_with_deaths;
    let limit = found.as_ref().err().copied().unwrap_or(Limit::Exhausted);
    let furthest = deathless.problem.furthest_cell();
    let unknown = Report::no_run_found(
        limit,
        budget,
        states,
        furthest,
        deathless.problem.near_miss(),
        reachable.unbounded_helper,
    );
    match (found, dying_run) {
        (Ok(tape), _) if replay(start, &tape, target) == ReplayResult::ReachedWithoutDying => {
            Report::beatable(tape, states)
        }
        (_, Some(run)) if deaths.is_allowed => Report::beatable(run.tape, states),
        (_, Some(run)) => {
            let DeathCells { death, respawn } = run.last_death;
            let report = Report { cell: Some(death), dying: Some(run.tape), ..unknown };
            report.explained_by(Explanation::WinNeedsDeath { is_proved: deaths.is_required, death, respawn })
        }
        (Ok(_), None) => unknown.explained_by(Explanation::RunNotRepeatable),
        (Err(_), None) => unknown,
    }
}

/// Returns whether dying could lead anywhere but back to the state `start`. It could if something in the level survives
/// a death, such as a checkpoint or a key, or if `start` isn't the level's first state.
fn death_may_help(start: &GameState) -> bool {
    let survives_a_death = |part: &Part| {
        matches!(part.declared.aid, Aid::Checkpoint | Aid::Grant(_) | Aid::Unknown)
            || (part.may_outlast_death() && !part.declared.is_bystander)
    };
    start.level().parts().iter().any(survives_a_death) || *start != GameState::new(start.level().clone())
}

/// Plays `tape` from `start` on the real step function, to see whether it reaches `target` and whether the player dies.
fn replay(start: &GameState, tape: &Tape<Buttons>, target: Target) -> ReplayResult {
    // A player who dies in a pit is below the level, so keep the cell within it.
    let last_cell = start.level().terrain().size() - 1;
    let player_cell = |state: &GameState| state.guy().body().standing_cell().min(last_cell);

    let mut state = start.clone();
    let mut last_death = None;
    for buttons in tape.inputs() {
        let next = step_with(&state, buttons);
        if state.status() == Status::Dead {
            last_death = Some(DeathCells { death: player_cell(&state), respawn: player_cell(&next) });
        }
        state = next;
    }
    if !target.is_reached(&state) {
        return ReplayResult::MissedTarget;
    }
    last_death.map_or(ReplayResult::ReachedWithoutDying, ReplayResult::ReachedAfterDying)
}
