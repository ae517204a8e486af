//! Tracks how much of a check's time, states and memory is left.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::options::{Deaths, Limit, Options};

/// A proof may always take this long, even if the time limit is shorter.
const MIN_PROOF_TIME: Duration = Duration::from_secs(1);
/// A proof may always do as much work as searching this many states, even if the limit of states is lower.
const MIN_PROOF_STATES: u64 = 100_000;
/// Flood-filling and mapping this many grid spots takes about as long as searching one state.
const SPOTS_PER_STATE: u64 = 10;

/// A time limit that has started to run.
#[derive(Clone, Copy)]
pub struct TimeLimit {
    began: Instant,
    length: Duration,
}

impl TimeLimit {
    fn from_now(length: Duration) -> Self {
        Self { began: Instant::now(), length }
    }
}

/// The limits on one piece of work in a check. A caller hands a changed copy to each smaller piece of work.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub options: &'a Options,
    /// A search gives up after this many turns in a row that bring it no nearer to its target.
    pub stall_limit: u32,
    /// Whether a verdict considers runs in which the player dies and respawns.
    pub deaths: Deaths,
    /// Whether a proof is tested against real play before it is reported.
    pub audits_proofs: bool,
    /// Whether nothing may be proved, because real play has already contradicted a proof in this level.
    pub proofs_disabled: bool,
    /// How many states earlier searches have used from the limit.
    pub states_spent: u64,
    pub clock: Option<TimeLimit>,
}

impl<'a> Budget<'a> {
    /// Starts the clock on the limits in `options`.
    pub fn new(options: &'a Options) -> Self {
        Self::with_clock(options, options.time.map(TimeLimit::from_now))
    }

    /// Makes a budget of the limits in `options`, whose time limit is already running as `clock`.
    pub fn with_clock(options: &'a Options, clock: Option<TimeLimit>) -> Self {
        Self {
            options,
            stall_limit: u32::MAX,
            deaths: Deaths::Respawn,
            audits_proofs: true,
            proofs_disabled: false,
            states_spent: 0,
            clock,
        }
    }

    /// Returns the whole length of the time limit, or zero if there is none.
    pub fn time_limit(self) -> Duration {
        self.clock.map_or(Duration::ZERO, |clock| clock.length)
    }

    /// Returns the time that is left, or `None` if there is no time limit.
    pub fn time_left(self) -> Option<Duration> {
        self.clock.map(|clock| clock.length.saturating_sub(clock.began.elapsed()))
    }

    /// Returns this budget with the total of states used so far set to `states_spent`.
    pub fn with_states_spent(self, states_spent: u64) -> Self {
        Self { states_spent, ..self }
    }

    /// Divides the remaining time into equal `parts`, and returns a budget with one of them.
    pub fn time_share(self, parts: u32) -> Self {
        let clock = self.time_left().map(|left| TimeLimit::from_now(left / parts));
        Self { clock, ..self }
    }

    /// Returns the budget for a search that accepts only a win without a death. Its proofs only serve to end the search
    /// early and are never reported, so they aren't tested against real play.
    pub fn for_deathless_win(self) -> Self {
        Self { deaths: Deaths::EndTheRun, audits_proofs: false, ..self }
    }

    /// Returns the budget for a proof, in which a short time limit is extended to [`MIN_PROOF_TIME`].
    pub fn for_proof(self) -> Self {
        let clock = self.clock.map(|clock| TimeLimit { length: clock.length.max(MIN_PROOF_TIME), ..clock });
        Self { clock, ..self }
    }

    /// Returns the budget for a proof's flood fill: half of the time limit, so that the search gets the other half, but
    /// at least [`MIN_PROOF_TIME`].
    pub fn for_flood(self) -> Self {
        let clock = self.clock.map(|clock| TimeLimit { length: (clock.length / 2).max(MIN_PROOF_TIME), ..clock });
        Self { clock, ..self }
    }

    /// Fails if the check has been cancelled or its time has run out.
    pub fn poll(&self) -> Result<(), Limit> {
        if self.options.cancel.load(Ordering::Relaxed) {
            Err(Limit::Cancelled)
        } else if self.clock.is_some_and(|clock| clock.began.elapsed() >= clock.length) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }

    /// Checks for cancellation and the time limit once in 4,096 iterations of a loop, because reading the clock is
    /// slow.
    #[inline]
    pub fn poll_occasionally(&self, iteration: usize) -> Result<(), Limit> {
        if iteration % 4096 == 4095 { self.poll() } else { Ok(()) }
    }

    /// Checks for cancellation and the time limit once in 64 iterations, for a loop whose iterations are slow.
    #[inline]
    pub fn poll_often(&self, iteration: usize) -> Result<(), Limit> {
        if iteration % 64 == 63 { self.poll() } else { Ok(()) }
    }

    /// Returns whether a search has used up `quarters` fourths of its limit of states, or of its time. For example, 2
    /// asks whether half is gone. `states` is how many game states it has looked at.
    pub fn has_used_quarters(&self, quarters: u32, states: u64) -> bool {
        if let Some(max_states) = self.options.states {
            let available = max_states.saturating_sub(self.states_spent);
            if states >= available / 4 * u64::from(quarters) {
                return true;
            }
        }
        self.clock.is_some_and(|clock| clock.began.elapsed() >= clock.length / 4 * quarters)
    }

    /// Fails if `bytes` is more than the memory limit. Call this before allocating them.
    pub fn allows_bytes(&self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.options.memory { Err(Limit::Memory) } else { Ok(()) }
    }

    /// Fails if a proof that covers this many `spots` (places on its grid) is too much work. The limit is given in game
    /// states searched, so spots are converted at a fixed rate. That bounds a proof even when there is no time limit.
    pub fn allows_spots(&self, spots: usize) -> Result<(), Limit> {
        let equivalent_states = spots as u64 / SPOTS_PER_STATE;
        match self.options.states {
            Some(max_states) if equivalent_states > max_states.max(MIN_PROOF_STATES) => Err(Limit::States),
            _ => Ok(()),
        }
    }

    /// Fails with the limit that stops a search which has looked at `states` and holds `bytes` of memory.
    pub fn allows(&self, states: u64, bytes: usize) -> Result<(), Limit> {
        if self.options.states.is_some_and(|max_states| self.states_spent + states >= max_states) {
            Err(Limit::States)
        } else if bytes >= self.options.memory {
            Err(Limit::Memory)
        } else {
            self.poll()
        }
    }
}
