//! Whether a target can be reached: a run that shows it can, a proof that it can't, or neither.

use glam::IVec2;

use super::guide::Guide;
use super::layout::Layout;
use super::options::{Budget, Limit, Options, Target};
use super::proof::{Obstacle, Proof};
use super::quest::{Quest, pursue};
use super::reach::Reach;
use super::site::Site;
use super::survey::Sightings;
use crate::rules::{Aid, Buttons, GameState, Problem, Status, step_with};
use crate::timeline::{Search, Tape};

/// The answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// These buttons get there without a death. They have been run again to make sure.
    Beatable(Tape<Buttons>),
    /// It is proved that no buttons do.
    Unbeatable,
    /// The search ended for this reason, and there is no proof.
    Unknown(Limit),
}

/// What [`check`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// The answer.
    pub verdict: Verdict,
    /// How many states the search looked at.
    pub states: u64,
    /// What is in the way, or how far he got, in a designer's words. Empty if it is beatable.
    pub reason: String,
    /// The column and row that the reason is about.
    pub cell: Option<IVec2>,
}

impl Report {
    /// The run that gets there, if one was found.
    pub fn tape(&self) -> Option<&Tape<Buttons>> {
        if let Verdict::Beatable(tape) = &self.verdict { Some(tape) } else { None }
    }

    fn beatable(tape: Tape<Buttons>, states: u64) -> Self {
        Self { verdict: Verdict::Beatable(tape), states, reason: String::new(), cell: None }
    }

    pub(super) fn unbeatable(Obstacle { reason, cell }: Obstacle) -> Self {
        Self { verdict: Verdict::Unbeatable, states: 0, reason, cell: Some(cell) }
    }

    pub(super) fn unknown(limit: Limit, options: &Options, states: u64, cell: Option<IVec2>) -> Self {
        let ended = match limit {
            Limit::Time => format!("in {} s", options.time.unwrap_or_default().as_secs_f64()),
            Limit::States => format!("in {states} states"),
            Limit::Memory => format!("in {} MiB of memory", options.memory >> 20),
            Limit::Cancelled => "before the search was stopped".into(),
            Limit::Exhausted => "among all the moves that the search knows".into(),
        };
        let held = if options.hold > 1 { format!(" with buttons held for {} ticks", options.hold) } else { "".into() };
        let furthest = cell.map_or(String::new(), |cell| format!("; the furthest he got is {cell}"));
        let reason = format!("no way was found {ended}{held}{furthest}");
        Self { verdict: Verdict::Unknown(limit), states, reason, cell }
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
    let budget = Budget::new(options);
    let report = || {
        let site = Site::new(start, budget.for_proof())?;
        if let Some(obstacle) = walled_off(&site, budget)? {
            return Ok(Report::unbeatable(obstacle));
        }
        let (reach, shut) = site.reach(budget.for_proof())?;
        if let Some(obstacle) = beyond(&site, &reach, &shut, budget) {
            return Ok(Report::unbeatable(obstacle));
        }
        Ok(search(&Layout::new(&site, &reach, budget.for_proof())?, budget, None))
    };
    Ok(report().unwrap_or_else(|limit| Report::unknown(limit, options, 0, None)))
}

pub(super) fn require_target(start: &GameState, target: Target) -> Result<(), Problem> {
    if start.status() == Status::Dead {
        return Err(Problem::new("the guy is dead in the state to start from"));
    }
    let may_win = start.level().parts().iter().any(|part| matches!(part.aid, Aid::Wins | Aid::Unknown));
    if may_win || target != Target::Win {
        return Ok(());
    }
    Err(Problem::new(
        "there is no goal; add a `G` (in a map, an object named Goal), or the setting `goal = [column, row]` or `goal = \"right-edge\"`",
    ))
}

fn proof<'a>(site: &'a Site, budget: Budget) -> Option<Proof<'a>> {
    let target = budget.options.target;
    Proof::new(site, target).filter(|_| !target.is_reached(site.start))
}

pub(super) fn walled_off(site: &Site, budget: Budget) -> Result<Option<Obstacle>, Limit> {
    proof(site, budget).map_or(Ok(None), |proof| proof.walled_off(budget.for_proof()))
}

pub(super) fn beyond(site: &Site, reach: &Reach, shut: &[bool], budget: Budget) -> Option<Obstacle> {
    proof(site, budget)?.beyond(reach, shut, budget.for_proof())
}

pub(super) fn search<'a>(layout: &'a Layout, budget: Budget<'a>, sightings: Option<&'a mut Sightings>) -> Report {
    let (site, start, options) = (layout.site, layout.site.start, budget.options);
    if options.target.is_reached(start) {
        return Report::beatable(Tape::default(), 0);
    }
    let guide = Guide::new(layout, options.target.areas(start).0, budget);
    let mut quest = Quest::new(start, Some(options.target), guide, options.hold);
    quest.sightings = sightings;
    let mut search = Search::new(quest, start.clone());
    let found = pursue(&mut search, budget, 0, |_| false);
    let (states, nearest) = (search.states(), search.puzzle.nearest.map(|(_, cell)| cell));
    match found {
        Ok(tape) if gets_there(start, &tape, options.target) => Report::beatable(tape, states),
        Ok(_) => Report {
            reason: "a run that was found failed when played again, so a kind isn't pure; try `check_laws`".into(),
            ..Report::unknown(Limit::Exhausted, options, states, nearest)
        },
        Err(limit) => {
            let mut report = Report::unknown(limit, options, states, nearest);
            if let Some(kind) = site.aids.unbounded {
                report.reason += &format!("; nothing can be proved, since the {kind} may help him anywhere");
            }
            report
        }
    }
}

fn gets_there(start: &GameState, tape: &Tape<Buttons>, target: Target) -> bool {
    let alive = |state: GameState, buttons| (state.status() == Status::Playing).then(|| step_with(&state, buttons));
    tape.inputs().try_fold(start.clone(), alive).is_some_and(|end| target.is_reached(&end))
}
