//! Finds *skips*: wins that do without a key, a switch, a power or a move, or without anything that `needs` lists.
//!
//! For each such help, it makes two copies of the level. In the *forbidding* copy, using the help kills the player. In
//! the *lacking* copy, the help is removed, which also catches indirect help, such as a lever that opens a gate. A run is
//! a skip if it wins in both copies and in the real level.
//!
//! Touching a key or a switch isn't using it, so for those a win in the lacking copy and in the real level is enough.

mod bypass;
mod helps;

use super::analysis::halt_if_stopped;
use super::findings::{Finding, FindingKind, HelpKind};
use super::progress::Progress;
use super::report::Stage;
use crate::check::budget::Budget;
use crate::check::jobs::{self, BoxedJob, in_parallel};
use crate::check::options::Limit;
use crate::check::report::Verdict;
use crate::check::verdict::verdict_from;
use crate::rules::{Buttons, GameState, Status, states_along, step_with};
use crate::timeline::Tape;
use helps::LevelHelp;
pub use helps::{NeedError, helps_to_test, is_listed, possible_needs, validate_needs};

/// The stall limit of a search for a win without some help.
const STALL_LIMIT: u32 = 400;

/// Looks for a skip of each help in the level of `start`, and publishes them in `progress`. The run `win` and the
/// `known_runs` are tried before any search.
pub async fn find_skips(
    start: &GameState,
    win: &Tape<Buttons>,
    known_runs: &[Tape<Buttons>],
    budget: Budget<'_>,
    width: usize,
    progress: &Progress,
) {
    let helps = helps_to_test(start.level()).unwrap_or_default();
    let runs: Vec<&Tape<Buttons>> = std::iter::once(win).chain(known_runs).collect();
    let groups_of = |kind: &LevelHelp| -> Vec<usize> {
        (0..helps.len()).filter(|&group| helps[group].parent_kind() == Some(kind.name.as_str())).collect()
    };
    let test = |index: usize| -> BoxedJob<bool> {
        let (help, runs) = (&helps[index], &runs);
        Box::pin(async move {
            let search = search_for_skip(help, start, runs, budget).await;
            halt_if_stopped(budget).await;
            match search {
                SkipSearch::Found(skip) => {
                    progress.set_findings_of_job(Stage::FindingSkips, index, vec![*skip]);
                    return true;
                }
                SkipSearch::Undecided(Limit::Memory) => progress.cut_short(Stage::FindingSkips),
                SkipSearch::Undecided(_) | SkipSearch::ProvedImpossible => {}
            }
            false
        })
    };
    // A win can do without every key only if it can do without the keys of each colour, so those are tested first.
    let (smallest, whole_kinds): (Vec<usize>, Vec<usize>) =
        (0..helps.len()).partition(|&index| groups_of(&helps[index]).is_empty());
    let results = in_parallel(width, smallest.iter().map(|&index| test(index)).collect()).await;
    let is_skipped =
        |group: &usize| smallest.iter().zip(&results).any(|(index, &is_skipped)| index == group && is_skipped);
    let tests =
        whole_kinds.into_iter().filter(|&index| groups_of(&helps[index]).iter().all(is_skipped)).map(test).collect();
    in_parallel(width, tests).await;
}

/// Returns the skips of what `needs` lists in the level of `start`, which `win` wins.
pub async fn skips_of_needs(start: &GameState, win: &Tape<Buttons>, budget: Budget<'_>) -> Vec<Finding> {
    let mut skips = Vec::new();
    for help in helps_to_test(start.level()).unwrap_or_default() {
        if help.is_needed
            && help.kind != HelpKind::Absent
            && let SkipSearch::Found(skip) = search_for_skip(&help, start, &[win], budget).await
        {
            skips.push(*skip);
        }
    }
    halt_if_stopped(budget).await;
    skips
}

