//! A quick look at a level: whether it can be won, and whether its `needs` hold. The editor takes one for each position of
//! a slider.

use std::sync::Arc;

use super::findings::HelpKind;
use super::skips::{SkipSearch, helps_to_test, search_for_skip};
use crate::check::budget::Budget;
use crate::check::jobs::{WORK_PER_STATE, run_and_count_work};
use crate::check::options::Options;
use crate::check::report::{Report, Verdict};
use crate::check::verdict::{final_verdict, require_target};
use crate::rules::{Buttons, GameState, Level};
use crate::timeline::Tape;

/// What [`probe`] has shown about a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    /// Whether the level can be won, or `None` if there is neither a win nor a proof.
    pub can_be_won: Option<bool>,
    /// Whether every win uses all that the level's `needs` lists. It is `None` if there is neither a skip nor a proof, or if
    /// no win was found.
    pub needs_hold: Option<bool>,
}

/// The result of [`probe`].
#[derive(Clone, Debug)]
pub struct ProbeReport {
    /// What was shown.
    pub probe: Probe,
    /// The winning run, if one was found.
    pub win: Option<Tape<Buttons>>,
    /// The work of all the searches and proofs, as a number of states.
    pub states: u64,
}

/// Checks whether `level` can be won, and then whether it can be won without anything that its `needs` lists. Each search
/// keeps to the limits in `options`.
///
/// ```
/// use boxhop::check::{Options, playtest::probe};
///
/// let gap = boxhop::start("+++\nneeds = ['dash']\ntuning.dash = true\n+++\n......\n@....G\n##..##")?;
/// let found = probe(gap.level(), &Options::states(10_000)).probe;
/// assert_eq!((found.can_be_won, found.needs_hold), (Some(true), Some(false)));
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub fn probe(level: &Arc<Level>, options: &Options) -> ProbeReport {
    let ((probe, win), work) = run_and_count_work(probe_as_job(GameState::new(level.clone()), options));
    ProbeReport { probe, win, states: work / WORK_PER_STATE }
}

/// Does what [`probe`] does, a slice at a time. Returns what it has shown, and the winning run if it has found one.
pub async fn probe_as_job(start: GameState, options: &Options) -> (Probe, Option<Tape<Buttons>>) {
    if require_target(&start, options.target).is_err() {
        return (Probe { can_be_won: None, needs_hold: None }, None);
    }
    let budget = Budget::new(options);
    let Report { verdict, .. } = final_verdict(&start, budget).await;
    match verdict {
        Verdict::Beatable(win) => {
            let needs_hold = needs_hold(&start, &win, budget).await;
            (Probe { can_be_won: Some(true), needs_hold }, Some(win))
        }
        Verdict::Unbeatable => (Probe { can_be_won: Some(false), needs_hold: None }, None),
        Verdict::Unknown(_) => (Probe { can_be_won: None, needs_hold: None }, None),
    }
}

async fn needs_hold(start: &GameState, win: &Tape<Buttons>, budget: Budget<'_>) -> Option<bool> {
    let mut all_are_proved = true;
    for help in helps_to_test(start.level()).ok()?.iter().filter(|help| help.is_needed) {
        if help.kind == HelpKind::Absent {
            return Some(false);
        }
        match search_for_skip(help, start, &[win], budget).await {
            SkipSearch::Found(_) => return Some(false),
            SkipSearch::ProvedImpossible => {}
            SkipSearch::Undecided(_) => all_are_proved = false,
        }
    }
    all_are_proved.then_some(true)
}
