//! A run, as its inputs and enough else to tell whether playing them again gives the same run.

mod file;
mod playback;
mod syntax;

use std::sync::Arc;

use glam::IVec2;

use super::{LevelName, RoomExtent, level::may_have_rooms};
use crate::rules::{Buttons, GameState, Level, RULES_VERSION, Status, step_with};
use crate::timeline::Tape;
pub use playback::Playback;

/// Ticks between checksums.
const CHECK_INTERVAL: u32 = 30;

/// A replay. Only the tape is required, so input lines alone are one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    /// The buttons of each tick.
    pub tape: Tape<Buttons>,
    /// The level that it was recorded on. In a file, its paths lead from the file's folder.
    pub level: Option<LevelName>,
    /// Where the guy's feet began, in units, if not at the level's start.
    pub start: Option<IVec2>,
    /// Whether rewind or an assist was used.
    pub assisted: bool,
    /// Whether boxhop wrote it, so that it must have all its checksums.
    is_recording: bool,
    rules: Option<u32>,
    digest: Option<u64>,
    tuning: Vec<(String, String)>,
    /// In order of tick.
    checksums: Vec<(u32, u64)>,
}

impl Replay {
    /// The most ticks that a replay can hold: 24 hours.
    pub const MAX_TICKS: u32 = 24 * 60 * 60 * 60;

    /// Runs `tape` from `start`, up to its end or a win, and notes checksums on the way.
    pub fn record(name: &LevelName, start: &GameState, tape: &Tape<Buttons>) -> Self {
        let level = start.level();
        let moved = start.guy() != GameState::new(level.clone()).guy();
        let (mut state, mut checksums) = (start.clone(), Vec::new());
        for buttons in tape.inputs().take(Self::MAX_TICKS as usize) {
            if state.status() == Status::Won {
                break;
            }
            if state.tick() > 0 && state.tick().is_multiple_of(CHECK_INTERVAL) {
                checksums.push((state.tick(), state.checksum()));
            }
            state = step_with(&state, buttons);
        }
        checksums.push((state.tick(), state.checksum()));
        let mut tape = tape.clone();
        tape.truncate(state.tick());
        Self {
            tape,
            level: Some(LevelName { extent: extent_of(name, level), ..name.clone() }),
            start: moved.then(|| start.guy().body().feet()),
            assisted: false,
            is_recording: true,
            rules: Some(RULES_VERSION),
            digest: Some(level.digest()),
            tuning: level.settings(),
            checksums,
        }
    }

    /// The digest of the level that it was recorded on, if it says.
    pub(crate) fn digest(&self) -> Option<u64> {
        self.digest
    }

    /// What a recording has lost, if its checksums aren't those that its inputs call for.
    pub fn damage(&self) -> Option<String> {
        let (end, checked) = (self.tape.ticks(), self.checksums.last().map(|&(tick, _)| tick));
        let has_check = |tick: &u32| self.checksums.binary_search_by_key(tick, |&(tick, _)| tick).is_ok();
        let loss = match checked {
            _ if *self == Self::default() => return Some("this replay is empty".into()),
            _ if !self.is_recording => return None,
            None => "is cut short: it has no `check` lines".into(),
            Some(last) if last < end => {
                format!(
                    "is cut short, or was added to: its inputs go on to tick {end}, but its `check` lines end at {last}"
                )
            }
            Some(last) if last > end => {
                format!("has lost inputs: they end at tick {end}, but its `check` lines go on to {last}")
            }
            Some(_) => {
                let lost = (CHECK_INTERVAL..end).step_by(CHECK_INTERVAL as usize).find(|tick| !has_check(tick))?;
                format!("has lost its `check` line for tick {lost}")
            }
        };
        Some(format!("this recording {loss}"))
    }

    /// Whether it ends as a recording does, with a checksum of its last tick.
    pub fn is_complete(&self) -> bool {
        self.checksums.last().is_some_and(|&(tick, _)| tick == self.tape.ticks())
    }

    /// Whether it is still, on `level`, the win from the start that it was, whichever rules it was recorded under.
    pub fn still_wins(&self, level: &Arc<Level>) -> bool {
        let playback = self.play(level.clone(), |_| {});
        self.start.is_none() && !playback.differs && playback.end.status() == Status::Won
    }

    /// Whether this is the better of two wins: one without assists always is, and otherwise the faster.
    pub fn beats(&self, other: &Self) -> bool {
        (self.assisted, self.tape.ticks()) < (other.assisted, other.tape.ticks())
    }

    /// Its first state on `level`.
    pub fn first_state(&self, level: Arc<Level>) -> GameState {
        match self.start {
            Some(feet) => GameState::starting_at(level, feet),
            None => GameState::new(level),
        }
    }
}

/// A run in a lone room stays one, if others are later drawn beside it.
fn extent_of(name: &LevelName, level: &Level) -> RoomExtent {
    match name.room {
        _ if !level.terrain().rooms().is_empty() => name.extent,
        None if may_have_rooms(&name.path) => RoomExtent::Alone,
        _ => RoomExtent::Automatic,
    }
}
