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
mod findings;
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

use std::sync::Arc;

use super::audit::audit_run;
use super::budget::Budget;
use super::options::{Deaths, Limit, Options};
use super::proof::Prover;
use super::report::{Report, Verdict};
use super::search::WaypointMap;
use super::target::Target;
use super::verdict::{final_verdict, require_target};
use crate::rules::{Buttons, GameState, Level, Problem};
use crate::timeline::Tape;
use atlas::ReachabilityGraph;
pub use findings::{EASY_WINDOW_TICKS, Finding, FindingKind, Fix, Playtest, Slack};
use findings::{EXPLORING, MEASURING};
use purse::PlaytestBudget;

/// After so many turns of getting no nearer, the search for a win makes way for that for a fix.
const FIRST_PATIENCE: u32 = 15_000;
const WINNING: &str = "looking for a win";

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
    playtest_with_progress(level, options, &|_| {})
}

/// [`playtest`], which will `tell` what it has so far whenever the rest may take a while.
pub(crate) fn playtest_with_progress(
    level: &Arc<Level>,
    options: &Options,
    tell: &dyn Fn(&Playtest),
) -> Result<Playtest, Problem> {
    let (start, options) = (&GameState::new(level.clone()), &Options { target: Target::Win, ..options.clone() });
    require_target(start, Target::Win)?;
    let offers = skips::offers(level)?;
    let purse = &PlaytestBudget::new(Budget::new(options));
    purse.begin(WINNING);
    let report = purse.verdict(FIRST_PATIENCE, 1, |budget| final_verdict(start, budget));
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
        found.report = purse.verdict(u32::MAX, 1, |budget| final_verdict(start, budget));
        found.findings.splice(
            ..0,
            dying(start, &found.report).filter(|_| found.findings.iter().all(|it| it.kind != FindingKind::Dying)),
        );
    }
    if let Some(win) = found.report.tape().cloned() {
        found.findings.clear();
        tell(&found);
        purse.begin(EXPLORING);
        if explore(start, &win, purse, &mut found, tell).is_err() {
            purse.give_up();
        }
        purse.begin("looking for skips");
        found.findings.extend(skips::find(start, &win, &offers, purse));
    }
    (found.report.states, found.unfinished) = (purse.spent(), purse.unfinished());
    found.report.contradiction = purse.contradiction().cloned();
    found.complete = found.unfinished.is_empty();
    Ok(found)
}

/// Fails if a name in the `needs` or the `optional` of `level` is unknown, or names nothing that helps the player.
pub(crate) fn validate_needs(level: &Level) -> Result<(), Problem> {
    if !level.spec().needs.is_empty() || !level.spec().optional.is_empty() {
        skips::offers(level)?;
    }
    Ok(())
}

fn dying(start: &GameState, report: &Report) -> Option<Finding> {
    let (tape, cell) = report.dying.clone().zip(report.cell)?;
    let text = format!("he wins by dying at {cell}; if that is meant, add \"death\" to `needs`");
    let text = start.level().terrain().with_room_names(&text);
    Some(Finding { kind: FindingKind::Dying, cell, text, start: start.clone(), tape })
}

/// Adds the traps, the slack and the easiest route of a level that has this `win`.
fn explore(
    start: &GameState,
    win: &Tape<Buttons>,
    purse: &PlaytestBudget,
    found: &mut Playtest,
    tell: &dyn Fn(&Playtest),
) -> Result<(), Limit> {
    let budget = purse.budget().for_proof();
    let proof = Prover::new(start, budget)?;
    let mut bound = proof.reachable_set(Deaths::Respawn, budget)?;
    if let Err(contradiction) = audit_run(&proof, &bound, win) {
        purse.drop_proofs(contradiction);
        bound = proof.reachable_set(Deaths::Respawn, purse.budget())?;
    }
    let places = WaypointMap::new(&proof, &bound, budget)?;
    let mut atlas = ReachabilityGraph::new(&places, purse);
    atlas.follow(0, win)?;
    atlas.explore();
    found.findings = traps::find(&mut atlas, win, purse);
    tell(found);
    purse.begin(MEASURING);
    let (slack, hops) = slack::find(&mut atlas, purse).ok_or(Limit::Time)?;
    (found.slack, found.unfinished) = (Some(slack), purse.unfinished());
    tell(found);
    // It finds nothing wrong, so a report is complete without it.
    found.route = route::follow(&atlas, &hops, &PlaytestBudget::new(purse.budget().time_share(4)));
    Ok(())
}
