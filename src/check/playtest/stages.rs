//! The order of a playtest's stages, and which of them run side by side.

use super::analysis::{Analysis, halt_if_stopped};
use super::findings::{Finding, FindingKind};
use super::graph::{ReachabilityGraph, START, Ways};
use super::memory::Memory;
use super::progress::Progress;
use super::report::Stage;
use super::slack::{find_easiest_route, join_into_run};
use super::traps::{TrapFinder, add_runs_to_missed_ledges};
use super::{fixes, skips, warnings};
use crate::check::audit::audit_run;
use crate::check::budget::Budget;
use crate::check::jobs::{self, BoxedJob, in_parallel};
use crate::check::options::{Deaths, Limit, Options};
use crate::check::proof::Prover;
use crate::check::report::{Report, Verdict};
use crate::check::search::WaypointMap;
use crate::check::verdict::final_verdict;
use crate::rules::{Buttons, GameState};
use crate::timeline::Tape;

/// The first search for a win gives up after this many turns without progress, to leave time to look for a fix.
const FIRST_SEARCH_STALL_LIMIT: u32 = 15_000;
/// Traps are first looked for once this many situations are known, and again whenever that number has doubled. So a
/// small budget still finds those near the start.
const SITUATIONS_BEFORE_FIRST_TRAPS: usize = 128;
/// The memory is split in this many shares: the graph, the searches for skips, and the other searches with their maps.
const MEMORY_SHARES: usize = 4;
/// The most searches of one stage that run at once.
const MAX_SEARCH_WIDTH: usize = 8;
/// A search is given room for this many times the memory of a proof, and at least [`MIN_SEARCH_MEMORY`].
const PROOFS_PER_SEARCH: usize = 16;
const MIN_SEARCH_MEMORY: usize = 32 << 20;

/// Playtests the level of `start`, and publishes the results in `progress`.
pub async fn run_all_stages(start: &GameState, budget: Budget<'_>, memory: &Memory, progress: &Progress) {
    // After the verdict, the playtester counts the work of all jobs together, and each search gets a share of the memory.
    let memory_per_stage = budget.options.memory / MEMORY_SHARES;
    let memory_wanted = (PROOFS_PER_SEARCH * Prover::bytes(start.level())).max(MIN_SEARCH_MEMORY);
    let search_width = (memory_per_stage / memory_wanted).clamp(1, MAX_SEARCH_WIDTH);
    let options = Options {
        states: None,
        memory: memory_per_stage / search_width,
        known_runs: Vec::new(),
        ..budget.options.clone()
    };
    let job_budget = Budget { options: &options, ..budget };

    progress.set_findings(Stage::ReadingLevel, warnings::read_level(start, None));
    let report = find_win_or_fix(start, budget, job_budget, search_width, progress).await;
    let Some(win) = report.tape() else { return };
    progress.set_findings(Stage::FindingFix, Vec::new());
    progress.set_findings(Stage::ReadingLevel, warnings::read_level(start, Some(win)));

    let known_runs = &budget.options.known_runs;
    let find_skips = async {
        skips::find_skips(start, win, known_runs, job_budget, search_width, progress).await;
        progress.finish(Stage::FindingSkips);
    };
    let explore = async {
        // Whatever this leaves undone stays unfinished.
        _ = analyse_and_explore(start, win, job_budget, search_width, memory, progress).await;
    };
    in_parallel(2, vec![Box::pin(explore), Box::pin(find_skips)]).await;
}

/// Searches for a win from `start` within `budget`, and for a fix within `job_budget` if there seems to be none.
///
/// The first search gives up early if it stalls. The search for a fix comes next, since that is what the designer of an
/// impossible level needs. Any budget that is left then goes to a second search for a win, which doesn't give up.
async fn find_win_or_fix(
    start: &GameState,
    budget: Budget<'_>,
    job_budget: Budget<'_>,
    search_width: usize,
    progress: &Progress,
) -> Report {
    let first = final_verdict(start, Budget { stall_limit: FIRST_SEARCH_STALL_LIMIT, ..budget }).await;
    // A search that stalls reports the same limit as one that runs out of states.
    let has_stalled = first.verdict == Verdict::Unknown(Limit::States) && budget.allows(first.states, 0).is_ok();
    publish_verdict(start, &first, progress);
    if first.tape().is_some() {
        return first;
    }
    if first.dying.is_none() {
        progress.expect(&[Stage::FindingFix]);
        jobs::pause().await;
        progress.set_findings(
            Stage::FindingFix,
            Vec::from_iter(fixes::find_fix(start, &first, job_budget, search_width).await),
        );
        progress.finish(Stage::FindingFix);
    }
    if !has_stalled {
        return first;
    }
    progress.resume(Stage::FindingWin);
    let second = final_verdict(start, budget.with_states_spent(progress.states_spent())).await;
    publish_verdict(start, &second, progress);
    second
}

