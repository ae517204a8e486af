//! Measures frame times.

use std::collections::BTreeMap;
use std::time::Duration;

/// The width of one bin of the histogram. Frame times are binned so that memory doesn't grow with the length of play.
const BIN_MICROSECONDS: u64 = 10;

/// The number and the timing of the frames that [`play`](super::play()) drew.
#[derive(Clone, Debug, Default)]
pub struct FrameStats {
    /// The number of frames drawn.
    pub frames: u64,
    /// The time from the start until the first frame had been drawn.
    pub first_frame: Duration,
    last_frame: Duration,
    /// A histogram of the times between consecutive frames: the count in each bin, by the bin's number.
    histogram: BTreeMap<u64, u64>,
}

impl FrameStats {
    /// Records that a frame was finished at the time `now`, and adds the time since the last frame to the histogram.
    pub(crate) fn count_frame(&mut self, now: Duration) {
        if self.frames == 0 {
            self.first_frame = now;
        } else {
            let frame_time = now.saturating_sub(self.last_frame);
            let bin = frame_time.as_micros() as u64 / BIN_MICROSECONDS;
            *self.histogram.entry(bin).or_default() += 1;
        }
        self.frames += 1;
        self.last_frame = now;
    }

    /// Returns a percentile of the time between consecutive frames: 50 gives the median, and 100 the longest.
    pub fn frame_time_percentile(&self, percent: u64) -> Duration {
        let intervals = self.frames.saturating_sub(1);
        let rank = (intervals * percent).div_ceil(100);
        let mut counted = 0;
        for (bin, count) in &self.histogram {
            counted += count;
            if counted >= rank {
                return Duration::from_micros(bin * BIN_MICROSECONDS);
            }
        }
        Duration::ZERO
    }
}
