//! Finds *skips*: wins that do without a move or an entity that the level offers.
//!
//! For each such help, it makes two copies of the level. In the *forbidding* copy, using the help kills the player. In
//! the *lacking* copy, the help is removed, which also catches indirect help, such as a lever that opens a gate. A run is
//! a skip if it wins in both copies and in the real level.

mod helps;

use glam::IVec2;

use super::budget::PlaytestBudget;
use super::changes::player_cell;
use super::findings::{Finding, FindingKind};
use crate::check::verdict::verdict_from;
use crate::rules::{Buttons, GameState, Status, step_with};
use crate::timeline::Tape;
use helps::LevelHelp;
pub use helps::{NeedError, helps_to_test, validate_needs};

/// The stall limit of a search for a win without some help.
const STALL_LIMIT: u32 = 4_000;
/// The stall limit of that search if the level's `needs` lists the help, so that a skip would be an error.
const NEEDED_HELP_STALL_LIMIT: u32 = 12_000;

/// Looks for skips: wins that do without one of `helps`, the moves and entities that the level offers. Returns a
/// finding for each, with those that the level lists as needed first. `win` is a run that wins from `start`.
pub fn find_skips(
    start: &GameState,
    win: &Tape<Buttons>,
    helps: &[LevelHelp],
    budget: &PlaytestBudget,
) -> Vec<Finding> {
    let mut skips: Vec<Finding> = Vec::new();
    for help in helps {
        // Trying the wins that are already known costs no states, so only running out of time ends the loop.
        if budget.must_stop() && budget.remaining().for_proof().poll().is_err() {
            break;
        }
        // If the player can do without every spring, it isn't news that they can do without some of them.
        let is_implied = help.parent_kind().is_some_and(|kind| skips.iter().any(|skip| is_skip_of(skip, kind)));
        if is_implied && !help.is_needed {
            continue;
        }
        if let Some(skip) = find_skip_of(help, start, win, &skips, budget) {
            skips.push(skip);
        }
    }
    skips.sort_by_key(|skip| !skip.is_error());
    skips
}

/// Returns whether `finding` says that the level can be won without the move or entity called `help_name`.
fn is_skip_of(finding: &Finding, help_name: &str) -> bool {
    matches!(&finding.kind, FindingKind::Skip { without, .. } if without == help_name)
}

/// Looks for a run that wins from `start` without `help`, which is a move or a group of entities, and returns it as a
/// finding. It tries the usual `win` and the runs of `earlier_skips` before it searches.
fn find_skip_of(
    help: &LevelHelp,
    start: &GameState,
    win: &Tape<Buttons>,
    earlier_skips: &[Finding],
    budget: &PlaytestBudget,
) -> Option<Finding> {
    let move_name = help.entities.is_empty().then_some(help.name.as_str());
    // A run must win in two copies of the level. In `forbidding`, using the help kills the player. In `lacking`, the
    // help is gone, which also rules out indirect use, such as a lever that opens a gate.
    let forbidding = GameState::new(start.level().with_help_forbidden(&help.entities, move_name)?);
    let lacking = GameState::new(start.level().with_help_removed(&help.entities, move_name)?);
    let is_skip = |tape: &Tape<Buttons>| {
        let wins_from = |start| play_until_death_or_win(start, tape).status() == Status::Won;
        wins_from(&forbidding) && wins_from(&lacking) && wins_from(start)
    };

    let mut known_wins = std::iter::once(win).chain(earlier_skips.iter().map(|skip| &skip.tape));
    let tape = match known_wins.find(|tape| is_skip(tape)) {
        Some(tape) => tape.clone(),
        None => {
            let stall_limit = if help.is_needed { NEEDED_HELP_STALL_LIMIT } else { STALL_LIMIT };
            let tape = search_for_win(&forbidding, stall_limit, budget)?;
            // If that run uses the help indirectly, search again in the copy where there is no help to use.
            if is_skip(&tape) { tape } else { search_for_win(&lacking, stall_limit, budget).filter(is_skip)? }
        }
    };
    let kind = FindingKind::Skip { without: help.name.clone(), help: help.kind, is_needed: help.is_needed };
    Some(Finding::new(kind, cell_to_mark(help, start, &forbidding, win), start.clone(), tape))
}

/// Searches for a win without a death from `start`, in up to half of the time that is left.
///
/// The search gives up after `stall_limit` turns in a row that bring it no nearer to its target.
fn search_for_win(start: &GameState, stall_limit: u32, budget: &PlaytestBudget) -> Option<Tape<Buttons>> {
    if budget.must_stop() {
        return None;
    }
    let share = budget.half_of_remaining_time();
    budget.run_check(share, stall_limit, |limits| verdict_from(start, limits.for_deathless_win())).tape().cloned()
}

/// Chooses the cell to show the designer when the level can be won without `help`, a move or a group of entities.
///
/// For a move, that is where the usual `win` first uses it, or else the level's start. For entities, it is the cell of
/// the one nearest to that place.
///
/// `forbidding` is the start of a copy of the level in which using the help kills the player. So the first use is where
/// `win` dies in that copy.
fn cell_to_mark(help: &LevelHelp, start: &GameState, forbidding: &GameState, win: &Tape<Buttons>) -> IVec2 {
    let end = play_until_death_or_win(forbidding, win);
    let first_use = if end.status() == Status::Dead { player_cell(&end) } else { start.level().start() };
    let entity_cells = help.entities.iter().map(|&id| start.entity(id).body().standing_cell());
    let cell = entity_cells.min_by_key(|cell| cell.manhattan_distance(first_use)).unwrap_or(first_use);
    cell.clamp(IVec2::ZERO, start.level().terrain().size() - 1)
}

/// Plays `tape` from `start`, and returns the state at the player's first death or win, or else at the end of the tape.
fn play_until_death_or_win(start: &GameState, tape: &Tape<Buttons>) -> GameState {
    let mut state = start.clone();
    for buttons in tape.inputs() {
        if state.status() != Status::Playing {
            break;
        }
        state = step_with(&state, buttons);
    }
    state
}
