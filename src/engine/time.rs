//! Turns real time into fixed ticks and evenly spaced frames.

use std::time::Duration;

const NANOS_PER_SECOND: u64 = 1_000_000_000;
/// A frame that is later than planned by more than this means that the process was suspended, not that it is slow.
const STALL_THRESHOLD: Duration = Duration::from_millis(250);
/// If the frames fall behind schedule by less than this, the next ones come sooner to catch up.
const MAX_CATCH_UP: Duration = Duration::from_millis(50);

/// A fixed-timestep accumulator: it converts elapsed time into a whole number of ticks, and carries the remainder.
#[derive(Debug)]
pub(crate) struct Timestep {
    last_time: Duration,
    /// Elapsed time that hasn't become a tick yet. It is in billionths of a tick, so that nothing is lost to rounding.
    remainder: u64,
}

impl Timestep {
    /// Makes an accumulator that counts ticks from the time `now`.
    pub fn new(now: Duration) -> Self {
        // When the frame rate equals the tick rate, starting half-way through a tick keeps jitter from giving one
        // frame no ticks and the next frame two.
        Self { last_time: now, remainder: NANOS_PER_SECOND / 2 }
    }

    /// Returns how many ticks to run for the time that has passed since the last call.
    ///
    /// A very long gap counts as one `frame_period`, so that the game doesn't race ahead after it was suspended.
    pub fn take_due_ticks(&mut self, now: Duration, ticks_per_second: u32, frame_period: Duration) -> u64 {
        // A browser's first frame can have a timestamp earlier than the moment at which it was requested.
        let mut elapsed = now.saturating_sub(self.last_time);
        self.last_time += elapsed;
        if elapsed > frame_period + STALL_THRESHOLD {
            elapsed = frame_period;
        }
        self.remainder += elapsed.as_nanos() as u64 * u64::from(ticks_per_second);
        let due = self.remainder / NANOS_PER_SECOND;
        self.remainder %= NANOS_PER_SECOND;
        due
    }

    /// Returns how much of a tick has passed since the last one, from 0 to 1. Drawing uses it to move things smoothly
    /// between ticks.
    pub fn fraction(&self) -> f32 {
        self.remainder as f32 / NANOS_PER_SECOND as f32
    }
}

/// Rounds a display's reported refresh rate up by one if that gives a common rate, such as 60 or 144.
///
/// Windows rounds rates down, so that 59.94 Hz is reported as 59. A frame cap of 59 would miss one frame a second.
pub(super) fn nominal_refresh_rate(reported: u32) -> u32 {
    let next = reported.saturating_add(1);
    // Common rates are multiples of 15 (60, 75, 165), of 12 (72, 144) or of 50 (100, 200).
    let is_common_rate = next.is_multiple_of(15) || next.is_multiple_of(12) || next.is_multiple_of(50);
    if is_common_rate { next } else { reported }
}

/// A schedule of evenly spaced frames.
#[derive(Debug)]
pub(crate) struct FrameCap {
    period: Duration,
    deadline: Duration,
}

impl FrameCap {
    /// Makes a schedule that starts at `now`, with no limit on the frame rate.
    pub fn new(now: Duration) -> Self {
        Self { period: Duration::ZERO, deadline: now }
    }

    /// Returns the planned time from one frame to the next. It is zero if the frame rate isn't limited.
    pub fn period(&self) -> Duration {
        self.period
    }

    /// Limits the frame rate. A rate of 0 removes the limit.
    pub fn set_rate(&mut self, frames_per_second: u32) {
        self.period = Duration::from_secs(1).checked_div(frames_per_second).unwrap_or_default();
    }

    /// Advances the schedule by one frame, and returns the time at which that frame should start.
    ///
    /// The deadline moves by a whole period, so oversleeping once doesn't lower the frame rate. If the frames have
    /// fallen far behind, the schedule restarts from `now`.
    pub fn next_deadline(&mut self, now: Duration) -> Duration {
        self.deadline += self.period;
        if self.deadline + MAX_CATCH_UP < now {
            self.deadline = now;
        }
        self.deadline
    }
}
