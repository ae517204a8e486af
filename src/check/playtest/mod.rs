//! Finds the mistakes that designers make in a level that can be won, and a mend for one that can't.
//!
//! 1. The verdict gives a winning run, or else `fixes` looks for a small change that has one.
//! 2. The `atlas` explores from that run, and keeps each place where he stood and each hop from ledge to ledge.
//! 3. `traps` looks for a way on from each place, and `slack` for the route of hops whose hardest press is easiest.
//!    `route` makes one run of those hops.
//! 4. `skips` asks for the verdict again, with each thing that helps him forbidden in turn.
//!
//! Every finding has a run, which is played again on its own level before it is reported.

mod atlas;
mod fixes;
mod ledges;
mod pilot;
mod purse;
mod route;
mod situation;
mod skips;
mod slack;
mod traps;
mod windows;

use std::{fmt, sync::Arc};

use glam::IVec2;

use super::budget::Budget;
use super::fit::Retuning;
use super::options::{Limit, Options};
use super::proof::{Deaths, Proof};
use super::search::Places;
use super::target::Target;
use super::verdict::{Report, Verdict, require_target, weighed_verdict};
use crate::rules::{Buttons, GameState, Level, Problem};
use crate::timeline::Tape;
use atlas::Atlas;
use purse::Purse;

/// A press with more ticks than this to be made in is easy, and isn't measured further.
pub const EASY: u32 = 30;
/// After so many turns of getting no nearer, the search for a win makes way for that for a fix.
const FIRST_PATIENCE: u32 = 15_000;
const WINNING: &str = "looking for a win";

/// What [`playtest`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playtest {
    /// As from [`check`](super::check()).
    pub report: Report,
    /// Traps first.
    pub findings: Vec<Finding>,
    /// How hard the easiest route is, if it can be won.
    pub slack: Option<Slack>,
    /// A win by the ledges of that route, if one was found.
    pub route: Option<Tape<Buttons>>,
    /// False if a limit ended it with places left to look at.
    pub complete: bool,
    /// What each limit cut short, such as `measuring slack`.
    pub unfinished: Vec<String>,
}

/// One mistake, or one mend.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Which, and what more is known of it.
    pub kind: Kind,
    /// The column and row to look at.
    pub cell: IVec2,
    /// One sentence.
    pub text: String,
    /// Where its run begins. For a fix, that is in the mended level.
    pub start: GameState,
    /// A run that shows it.
    pub tape: Tape<Buttons>,
}

/// What a [`Finding`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// The run brings him, alive, to where he can't win any more, even by dying.
    Trap {
        /// Otherwise it is only that no way on was found.
        proved: bool,
        /// All that he can be in from there, row by row, if that is a trap however he comes to it.
        cells: Vec<IVec2>,
    },
    /// The run wins without some help that the level offers.
    Skip {
        /// A move, a kind, a tag or a legend's key.
        without: String,
        /// Whether the level's `needs` name it.
        is_needed: bool,
    },
    /// The run wins by dying, and no other was found.
    Dying,
    /// The run wins after this change.
    Fix(Fix),
}

/// A small change to a level.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// These settings of `[tuning]`.
    Tuning(Retuning),
    /// Ground in this cell.
    Solid(IVec2),
    /// Nothing in this cell.
    Empty(IVec2),
}

/// The hardest press of the easiest route that was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slack {
    /// Each can be made on more than [`EASY`] ticks in a row.
    Easy,
    /// It can be made on so many ticks in a row, in this cell.
    Tight(u32, IVec2),
}

impl Kind {
    /// `trap`, `skip`, `dying` or `fix`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Trap { .. } => "trap",
            Self::Skip { .. } => "skip",
            Self::Dying => "dying",
            Self::Fix(_) => "fix",
        }
    }
}

impl fmt::Display for Slack {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Easy => write!(out, "every press can be made on over {EASY} ticks in a row"),
            Self::Tight(1, cell) => write!(out, "the hardest press, at {cell}, can be made on just 1 tick"),
            Self::Tight(ticks, cell) => {
                write!(out, "the hardest press, at {cell}, can be made on {ticks} ticks in a row")
            }
        }
    }
}

