//! Looks for a run that gets to the target, and plays it again before it counts.

use glam::IVec2;

use super::budget::Budget;
use super::options::{Deaths, Limit};
use super::proof::ReachableSet;
use super::report::Report;
use super::search::{self, SearchCost, Sightings, WaypointMap, run_search};
use super::target::Target;
use super::tightening::ProofEscalation;
use crate::rules::{Aid, Buttons, GameState, Part, Status, step_with};
use crate::timeline::Tape;

/// The need that lets a win have a death.
pub(super) const DEATH_NEED: &str = "death";
/// With that need, the turns of getting no nearer after which deaths are tried.
const SHORT_PATIENCE: u32 = 1_000;

/// Searches without deaths. If a death could help, a quarter of the budget goes to a search through them.
pub(super) fn search_for_a_run<'a>(
    places: &'a WaypointMap,
    bound: &ReachableSet,
    budget: Budget<'a>,
    sightings: Option<&'a mut Sightings>,
    tightening: &mut ProofEscalation,
) -> Report {
    let (proof, start, options) = (places.prover, places.prover.start, budget.options);
    if options.target.is_reached(start) {
        return Report::beatable(Tape::default(), 0);
    }
    let (run, in_legs) = search::in_legs(places, budget);
    if let Some(tape) = run.filter(|tape| play(start, tape, options.target) == Some(None)) {
        return Report::beatable(tape, in_legs);
    }
    let budget = budget.with_states_spent(budget.states_spent + in_legs);
    let begin = |deaths, sightings| search::new_search(places, Some(options.target), deaths, budget, sightings);
    let must_die = bound.needs_respawns
        && proof.reachable_set(Deaths::EndTheRun, budget).is_ok_and(|alive| proof.rules_out(options.target, &alive));
    let may_die = budget.deaths == Deaths::Respawn && death_may_help(start);
    let is_meant = start.level().spec().needs.iter().any(|need| need.name.eq_ignore_ascii_case(DEATH_NEED));

    let mut alive = begin(Deaths::EndTheRun, sightings);
    let mut found = run_search(&mut alive, budget, SearchCost::default(), |search| {
        must_die
            || tightening.ends_the_search(search)
            || may_die
                && (search.turns_without_progress() >= budget.stall_limit / 2
                    || is_meant && search.turns_without_progress() >= SHORT_PATIENCE
                    || budget.has_used_quarters(1, search.states_explored())
                    || SearchCost::of(search).bytes > options.memory / 2)
    });
    let (mut dying, mut others) = (None, SearchCost::default());
    if may_die && found == Err(Limit::Exhausted) && tightening.report.is_none() {
        let (mut mortal, spent) = (begin(Deaths::Respawn, None), SearchCost::of(&alive));
        found = run_search(&mut mortal, budget, spent, |search| {
            tightening.ends_the_search(search)
                || !must_die && budget.has_used_quarters(2, spent.states + search.states_explored())
        });
        others.states = mortal.states_explored();
        tightening.note(&mortal.problem);
        dying = found.clone().ok().and_then(|tape| Some((play(start, &tape, options.target)??, tape)));
        if !must_die && (dying.is_some() && !is_meant || found.is_err()) && tightening.report.is_none() {
            drop(mortal);
            found =
                run_search(&mut alive, budget, others, |search| dying.is_none() && tightening.ends_the_search(search));
        }
    }

    tightening.note(&alive.problem);
    let (states, nearest) = (in_legs + alive.states_explored() + others.states, alive.problem.furthest());
    let unknown = Report::unknown(found.clone().err().unwrap_or(Limit::Exhausted), budget, states, nearest);
    match (found, dying) {
        (Ok(tape), _) if play(start, &tape, options.target) == Some(None) => Report::beatable(tape, states),
        (_, Some((_, tape))) if is_meant => Report::beatable(tape, states),
        (_, Some(([died, back], tape))) => {
            let which =
                if must_die { "it can be won only with a death" } else { "every win that was found has a death" };
            let reason = format!("{which}: he dies at {died} and comes back at {back}");
            Report { reason, cell: Some(died), dying: Some(tape), ..unknown }
        }
        (Ok(_), None) => {
            let reason = "a run that was found failed when played again, so a kind isn't pure; try `check_laws`";
            Report { reason: reason.into(), ..unknown }
        }
        (Err(_), None) => {
            let why =
                bound.unbounded.map(|kind| format!("; nothing can be proved, since the {kind} may help him anywhere"));
            Report { reason: unknown.reason.clone() + &why.unwrap_or_default(), ..unknown }
        }
    }
}

/// Otherwise a death only takes him back to the state that he began in.
fn death_may_help(start: &GameState) -> bool {
    let lasts = |part: &Part| {
        matches!(part.declared.aid, Aid::Checkpoint | Aid::Grant(_) | Aid::Unknown)
            || part.may_outlast_death() && !part.declared.is_bystander
    };
    start.level().parts().iter().any(lasts) || *start != GameState::new(start.level().clone())
}

/// Nothing unless `tape` gets to the target. Then, if he dies on the way, the cells where he last does and comes back.
fn play(start: &GameState, tape: &Tape<Buttons>, target: Target) -> Option<Option<[IVec2; 2]>> {
    let (mut state, mut death) = (start.clone(), None);
    let cell = |state: &GameState| state.guy().body().standing_cell().min(state.level().terrain().size() - 1);
    for buttons in tape.inputs() {
        let next = step_with(&state, buttons);
        if state.status() == Status::Dead {
            death = Some([cell(&state), cell(&next)]);
        }
        state = next;
    }
    target.is_reached(&state).then_some(death)
}
