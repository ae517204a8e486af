//! The time that a run counts as: its ticks, less those of cutscenes.

use std::ops::Range;
use std::sync::Arc;

use crate::rules::{Buttons, GameState, Level, states_along};
use crate::timeline::Tape;

/// The ticks of a run that were only watched.
#[derive(Clone, Default)]
pub struct Stopwatch(Vec<Range<u32>>);

impl Stopwatch {
    /// Notes the step that is taken from `state`, and forgets any later ones.
    pub fn note(&mut self, state: &GameState) {
        let tick = state.tick();
        self.0.truncate(self.0.partition_point(|span| span.start < tick));
        let last = self.0.last_mut().filter(|span| span.end >= tick);
        match (last, state.is_in_cutscene()) {
            (Some(span), is_watched) => span.end = tick + u32::from(is_watched),
            (None, true) => self.0.push(tick..tick + 1),
            (None, false) => {}
        }
    }

    /// What it shows after so many `ticks`.
    pub fn at(&self, ticks: u32) -> u32 {
        ticks - self.0.iter().map(|span| span.end.min(ticks).saturating_sub(span.start)).sum::<u32>()
    }

    /// What it shows at the end of `tape`.
    pub fn of_run(level: &Arc<Level>, tape: &Tape<Buttons>) -> u32 {
        let mut stopwatch = Self::default();
        if level.has_cutscenes() {
            let start = GameState::new(level.clone());
            states_along(&start, tape.inputs()).take(tape.ticks() as usize).for_each(|state| stopwatch.note(&state));
        }
        stopwatch.at(tape.ticks())
    }
}

/// Minutes, seconds and hundredths.
pub fn display(ticks: u32) -> String {
    format!("{}:{:02}.{:02}", ticks / 3600, ticks / 60 % 60, ticks % 60 * 100 / 60)
}
