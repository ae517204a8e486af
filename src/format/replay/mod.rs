//! A replay: the buttons of each tick of a run, with checksums that show whether playing them gives the same run again.

mod file;
mod parse;
mod playback;
mod write;

use std::sync::Arc;

use glam::IVec2;

use super::level::may_have_rooms;
use super::{LevelName, RoomExtent};
use crate::rules::{Buttons, Detail, GameState, Level, Message, RULES_VERSION, Status, step_with};
use crate::timeline::Tape;
pub use parse::ReplayError;
pub use playback::{Playback, PlaybackNote};

/// The newest version of the text format. Version 2 added joined rooms and games, and version 3 added paths that begin
/// with `~`. A replay is written in the oldest version that can hold it.
const FORMAT_VERSION: u32 = 3;
/// A recording has a checksum every this many ticks, and one for its last tick.
const CHECKSUM_INTERVAL: u32 = 30;

/// A run that can be played again. Only the buttons are required, so a few typed lines are a valid replay.
///
/// ```
/// use boxhop::{Status, format::Replay};
///
/// let replay: Replay = "60,R".parse()?;
/// let level = boxhop::start("@..G\n####")?.level().clone();
/// assert_eq!(replay.play(level, |_| {}).end.status(), Status::Won);
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    /// The buttons that are held on each tick.
    pub tape: Tape<Buttons>,
    /// The level that the run was recorded on. In a replay's file, its paths are relative to that file.
    pub level: Option<LevelName>,
    /// Where the player's feet began, in units, if that wasn't the level's start.
    pub start: Option<IVec2>,
    /// Whether the player used rewind or an assist.
    pub assisted: bool,
    /// Whether boxhop recorded this replay, in which case a missing checksum means that it is damaged.
    is_recording: bool,
    /// The version of the rules that it was recorded under.
    rules: Option<u32>,
    /// The digest of the level when it was recorded.
    digest: Option<u64>,
    /// The name and the value of each tuning setting when it was recorded.
    tuning: Vec<(String, String)>,
    /// Sorted by tick.
    checksums: Vec<TickChecksum>,
}

/// The checksum that a recorded run's state had at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct TickChecksum {
    tick: u32,
    checksum: u64,
}

impl TickChecksum {
    /// Takes the checksum of `state`, at its current tick.
    fn of(state: &GameState) -> Self {
        Self { tick: state.tick(), checksum: state.checksum() }
    }
}

/// How a replay shows that some of its lines have been lost.
#[derive(Debug)]
pub enum ReplayDamage {
    Empty,
    NoChecksums,
    ChecksumsEndEarly { last_input: u32, last_checksum: u32 },
    InputsEndEarly { last_input: u32, last_checksum: u32 },
    MissingChecksum { tick: u32 },
}

impl Detail for ReplayDamage {}

impl Replay {
    /// The most ticks that a replay can hold, which is 24 hours of play.
    pub const MAX_TICKS: u32 = 24 * 60 * 60 * 60;

    /// Plays `tape`, the buttons of each tick, from the state `start` until the tape ends or the player wins. Returns
    /// that run as a replay, with checksums of its states that show later whether it still plays the same.
    ///
    /// `name` is stored so that the level can be found again.
    pub fn record(name: &LevelName, start: &GameState, tape: &Tape<Buttons>) -> Self {
        let mut state = start.clone();
        let mut checksums = Vec::new();
        for buttons in tape.inputs().take(Self::MAX_TICKS as usize) {
            if state.status() == Status::Won {
                break;
            }
            if state.tick() > 0 && state.tick().is_multiple_of(CHECKSUM_INTERVAL) {
                checksums.push(TickChecksum::of(&state));
            }
            state = step_with(&state, buttons);
        }
        checksums.push(TickChecksum::of(&state));
        let mut tape = tape.clone();
        tape.truncate(state.tick());

        let level = start.level();
        let began_elsewhere = start.guy() != GameState::new(level.clone()).guy();
        Self {
            tape,
            level: Some(LevelName { extent: extent_to_record(name, level), ..name.clone() }),
            start: began_elsewhere.then(|| start.guy().body().feet()),
            assisted: false,
            is_recording: true,
            rules: Some(RULES_VERSION),
            digest: Some(level.digest()),
            tuning: level.settings(),
            checksums,
        }
    }

