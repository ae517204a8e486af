//! The options, with the clock running.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::options::{Deaths, Limit, Options};

/// However short the search is to be, a proof may take this long.
const PROOF_TIME: Duration = Duration::from_secs(1);
/// About as much work, counted in states.
const PROOF_STATES: u64 = 100_000;
/// Flooding and mapping this many spots takes about as long as trying one state.
const SPOTS_PER_STATE: u64 = 10;

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub options: &'a Options,
    /// A search gives up after this many turns of getting no nearer.
    pub stall_limit: u32,
    /// Whether a verdict may go on past a death.
    pub deaths: Deaths,
    /// Whether a proof is tested against real play before it is reported.
    pub audits_proofs: bool,
    /// Whether to prove nothing, since real play has contradicted a proof in this level.
    pub proofs_disabled: bool,
    /// The states that earlier searches have had.
    pub states_spent: u64,
    /// When it began, and how long it lasts.
    pub clock: Option<(Instant, Duration)>,
}

impl<'a> Budget<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            stall_limit: u32::MAX,
            deaths: Deaths::Respawn,
            audits_proofs: true,
            proofs_disabled: false,
            states_spent: 0,
            clock: options.time.map(|time| (Instant::now(), time)),
        }
    }

    pub fn time_limit(self) -> Duration {
        self.clock.map(|(_, time)| time).unwrap_or_default()
    }

    /// The time that is left, if it has a limit.
    pub fn time_left(self) -> Option<Duration> {
        self.clock.map(|(began, time)| time.saturating_sub(began.elapsed()))
    }

    /// What is left when so many states have been `spent` in all.
    pub fn with_states_spent(self, spent: u64) -> Self {
        Self { states_spent: spent, ..self }
    }

    /// One of so many equal `parts` of the time that is left.
    pub fn time_share(self, parts: u32) -> Self {
        Self { clock: self.time_left().map(|left| (Instant::now(), left / parts)), ..self }
    }

    /// For a search that wants only a win with no death. Its proofs merely end it early, and are never reported.
    pub fn for_deathless_win(self) -> Self {
        Self { deaths: Deaths::EndTheRun, audits_proofs: false, ..self }
    }

    /// For what must be done before any search.
    pub fn for_proof(self) -> Self {
        Self { clock: self.clock.map(|(began, time)| (began, time.max(PROOF_TIME))), ..self }
    }

    /// For a flood, which must leave time for the search.
    pub fn for_flood(self) -> Self {
        Self { clock: self.clock.map(|(began, time)| (began, (time / 2).max(PROOF_TIME))), ..self }
    }

    /// Fails once it is time to stop.
    pub fn poll(&self) -> Result<(), Limit> {
        if self.options.cancel.load(Ordering::Relaxed) {
            Err(Limit::Cancelled)
        } else if self.clock.is_some_and(|(began, time)| began.elapsed() >= time) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }

    /// [`poll`](Self::poll) for a tight loop, which passes its `count`.
    #[inline]
    pub fn poll_occasionally(&self, count: usize) -> Result<(), Limit> {
        if count % 4096 == 4095 { self.poll() } else { Ok(()) }
    }

    /// Whether a search that has looked at `states` has had so many `quarters` of its time or of its states.
    pub fn has_used_quarters(&self, quarters: u32, states: u64) -> bool {
        self.options
            .states
            .is_some_and(|most| states >= most.saturating_sub(self.states_spent) / 4 * u64::from(quarters))
            || self.clock.is_some_and(|(began, time)| began.elapsed() >= time / 4 * quarters)
    }

    /// Fails if so many `bytes` are more than the limit of memory. Call it before they are allocated.
    pub fn allows_bytes(&self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.options.memory { Err(Limit::Memory) } else { Ok(()) }
    }

    /// Fails if working on so many `spots` of a grid is more work than the limit of states allows.
    pub fn allows_spots(&self, spots: usize) -> Result<(), Limit> {
        match self.options.states {
            Some(most) if spots as u64 / SPOTS_PER_STATE > most.max(PROOF_STATES) => Err(Limit::States),
            _ => Ok(()),
        }
    }

    /// Fails if a search that has used this much must stop.
    pub fn allows(&self, states: u64, bytes: usize) -> Result<(), Limit> {
        if self.options.states.is_some_and(|most| self.states_spent + states >= most) {
            Err(Limit::States)
        } else if bytes >= self.options.memory {
            Err(Limit::Memory)
        } else {
            self.poll()
        }
    }
}