impl Finding {
    /// Whether it is certain that the level is wrong.
    pub fn is_error(&self) -> bool {
        matches!(self.kind, Kind::Trap { proved: true, .. } | Kind::Skip { is_needed: true, .. })
    }
}

/// Plays `level` as a tester would. It fails if there is no goal, or if `needs` names what is nowhere.
///
/// ```
/// use boxhop::check::playtest::{Kind, playtest};
///
/// let pit = boxhop::start(&format!("......\n@....G\n{}######", "##..##\n".repeat(4)))?;
/// let found = playtest(pit.level(), &boxhop::check::Options::states(100_000))?;
/// assert!(found.complete && matches!(found.findings[0].kind, Kind::Trap { proved: true, .. }));
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub fn playtest(level: &Arc<Level>, options: &Options) -> Result<Playtest, Problem> {
    playtest_aloud(level, options, &|_| {})
}

/// [`playtest`], which will `tell` what it has so far whenever the rest may take a while.
pub(crate) fn playtest_aloud(
    level: &Arc<Level>,
    options: &Options,
    tell: &dyn Fn(&Playtest),
) -> Result<Playtest, Problem> {
    let (start, options) = (&GameState::new(level.clone()), &Options { target: Target::Win, ..options.clone() });
    require_target(start, Target::Win)?;
    let offers = skips::offers(level)?;
    let purse = &Purse::new(Budget::new(options));
    purse.begin(WINNING);
    let report = purse.verdict(FIRST_PATIENCE, 1, |budget| weighed_verdict(start, budget));
    let mut found =
        Playtest { report, findings: Vec::new(), slack: None, route: None, complete: false, unfinished: Vec::new() };
    let is_open = |report: &Report| report.verdict == Verdict::Unknown(Limit::States) && !purse.is_empty();
    if found.report.tape().is_none() {
        if !is_open(&found.report) {
            tell(&found);
        }
        purse.begin("looking for a fix");
        found.findings.extend(dying(start, &found.report).or_else(|| fixes::find(start, &found.report, purse)));
    }
    if is_open(&found.report) {
        tell(&found);
        purse.begin(WINNING);
        found.report = purse.verdict(u32::MAX, 1, |budget| weighed_verdict(start, budget));
        found.findings.splice(
            ..0,
            dying(start, &found.report).filter(|_| found.findings.iter().all(|it| it.kind != Kind::Dying)),
        );
    }
    if let Some(win) = found.report.tape().cloned() {
        found.findings.clear();
        tell(&found);
        purse.begin("exploring");
        if explore(start, &win, purse, &mut found, tell).is_err() {
            purse.give_up();
        }
        purse.begin("looking for skips");
        found.findings.extend(skips::find(start, &win, &offers, purse));
    }
    (found.report.states, found.unfinished) = (purse.spent(), purse.unfinished());
    found.complete = found.unfinished.is_empty();
    Ok(found)
}

fn dying(start: &GameState, report: &Report) -> Option<Finding> {
    let (tape, cell) = report.dying.clone().zip(report.cell)?;
    let text = format!("he wins by dying at {cell}; if that is meant, add \"death\" to `needs`");
    let text = start.level().terrain().naming_rooms(&text);
    Some(Finding { kind: Kind::Dying, cell, text, start: start.clone(), tape })
}

/// Adds the traps, the slack and the easiest route of a level that has this `win`.
fn explore(
    start: &GameState,
    win: &Tape<Buttons>,
    purse: &Purse,
    found: &mut Playtest,
    tell: &dyn Fn(&Playtest),
) -> Result<(), Limit> {
    // Even with no time left, the win itself is measured.
    let budget = Budget::new(purse.options()).for_proof();
    let proof = Proof::new(start, budget)?;
    let bound = proof.bound(Deaths::Count, budget)?;
    let places = Places::new(&proof, &bound, budget)?;
    let mut atlas = Atlas::new(&places, purse);
    atlas.follow(0, win);
    atlas.explore();
    found.findings = traps::find(&mut atlas, win, purse);
    tell(found);
    purse.begin("measuring slack");
    let (slack, hops) = slack::find(&mut atlas, purse);
    found.slack = Some(slack);
    tell(found);
    // It finds nothing wrong, so a report is complete without it.
    found.route = route::follow(&atlas, &hops, &Purse::new(purse.budget().share(4)));
    Ok(())
}
