//! Whether a target can be reached: a run that shows it can, a proof that it can't, or neither.

use glam::IVec2;

use super::budget::Budget;
use super::doubts;
use super::options::{Limit, Options};
use super::proof::{Bound, Deaths, Obstacle, Proof};
use super::search::{self, Places, Sightings, Spent, pursue};
use super::target::Target;
use super::tightening::Tightening;
use crate::rules::{Aid, Buttons, GameState, Level, Part, Problem, Status, step_with};
use crate::timeline::Tape;

/// The need that lets a win have a death.
pub(super) const DEATH: &str = "death";
/// With that need, the turns of getting no nearer after which deaths are tried.
const SHORT_PATIENCE: u32 = 1_000;

/// The answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// These buttons get there, without a death unless the level `needs` one. They have been run again to make sure.
    Beatable(Tape<Buttons>),
    /// It is proved that no buttons do, with deaths or without.
    Unbeatable,
    /// The search ended for this reason, and there is no proof.
    Unknown(Limit),
}

/// What [`check`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The answer.
    pub verdict: Verdict,
    /// How many states the search looked at.
    pub states: u64,
    /// What is in the way, or how far he got, in a designer's words. Empty if it is beatable.
    pub reason: String,
    /// The column and row that the reason is about.
    pub cell: Option<IVec2>,
    /// A run that gets there by dying, where the verdict is unknown since no other was found.
    pub dying: Option<Tape<Buttons>>,
}

impl Report {
    /// The run that gets there, if one was found.
    pub fn tape(&self) -> Option<&Tape<Buttons>> {
        if let Verdict::Beatable(tape) = &self.verdict { Some(tape) } else { None }
    }

    pub(super) fn naming_rooms(self, start: &GameState) -> Self {
        Self { reason: start.level().terrain().naming_rooms(&self.reason), ..self }
    }

    fn beatable(tape: Tape<Buttons>, states: u64) -> Self {
        Self { verdict: Verdict::Beatable(tape), states, reason: String::new(), cell: None, dying: None }
    }

    pub(super) fn unbeatable(Obstacle { reason, cell }: Obstacle) -> Self {
        Self { verdict: Verdict::Unbeatable, states: 0, reason, cell: Some(cell), dying: None }
    }

    pub(super) fn unknown(limit: Limit, budget: Budget, states: u64, cell: Option<IVec2>) -> Self {
        let options = budget.options;
        let ended = match limit {
            Limit::Time => format!("in {} s", budget.time().as_secs_f64()),
            Limit::States => format!("in {states} states"),
            Limit::Memory => format!("in {} MiB of memory", options.memory >> 20),
            Limit::Cancelled => "before the search was stopped".into(),
            Limit::Exhausted => "among all the moves that the search knows".into(),
        };
        let held = if options.hold > 1 { format!(" with buttons held for {} ticks", options.hold) } else { "".into() };
        let furthest = cell.map_or(String::new(), |cell| format!("; the furthest he got is {cell}"));
        let reason = format!("no way was found {ended}{held}{furthest}");
        Self { verdict: Verdict::Unknown(limit), states, reason, cell, dying: None }
    }
}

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
    Ok(weighed_verdict(start, Budget::new(options)))
}

pub(super) fn weighed_verdict(start: &GameState, budget: Budget) -> Report {
    doubts::weigh_start(verdict_from(start, budget), start, budget).naming_rooms(start)
}