/// Publishes `report`, along with the stages that follow from it.
fn publish_verdict(start: &GameState, report: &Report, progress: &Progress) {
    let dying = report.dying.clone().zip(report.cell);
    let dying = dying.map(|(tape, cell)| Finding::new(FindingKind::Dying, cell, start.clone(), tape));
    progress.set_findings(Stage::FindingWin, Vec::from_iter(dying));
    progress.set_verdict(report.clone());
    match report.verdict {
        Verdict::Beatable(_) => progress.expect(&[
            Stage::Exploring,
            Stage::FindingTraps,
            Stage::FindingSkips,
            Stage::MeasuringSlack,
            Stage::CheckingPickUps,
            Stage::CheckingRoute,
        ]),
        Verdict::Unknown(limit) if limit != Limit::Exhausted => progress.cut_short(Stage::FindingWin),
        _ => {}
    }
    progress.finish(Stage::FindingWin);
}

/// Runs every stage that needs the reachability graph. `win` is a run that wins from `start`.
async fn analyse_and_explore(
    start: &GameState,
    win: &Tape<Buttons>,
    mut budget: Budget<'_>,
    search_width: usize,
    memory: &Memory,
    progress: &Progress,
) -> Result<(), Limit> {
    // The verdict is worth showing before anything else is done.
    jobs::pause().await;
    let prover = Prover::new(start, budget)?;
    let mut reachable = prover.reachable_set(Deaths::Respawn, budget).await?;
    // If the winning run goes where the proof says that no run can, some declaration is false, and no proof holds.
    if let Err(contradiction) = audit_run(&prover, &reachable, win) {
        progress.disable_proofs(contradiction);
        budget.proofs_disabled = true;
        reachable = prover.reachable_set(Deaths::Respawn, budget).await?;
    }
    jobs::work(win.ticks().into()).await;
    let waypoints = WaypointMap::new(&prover, &reachable, budget)?;
    let analysis = Analysis::new(&waypoints, &reachable, budget, search_width);

    let mut graph = ReachabilityGraph::new(&analysis);
    graph.add_run(START, win).await;
    let mut traps = TrapFinder::default();
    let ways = explore_and_find_traps(&mut graph, &mut traps, memory, progress).await;
    add_runs_to_missed_ledges(&mut graph, &ways).await;
    let ways = explore_and_find_traps(&mut graph, &mut traps, memory, progress).await;
    progress.finish(Stage::Exploring);
    progress.finish(Stage::FindingTraps);

    let check_pick_ups = async {
        warnings::check_pick_ups(&graph, progress).await;
        halt_if_stopped(budget).await;
        progress.finish(Stage::CheckingPickUps);
    };
    let jobs: Vec<BoxedJob<()>> =
        vec![Box::pin(measure_route(&graph, &ways, memory, progress)), Box::pin(check_pick_ups)];
    in_parallel(2, jobs).await;
    Ok(())
}

/// Expands the situations of `graph` and tests its suspects, until neither adds anything. Returns its ways to the goal.
async fn explore_and_find_traps(
    graph: &mut ReachabilityGraph<'_>,
    traps: &mut TrapFinder,
    memory: &Memory,
    progress: &Progress,
) -> Ways {
    let memory_limit = graph.analysis.budget.options.memory * graph.analysis.search_width;
    let mut expanded_at_next_test = SITUATIONS_BEFORE_FIRST_TRAPS.max(2 * graph.expanded_count());
    loop {
        let has_room = graph.bytes() < memory_limit;
        if has_room && !graph.is_fully_explored() && graph.expanded_count() < expanded_at_next_test {
            graph.explore_a_batch(memory).await;
            continue;
        }
        let ways = traps.test_suspects(graph, progress).await;
        if graph.is_fully_explored() {
            return ways;
        }
        if !has_room {
            progress.cut_short(Stage::Exploring);
            return ways;
        }
        expanded_at_next_test = 2 * graph.expanded_count();
    }
}

/// Finds the easiest route and its slack, and then the blind jumps and long waits along it.
async fn measure_route(graph: &ReachabilityGraph<'_>, ways: &Ways, memory: &Memory, progress: &Progress) {
    let route = find_easiest_route(graph, memory, |route| progress.offer_route(route)).await;
    if let Some(route) = &route {
        progress.offer_route(route);
    }
    progress.finish(Stage::MeasuringSlack);
    if let Some(route) = &route {
        let join = async { progress.set_route_run(join_into_run(graph, route).await) };
        let check =
            async { progress.set_findings(Stage::CheckingRoute, warnings::check_route(graph, ways, route).await) };
        in_parallel(2, vec![Box::pin(check), Box::pin(join)]).await;
    }
    progress.finish(Stage::CheckingRoute);
}
