//! How the frames went.

use std::{collections::BTreeMap, time::Duration};

/// Frame times are counted in bins this wide, so that memory doesn't grow with the length of play.
const BIN_MICROS: u64 = 10;

/// Counts of the frames that [`play`](super::play()) drew.
#[derive(Clone, Debug, Default)]
pub struct FrameStats {
    /// Frames drawn.
    pub frames: u64,
    /// The clock's reading when the first frame had been drawn.
    pub first_frame: Duration,
    last_frame: Duration,
    bins: BTreeMap<u64, u64>,
}

impl FrameStats {
    pub(super) fn count_frame(&mut self, now: Duration) {
        if self.frames == 0 {
            self.first_frame = now;
        } else {
            *self.bins.entry(now.saturating_sub(self.last_frame).as_micros() as u64 / BIN_MICROS).or_default() += 1;
        }
        self.frames += 1;
        self.last_frame = now;
    }

    /// The time from one frame to the next that `percent` of the frames kept within.
    pub fn frame_time_percentile(&self, percent: u64) -> Duration {
        let wanted = (self.frames.saturating_sub(1) * percent).div_ceil(100);
        let mut seen = 0;
        let bin = self.bins.iter().find(|&(_, count)| {
            seen += count;
            seen >= wanted
        });
        Duration::from_micros(bin.map_or(0, |(bin, _)| bin * BIN_MICROS))
    }
}
