//! Finds design mistakes in a level that can be won, and suggests a fix for a level that can't.
//!
//! # How it works
//!
//! 1. It searches for a winning run, as [`check`](super::check()) does. If it finds none, `fixes` looks for a small
//!    change to the level that allows one, and the playtest ends.
//! 2. `graph` explores outward from the winning run. It records each place where the player can stand, and each *hop*,
//!    which is a jump, fall or walk from one ledge to another.
//! 3. `traps` searches for a win from each of those places. A place with no win is a *trap*, or soft lock.
//! 4. `slack` measures how exactly each hop must be timed, and finds the route whose hardest press is easiest.
//! 5. `skips` searches for a win again and again, each time with one move or helpful entity forbidden.
//!
//! The stages share one budget. Every finding comes with a run, which is replayed before the finding is reported.

mod budget;
mod changes;
mod findings;
mod fixes;
mod graph;
mod ledges;
mod skips;
mod slack;
mod traps;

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
use budget::PlaytestBudget;
pub use findings::{
    AfterDeath, EASY_WINDOW_TICKS, EntityChange, Finding, FindingKind, Fix, HelpKind, Playtest, Slack, Stage,
    TightestTiming, TrapEvidence,
};
use graph::ReachabilityGraph;
pub(crate) use skips::{NeedError, validate_needs};

/// The first search for a win gives up after this many turns without progress, to leave time to look for a fix.
const FIRST_SEARCH_STALL_LIMIT: u32 = 15_000;

/// Plays `level` as a tester would, and reports its soft locks, its skips and its tightest timing. If no win is found,
/// it suggests a fix instead.
///
/// It fails if the level has no goal, or if its `needs` or `optional` has a name that can't be used.
///
/// ```
/// use boxhop::check::playtest::{FindingKind, playtest};
///
/// let pit = boxhop::start(&format!("......\n@....G\n{}######", "##..##\n".repeat(4)))?;
/// let found = playtest(pit.level(), &boxhop::check::Options::states(100_000))?;
/// assert!(found.complete && matches!(found.findings[0].kind, FindingKind::Trap { proved: true, .. }));
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub fn playtest(level: &Arc<Level>, options: &Options) -> Result<Playtest, Problem> {
    playtest_with_progress(level, options, &|_| {})
}

/// Runs [`playtest`], and calls `on_progress` with the results so far before each stage that may be slow.
pub(crate) fn playtest_with_progress(
    level: &Arc<Level>,
    options: &Options,
    on_progress: &dyn Fn(&Playtest),
) -> Result<Playtest, Problem> {
    let start = GameState::new(level.clone());
    let options = Options { target: Target::Win, ..options.clone() };
    require_target(&start, Target::Win)?;
    let helps = skips::helps_to_test(level)?;
    let budget = PlaytestBudget::new(Budget::new(&options));

    let mut found = find_win_or_fix(&start, &budget, on_progress);
    if let Some(win) = found.report.tape().cloned() {
        // The level can be won after all, so any fix that was found on the way isn't needed.
        found.findings.clear();
        on_progress(&found);
        if find_traps_and_slack(&start, &win, &budget, &mut found, on_progress).is_err() {
            budget.mark_stage_unfinished();
        }
        budget.begin_stage(Stage::FindingSkips);
        found.findings.extend(skips::find_skips(&start, &win, &helps, &budget));
    }
    found.report.states = budget.states_spent();
    found.report.contradiction = budget.contradiction().cloned();
    found.unfinished = budget.unfinished_stages();
    found.complete = found.unfinished.is_empty();
    Ok(found)
}

/// Searches for a win from `start`, and for a fix if there seems to be none.
///
/// The first search gives up early if it stalls. The search for a fix comes next, since that is what the designer of an
/// impossible level needs. Any budget that is left then goes to a second search for a win, which doesn't give up.
fn find_win_or_fix(start: &GameState, budget: &PlaytestBudget, on_progress: &dyn Fn(&Playtest)) -> Playtest {
    let search_for_win = |stall_limit| {
        budget.begin_stage(Stage::FindingWin);
        budget.run_check(budget.remaining(), stall_limit, |share| final_verdict(start, share))
    };
    // A search that stalls reports the same limit as one that runs out of states.
    let gave_up_early = |report: &Report| report.verdict == Verdict::Unknown(Limit::States) && !budget.must_stop();

    let mut found = Playtest::with_verdict(search_for_win(FIRST_SEARCH_STALL_LIMIT));
    if found.report.tape().is_some() {
        return found;
    }
    if !gave_up_early(&found.report) {
        on_progress(&found);
    }
    budget.begin_stage(Stage::FindingFix);
    if let Some(finding) = win_by_dying(start, &found.report).or_else(|| fixes::find_fix(start, &found.report, budget))
    {
        found.findings.push(finding);
    }

    if gave_up_early(&found.report) {
        on_progress(&found);
        found.report = search_for_win(u32::MAX);
        let is_dying_known = found.findings.iter().any(|finding| finding.kind == FindingKind::Dying);
        if !is_dying_known && let Some(finding) = win_by_dying(start, &found.report) {
            found.findings.insert(0, finding);
        }
    }
    found
}

/// Returns a finding if the only win in `report` is one in which the player dies on the way.
fn win_by_dying(start: &GameState, report: &Report) -> Option<Finding> {
    Some(Finding::new(FindingKind::Dying, report.cell?, start.clone(), report.dying.clone()?))
}

/// Explores a level, starting from the winning run `win`, and adds three results to `found`. They are its traps, where
/// the player can no longer win; its easiest route; and its slack, which is how many ticks of leeway the hardest press
/// of that route has.
///
/// It fails if a limit leaves it no way to go on. Whatever it has added by then still holds.
fn find_traps_and_slack(
    start: &GameState,
    win: &Tape<Buttons>,
    budget: &PlaytestBudget,
    found: &mut Playtest,
    on_progress: &dyn Fn(&Playtest),
) -> Result<(), Limit> {
    budget.begin_stage(Stage::Exploring);
    let proof_budget = budget.remaining().for_proof();
    let prover = Prover::new(start, proof_budget)?;
    let mut reachable = prover.reachable_set(Deaths::Respawn, proof_budget)?;
    // If the winning run goes where the proof says that no run can, some declaration is false, and no proof holds.
    if let Err(contradiction) = audit_run(&prover, &reachable, win) {
        budget.disable_proofs(contradiction);
        reachable = prover.reachable_set(Deaths::Respawn, budget.remaining())?;
    }
    let waypoints = WaypointMap::new(&prover, &reachable, proof_budget)?;
    let mut graph = ReachabilityGraph::new(&waypoints, budget);
    graph.add_run(graph::START_VISIT, win)?;
    graph.explore();

    found.findings = traps::find_traps(&mut graph, win, budget);
    on_progress(found);

    budget.begin_stage(Stage::MeasuringSlack);
    let easiest = slack::find_easiest_route(&mut graph, budget).ok_or(Limit::Time)?;
    found.slack = Some(easiest.narrowest.as_slack());
    found.tightest_button = easiest.narrowest.button;
    found.unfinished = budget.unfinished_stages();
    on_progress(found);

    // The route's run only illustrates the slack. It gets a separate budget, a quarter of the time that is left, so that
    // running out doesn't make the report incomplete.
    let route_budget = PlaytestBudget::new(budget.remaining().time_share(4));
    found.route = slack::join_into_run(&graph, &easiest.steps, &route_budget);
    Ok(())
}