/// Removes from `findings` each skip that another implies. If the player can do without every key, it isn't news that
/// they can do without the red one.
pub fn distinct_skips(mut findings: Vec<Finding>) -> Vec<Finding> {
    let whole_kind = |finding: &Finding| match &finding.kind {
        FindingKind::Skip { without, help: HelpKind::WholeKind { .. }, is_needed, .. } => {
            Some((without.clone(), *is_needed))
        }
        _ => None,
    };
    let skipped_kinds: Vec<(String, bool)> = findings.iter().filter_map(whole_kind).collect();
    findings.retain(|finding| match finding.kind {
        FindingKind::Skip {
            help: HelpKind::Tag { kind, .. } | HelpKind::LegendKey { kind, .. }, is_needed, ..
        } => {
            // A warning must not hide an error.
            !skipped_kinds.iter().any(|(skipped, is_error)| skipped == kind && (*is_error || !is_needed))
        }
        _ => true,
    });
    findings
}

/// How the search for a win without some help has ended.
pub enum SkipSearch {
    Found(Box<Finding>),
    /// It is proved that the level can't be won without the help.
    ProvedImpossible,
    Undecided(Limit),
}

/// Looks for a run that wins from `start` without `help`. It tries `known_runs` before it searches.
pub async fn search_for_skip(
    help: &LevelHelp,
    start: &GameState,
    known_runs: &[&Tape<Buttons>],
    budget: Budget<'_>,
) -> SkipSearch {
    let level = start.level();
    let move_name = help.entities.is_empty().then_some(help.name.as_str());
    let forbidding = level.with_help_forbidden(&help.entities, move_name).map(GameState::new);
    let lacking = level.with_help_removed(&help.entities, move_name).map(GameState::new);
    let (Some(forbidding), Some(lacking)) = (forbidding, lacking) else {
        return SkipSearch::Undecided(Limit::Exhausted);
    };
    let is_trigger = help.entities.iter().any(|&id| level.part(id).tag.is_some());
    let must_win_in = if is_trigger { vec![&lacking, start] } else { vec![&forbidding, &lacking, start] };

    // A run is best if the player takes the very same path with the help as without, for then its replay shows the skip.
    let mut skip: Option<Tape<Buttons>> = None;
    let mut is_clear = false;
    let mut known_runs = known_runs.iter().map(|&run| run.clone());
    // The run that is found in one copy may fail in another, and the other copy is then searched.
    let mut copies = if is_trigger { [&lacking, &forbidding] } else { [&forbidding, &lacking] }.into_iter();
    while !is_clear {
        let run = if let Some(run) = known_runs.next() {
            run
        } else if let Some(copy) = copies.next() {
            let report = verdict_from(copy, Budget { stall_limit: STALL_LIMIT, ..budget.for_deathless_win() }).await;
            // A skip of a key or a switch needn't win in the forbidding copy, so a proof about that copy rules none out.
            let must_win_here = must_win_in.iter().any(|&other| std::ptr::eq(other, copy));
            match report.verdict {
                Verdict::Beatable(run) => run,
                Verdict::Unknown(limit) if skip.is_none() => return SkipSearch::Undecided(limit),
                Verdict::Unbeatable if skip.is_none() && must_win_here => return SkipSearch::ProvedImpossible,
                Verdict::Unknown(_) | Verdict::Unbeatable => break,
            }
        } else {
            break;
        };
        if wins_in_all(&must_win_in, &run).await {
            let path_from = |start| states_along(start, run.inputs()).map(|state| state.guy().position);
            is_clear = !is_trigger || path_from(start).eq(path_from(&lacking));
            skip = Some(run.clone());
        }
    }
    let Some(run) = skip else { return SkipSearch::Undecided(Limit::Exhausted) };
    let (cell, bypass) = bypass::locate(help, start, if is_trigger { &lacking } else { start }, &run);
    let kind = FindingKind::Skip { without: help.name.clone(), help: help.kind, is_needed: help.is_needed, bypass };
    SkipSearch::Found(Box::new(Finding::new(kind, cell, start.clone(), run)))
}

/// Returns whether `run` wins without a death from each of `starts`.
async fn wins_in_all(starts: &[&GameState], run: &Tape<Buttons>) -> bool {
    for &start in starts {
        let mut state = start.clone();
        for buttons in run.inputs() {
            if state.status() != Status::Playing {
                break;
            }
            state = step_with(&state, buttons);
        }
        jobs::work(state.tick().into()).await;
        if state.status() != Status::Won {
            return false;
        }
    }
    true
}
