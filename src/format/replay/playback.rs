//! Plays a replay, and reports whether it is still the run that was recorded.

use std::sync::Arc;

use glam::IVec2;

use super::Replay;
use crate::rules::{GameState, Level, RULES_VERSION, Status, cell_of, step_into};

/// The result of playing a replay to its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playback {
    /// The last state.
    pub end: GameState,
    /// Sentences for the user about what has changed since the recording, and where the run first differs. It is empty
    /// if nothing has changed.
    pub report: Vec<String>,
    /// Whether the level's digest or a checksum differs from the recording, or the recording is damaged.
    pub differs: bool,
}

/// One thing that playing a replay has shown.
pub enum PlaybackNote {
    RulesChanged {
        recorded_version: u32,
    },
    LevelChanged,
    /// A value of `None` is the setting's default.
    TuningChanged {
        setting: String,
        before: Option<String>,
        now: Option<String>,
    },
    /// The checksum at `tick` is wrong, and the player was then in `cell`.
    ChecksumDiffers {
        last_agreed: u32,
        tick: u32,
        cell: IVec2,
    },
    /// The run ended at `tick`, before its last checksum.
    EndedEarly {
        last_agreed: u32,
        tick: u32,
        recorded_end: u32,
    },
    /// Something has changed, but it didn't affect this run.
    ChecksumsAgree,
}

impl Replay {
    /// Plays the replay on `level` until its inputs end or it wins. `on_tick` is called with each new state.
    ///
    /// Returns the last state, and a report of how the level, the rules or the run differ from the recording.
    pub fn play(&self, level: Arc<Level>, on_tick: impl FnMut(&GameState)) -> Playback {
        let level_changed = self.digest.is_some_and(|digest| digest != level.digest());
        let mut notes = Vec::new();
        if let Some(recorded_version) = self.rules.filter(|&version| version != RULES_VERSION) {
            notes.push(PlaybackNote::RulesChanged { recorded_version });
        }
        if level_changed {
            notes.push(PlaybackNote::LevelChanged);
        }
        notes.extend(self.tuning_changes(&level));

        let (end, first_difference) = self.run_and_compare(self.first_state(level), on_tick);
        let damage = self.damage();
        let differs = level_changed || first_difference.is_some() || damage.is_some();
        if let Some(difference) = first_difference {
            notes.push(difference);
        } else if !notes.is_empty() && !self.checksums.is_empty() {
            notes.push(PlaybackNote::ChecksumsAgree);
        }

        let mut report: Vec<String> = notes.iter().map(PlaybackNote::to_string).collect();
        if let Some(damage) = damage {
            report.insert(0, damage.to_string());
        }
        Playback { end, report, differs }
    }

    /// Plays the inputs from the state `first`, and compares the run with the recorded checksums. Returns the last
    /// state, and a note about the first place where the run differs, if it does.
    fn run_and_compare(
        &self,
        first: GameState,
        mut on_tick: impl FnMut(&GameState),
    ) -> (GameState, Option<PlaybackNote>) {
        // Two states take turns to be written, and only the references are swapped, so a tick allocates nothing.
        let mut buffers = [first.clone(), first];
        let [mut state, mut next_state] = buffers.each_mut();
        let mut inputs = self.tape.inputs();
        let mut checksums = self.checksums.iter().peekable();
        let mut last_agreed = 0;
        let mut difference = None;
        loop {
            while difference.is_none()
                && let Some(recorded) = checksums.next_if(|recorded| recorded.tick == state.tick())
            {
                if recorded.checksum == state.checksum() {
                    last_agreed = recorded.tick;
                } else {
                    let cell = cell_of(state.guy().body().centre());
                    difference = Some(PlaybackNote::ChecksumDiffers { last_agreed, tick: recorded.tick, cell });
                }
            }
            if state.status() == Status::Won {
                break;
            }
            let Some(buttons) = inputs.next() else { break };
            step_into(state, buttons, next_state);
            std::mem::swap(&mut state, &mut next_state);
            on_tick(state);
        }
        // A checksum that is left over belongs to a tick that this run never reached.
        if difference.is_none()
            && let Some(unreached) = checksums.last()
        {
            let tick = state.tick();
            difference = Some(PlaybackNote::EndedEarly { last_agreed, tick, recorded_end: unreached.tick });
        }
        (state.clone(), difference)
    }

    /// Lists the tuning settings, such as the height of a jump, whose values in `level` differ from those in the
    /// replay.
    fn tuning_changes(&self, level: &Level) -> Vec<PlaybackNote> {
        // A replay that was typed by hand has no tuning to compare.
        if self.tuning.is_empty() {
            return Vec::new();
        }
        let current = level.settings();
        let value_in = |settings: &[(String, String)], wanted: &str| {
            settings.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.clone())
        };
        // Some settings are listed only when they aren't at their default, so either list may lack a name.
        let only_current = current.iter().filter(|(name, _)| value_in(&self.tuning, name).is_none());
        let mut changes = Vec::new();
        for (name, _) in self.tuning.iter().chain(only_current) {
            let before = value_in(&self.tuning, name);
            let now = value_in(&current, name);
            if before != now {
                changes.push(PlaybackNote::TuningChanged { setting: name.clone(), before, now });
            }
        }
        changes
    }
}
