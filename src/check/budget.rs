//! The options, with the clock running.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::options::{Deaths, Limit, Options};

/// However short the search is to be, a proof may take this long.
const PROOF_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub options: &'a Options,
    /// A search gives up after this many turns of getting no nearer.
    pub patience: u32,
    /// Whether a verdict may go on past a death.
    pub deaths: Deaths,
    /// The states that earlier searches have had.
    pub spent: u64,
    /// When it began, and how long it lasts.
    pub clock: Option<(Instant, Duration)>,
}

impl<'a> Budget<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            patience: u32::MAX,
            deaths: Deaths::Count,
            spent: 0,
            clock: options.time.map(|time| (Instant::now(), time)),
        }
    }

    pub fn time(self) -> Duration {
        self.clock.map(|(_, time)| time).unwrap_or_default()
    }

    /// The time that is left, if it has a limit.
    pub fn left(self) -> Option<Duration> {
        self.clock.map(|(began, time)| time.saturating_sub(began.elapsed()))
    }

    /// What is left when so many states have been `spent` in all.
    pub fn after(self, spent: u64) -> Self {
        Self { spent, ..self }
    }

    /// One of so many equal `parts` of the time that is left.
    pub fn share(self, parts: u32) -> Self {
        Self { clock: self.left().map(|left| (Instant::now(), left / parts)), ..self }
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
    pub fn poll_seldom(&self, count: usize) -> Result<(), Limit> {
        if count % 4096 == 4095 { self.poll() } else { Ok(()) }
    }

    /// Whether a search that has looked at `states` has had so many `quarters` of its time or of its states.
    pub fn has_used(&self, quarters: u32, states: u64) -> bool {
        self.options.states.is_some_and(|most| states >= most.saturating_sub(self.spent) / 4 * u64::from(quarters))
            || self.clock.is_some_and(|(began, time)| began.elapsed() >= time / 4 * quarters)
    }

    /// Fails if a search that has used this much must stop.
    pub fn allows(&self, states: u64, bytes: usize) -> Result<(), Limit> {
        if self.options.states.is_some_and(|most| self.spent + states >= most) {
            Err(Limit::States)
        } else if bytes >= self.options.memory {
            Err(Limit::Memory)
        } else {
            self.poll()
        }
    }
}
