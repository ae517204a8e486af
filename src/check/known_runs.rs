//! Takes a run that is already known, such as a designer's own win or a game's ghost, as proof that a level can be won.

use super::doubts;
use super::options::Options;
use super::report::Report;
use super::target::Target;
use super::winning::allows_death;
use crate::rules::{Buttons, GameState, Status, step_with};
use crate::timeline::Tape;

/// A known run that has been played from the start of a check.
struct Playthrough {
    /// The run, up to the tick at which it reaches the target. It is `None` if it never does.
    success: Option<Tape<Buttons>>,
    /// The tick of the run at which the player last respawned, if they died at all.
    last_respawn: Option<u32>,
}

/// Returns a beatable verdict if one of the known runs in `options` reaches the target from `start`.
///
/// A run with deaths counts if the level allows them, or if its last life reaches the target when played alone.
pub(super) fn verdict_from_known_runs(start: &GameState, options: &Options) -> Option<Report> {
    let is_acceptable = |run: &Tape<Buttons>| {
        let mut holds_from_last = run.runs().map(|(_, ticks)| ticks).collect::<Vec<u32>>().into_iter().rev();
        // Reaching the target may cut the last hold short.
        holds_from_last.next();
        holds_from_last.all(|ticks| ticks >= options.hold) && !doubts::touches_left_out_thing(start, run)
    };
    for run in &options.known_runs {
        let mut played = play(start, run, options.target);
        if let Some(respawn) = played.last_respawn
            && !allows_death(start.level())
        {
            let last_life = run.inputs().skip(respawn as usize).map(|buttons| (buttons, 1)).collect();
            played = play(start, &last_life, options.target);
            played.success.take_if(|_| played.last_respawn.is_some());
        }
        if let Some(success) = played.success.filter(is_acceptable) {
            return Some(Report::beatable(success, 0));
        }
    }
    None
}

/// Returns the first known run in `options` that reaches the target from `start`, whether or not the player dies.
pub(super) fn known_run_with_deaths(start: &GameState, options: &Options) -> Option<Tape<Buttons>> {
    options.known_runs.iter().find_map(|run| play(start, run, options.target).success)
}

fn play(start: &GameState, run: &Tape<Buttons>, target: Target) -> Playthrough {
    let mut state = start.clone();
    let mut last_respawn = None;
    for (ticks_played, buttons) in (1..).zip(run.inputs()) {
        let was_dead = state.status() == Status::Dead;
        state = step_with(&state, buttons);
        if was_dead {
            last_respawn = Some(ticks_played);
        }
        if target.is_reached(&state) {
            let mut success = run.clone();
            success.truncate(ticks_played);
            return Playthrough { success: Some(success), last_respawn };
        }
    }
    Playthrough { success: None, last_respawn }
}