    /// Returns the hash of the contents of the level that the run was recorded on, if the replay has it.
    pub(crate) fn digest(&self) -> Option<u64> {
        self.digest
    }

    /// Returns what is wrong if this replay seems to have lost some of its lines, and otherwise `None`.
    ///
    /// An empty replay counts as damaged. So does a recording that lacks a checksum, or whose checksums end before or
    /// after its inputs.
    pub fn damage(&self) -> Option<Message> {
        if *self == Self::default() {
            return Some(ReplayDamage::Empty.into());
        }
        // A replay that was typed by hand needs no checksums.
        if !self.is_recording {
            return None;
        }
        let last_input = self.tape.ticks();
        let damage = match self.checksums.last().map(|last| last.tick) {
            None => ReplayDamage::NoChecksums,
            Some(last_checksum) if last_checksum < last_input => {
                ReplayDamage::ChecksumsEndEarly { last_input, last_checksum }
            }
            Some(last_checksum) if last_checksum > last_input => {
                ReplayDamage::InputsEndEarly { last_input, last_checksum }
            }
            Some(_) => ReplayDamage::MissingChecksum { tick: self.first_tick_missing_checksum()? },
        };
        Some(damage.into())
    }

    /// Finds the first tick before the end at which a recording should have a checksum, but this replay has none.
    fn first_tick_missing_checksum(&self) -> Option<u32> {
        let mut expected_ticks = (CHECKSUM_INTERVAL..self.tape.ticks()).step_by(CHECKSUM_INTERVAL as usize);
        expected_ticks.find(|tick| self.checksums.binary_search_by_key(tick, |recorded| recorded.tick).is_err())
    }

    /// Returns whether the replay has a checksum for its last tick, as a recording does unless it has been cut short.
    pub fn is_complete(&self) -> bool {
        self.checksums.last().is_some_and(|last| last.tick == self.tape.ticks())
    }

    /// Returns whether the replay wins `level` from its start, with exactly the run that was recorded. The version of
    /// the rules may differ, as long as the checksums agree.
    pub fn still_wins(&self, level: &Arc<Level>) -> bool {
        let playback = self.play(level.clone(), |_| {});
        self.start.is_none() && !playback.differs && playback.end.status() == Status::Won
    }

    /// Returns whether this win is better than the `other` win. An unassisted win beats any assisted one, and otherwise
    /// the faster is better.
    pub fn beats(&self, other: &Self) -> bool {
        if self.assisted != other.assisted {
            return other.assisted;
        }
        self.tape.ticks() < other.tape.ticks()
    }

    /// Returns the state in which this replay begins on `level`.
    pub fn first_state(&self, level: Arc<Level>) -> GameState {
        match self.start {
            Some(feet) => GameState::starting_at(level, feet),
            None => GameState::new(level),
        }
    }
}

/// Decides what a replay should say about which rooms make up its `level`, which was loaded as `name`.
///
/// A level of one room is stored as that room alone, so that the replay still plays after the designer has drawn other
/// rooms beside it.
fn extent_to_record(name: &LevelName, level: &Level) -> RoomExtent {
    let has_joined_rooms = !level.terrain().rooms().is_empty();
    if has_joined_rooms {
        name.extent
    } else if name.room.is_none() && may_have_rooms(&name.path) {
        RoomExtent::Alone
    } else {
        // The room is named or the file can't have rooms, so the default already means one room.
        RoomExtent::Automatic
    }
}