pub(super) fn verdict_from(start: &GameState, budget: Budget) -> Report {
    let report = || {
        let (proof, target) = (Proof::new(start, budget.for_proof())?, budget.options.target);
        let wall = proof.walled_off(target, budget.for_proof())?;
        if let Some(obstacle) = wall.clone().filter(|_| !doubts::has_things(start)) {
            return Ok(Report::unbeatable(obstacle));
        }
        let bound = proof.bound(budget.deaths, budget)?;
        if let Some(obstacle) = wall.or_else(|| proof.obstacle(target, &bound, budget.for_proof())) {
            return Ok(doubts::weigh_proof(Report::unbeatable(obstacle), &proof, &bound));
        }
        let places = Places::new(&proof, &bound, budget.for_proof())?;
        Ok(settle(&places, &bound, budget, None))
    };
    report().unwrap_or_else(|limit| Report::unknown(limit, budget.for_proof(), 0, None))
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
    let elsewhere = start.level().notes().find(|note| note.starts_with(crate::rules::OTHER_ROOMS));
    let elsewhere = elsewhere.map_or(String::new(), |note| format!(". It may be in one of the {note}"));
    Err(Problem::new(format!("there is no goal; {add}{elsewhere}")))
}

/// The verdict where the quick proofs have none: from a search, or from a slower proof once that stalls.
pub(super) fn settle<'a>(
    places: &'a Places,
    bound: &Bound,
    budget: Budget<'a>,
    sightings: Option<&'a mut Sightings>,
) -> Report {
    let mut tightening = Tightening::new(places.proof.start, budget);
    let report = search_for_a_run(places, bound, budget, sightings, &mut tightening);
    match (report.tape().is_none() && report.dying.is_none()).then(|| tightening.finish()).flatten() {
        Some(proved) => Report { states: report.states, ..proved },
        None => doubts::weigh_run(report, places, bound, budget),
    }
}

/// Searches without deaths. If a death could help, a quarter of the budget goes to a search through them.
pub(super) fn search_for_a_run<'a>(
    places: &'a Places,
    bound: &Bound,
    budget: Budget<'a>,
    sightings: Option<&'a mut Sightings>,
    tightening: &mut Tightening,
) -> Report {
    let (proof, start, options) = (places.proof, places.proof.start, budget.options);
    if options.target.is_reached(start) {
        return Report::beatable(Tape::default(), 0);
    }
    let (run, in_legs) = search::in_legs(places, budget);
    if let Some(tape) = run {
        return Report::beatable(tape, in_legs);
    }
    let budget = budget.after(budget.spent + in_legs);
    let begin = |deaths, sightings| search::begin(places, Some(options.target), deaths, budget, sightings);
    let must_die = bound.needs_deaths
        && proof.bound(Deaths::EndTheRun, budget).is_ok_and(|alive| proof.rules_out(options.target, &alive));
    let may_die = budget.deaths == Deaths::Count && death_may_help(start);
    let is_meant = start.level().spec().needs.iter().any(|need| need.name.eq_ignore_ascii_case(DEATH));

    let mut alive = begin(Deaths::EndTheRun, sightings);
    let mut found = pursue(&mut alive, budget, Spent::default(), |search| {
        must_die
            || tightening.ends_the_search(search.stalled())
            || may_die
                && (search.stalled() >= budget.patience / 2
                    || is_meant && search.stalled() >= SHORT_PATIENCE
                    || budget.has_used(1, search.states())
                    || Spent::by(search).bytes > options.memory / 2)
    });
    let (mut dying, mut others) = (None, Spent::default());
    if may_die && found == Err(Limit::Exhausted) && tightening.report.is_none() {
        let (mut mortal, spent) = (begin(Deaths::Count, None), Spent::by(&alive));
        found = pursue(&mut mortal, budget, spent, |search| {
            tightening.ends_the_search(search.stalled())
                || !must_die && budget.has_used(2, spent.states + search.states())
        });
        others.states = mortal.states();
        dying = found.clone().ok().and_then(|tape| Some((play(start, &tape, options.target)??, tape)));
        if !must_die && (dying.is_some() && !is_meant || found.is_err()) && tightening.report.is_none() {
            drop(mortal);
            found = pursue(&mut alive, budget, others, |search| {
                dying.is_none() && tightening.ends_the_search(search.stalled())
            });
        }
    }

    let (states, nearest) = (in_legs + alive.states() + others.states, alive.puzzle.furthest());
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
