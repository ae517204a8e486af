//! Times a run. Cutscenes are not counted, so watching one costs no more time than skipping it.

use std::ops::Range;
use std::sync::Arc;

use crate::rules::{Buttons, GameState, Level, states_along};
use crate::timeline::Tape;

/// The time that a run took. It is displayed as minutes, seconds and hundredths, such as `1:02.50`.
#[derive(Clone, Copy)]
pub struct RunTime {
    pub ticks: u32,
}

/// Remembers which ticks of a run were spent in cutscenes, so that they can be left out of its time.
#[derive(Clone, Default)]
pub struct Stopwatch {
    /// The ticks of each cutscene, in order.
    cutscenes: Vec<Range<u32>>,
}

impl Stopwatch {
    /// Records whether the tick that starts at `state` is part of a cutscene. Anything that was recorded about later
    /// ticks is forgotten, since the run must have been rewound.
    pub fn record_tick(&mut self, state: &GameState) {
        let tick = state.tick();
        let earlier_count = self.cutscenes.partition_point(|cutscene| cutscene.start < tick);
        self.cutscenes.truncate(earlier_count);

        match self.cutscenes.last_mut() {
            // The last cutscene reaches this tick, so it either goes on through the tick or ends here.
            Some(last) if last.end >= tick => last.end = if state.is_in_cutscene() { tick + 1 } else { tick },
            _ if state.is_in_cutscene() => self.cutscenes.push(tick..tick + 1),
            _ => {}
        }
    }

    /// Returns the time of a run that has lasted `ticks`, not counting the ticks that were spent in cutscenes.
    pub fn time_at(&self, ticks: u32) -> RunTime {
        let ticks_in = |cutscene: &Range<u32>| cutscene.end.min(ticks).saturating_sub(cutscene.start);
        let cutscene_ticks: u32 = self.cutscenes.iter().map(ticks_in).sum();
        RunTime { ticks: ticks - cutscene_ticks }
    }

    /// Returns the time of the run that `tape` records, not counting cutscenes. If `level` has any cutscenes, this
    /// plays the whole run to find them.
    pub fn time_of_run(level: &Arc<Level>, tape: &Tape<Buttons>) -> RunTime {
        let mut stopwatch = Self::default();
        if level.has_cutscenes() {
            let start = GameState::new(level.clone());
            for state in states_along(&start, tape.inputs()).take(tape.ticks() as usize) {
                stopwatch.record_tick(&state);
            }
        }
        stopwatch.time_at(tape.ticks())
    }
}
