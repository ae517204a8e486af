//! Rewind. Every input is kept, but only a bounded number of states, called *snapshots*. Any other state is recomputed
//! from the snapshot before it.

use std::fmt;

use super::Tape;

/// The number of ticks between the snapshots that are taken during play.
const SNAPSHOT_INTERVAL: u32 = 60;
/// Within this many ticks of the present, snapshots are kept about equally densely. Older ones thin out with age.
const RECENT_TICKS: u64 = 60 * SNAPSHOT_INTERVAL as u64;
/// The start, the latest snapshot, and one between them that can be dropped.
const MIN_CAPACITY: usize = 3;

/// The past of a run, which can be rewound to any tick in bounded memory. `S` is a state, and `I` is one tick's input.
///
/// ```
/// use boxhop::timeline::History;
///
/// let add = |total: &i32, input: i32| total + input;
/// let mut history = History::new(0, add, 16);
/// let mut total = 0;
/// for input in [1, 2, 3] {
///     total = add(&total, input);
///     history.record(input, &total);
/// }
/// assert_eq!(history.rewind_to(2), 3);
/// ```
#[derive(Clone)]
pub struct History<S, I> {
    step: fn(&S, I) -> S,
    tape: Tape<I>,
    /// In order of tick. The first is the start of the run.
    snapshots: Vec<Snapshot<S>>,
    /// The most snapshots that are kept.
    capacity: usize,
}

/// A state, and the tick that it belongs to.
#[derive(Clone)]
struct Snapshot<S> {
    tick: u32,
    state: S,
}

impl<S: Clone, I: Copy + PartialEq> History<S, I> {
    /// Begins a history at the state `start`. It recomputes states with `step`, and keeps at most `capacity` of them.
    pub fn new(start: S, step: fn(&S, I) -> S, capacity: usize) -> Self {
        let snapshots = vec![Snapshot { tick: 0, state: start }];
        Self { step, tape: Tape::default(), snapshots, capacity: capacity.max(MIN_CAPACITY) }
    }

    /// Returns the state that the run began with.
    pub fn start(&self) -> &S {
        &self.snapshots[0].state
    }

    /// Returns the inputs that lead from the start to the present.
    pub fn tape(&self) -> &Tape<I> {
        &self.tape
    }

    /// Records one more tick, in which `input` led to `state`.
    pub fn record(&mut self, input: I, state: &S) {
        self.tape.push(input, 1);
        if self.tape.ticks().is_multiple_of(SNAPSHOT_INTERVAL) {
            self.take_snapshot(self.tape.ticks(), state);
        }
    }

    /// Returns the state at `tick`, and makes that the present. Everything after it is forgotten.
    pub fn rewind_to(&mut self, tick: u32) -> S {
        self.tape.truncate(tick);
        self.snapshots.truncate(self.snapshots.partition_point(|snapshot| snapshot.tick <= tick));

        let Snapshot { tick: mut reached, mut state } = self.snapshots[self.snapshots.len() - 1].clone();
        while let Some(input) = self.tape.input_after(reached) {
            state = (self.step)(&state, input);
            reached += 1;
            // A rewind usually goes on further. Snapshots 1, 2, 4, 8... ticks before this one make its next stops cheap.
            if (self.tape.ticks() - reached).is_power_of_two() {
                self.take_snapshot(reached, &state);
            }
        }
        state
    }

    /// Keeps a copy of `state`, which is at `tick`. If that makes too many snapshots, the least useful one is dropped.
    fn take_snapshot(&mut self, tick: u32, state: &S) {
        self.snapshots.push(Snapshot { tick, state: state.clone() });
        if self.snapshots.len() <= self.capacity {
            return;
        }
        let all_but_first_and_last = 1..self.snapshots.len() - 1;
        if let Some(index) = all_but_first_and_last.min_by_key(|&index| self.cost_of_dropping(index, tick)) {
            self.snapshots.remove(index);
        }
    }

    /// Rates how much the snapshot (saved state) at `index` would be missed at the tick `now`. The one that rates
    /// lowest is dropped when there are too many.
    ///
    /// The cost is the gap in ticks that dropping it would leave, divided by its age, so old snapshots thin out first.
    /// `RECENT_TICKS` is added to the age so that recent ones rate about equally. The shift keeps the fraction.
    fn cost_of_dropping(&self, index: usize, now: u32) -> u64 {
        let gap = self.snapshots[index + 1].tick - self.snapshots[index - 1].tick;
        let age = now - self.snapshots[index].tick;
        (u64::from(gap) << 32) / (u64::from(age) + RECENT_TICKS)
    }
}

impl<S, I: Copy + PartialEq> fmt::Debug for History<S, I> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("History")
            .field("ticks", &self.tape.ticks())
            .field("snapshots", &self.snapshots.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A step function whose state depends on every input so far, and on their order.
    fn step(state: &u64, input: u8) -> u64 {
        state.wrapping_mul(31).wrapping_add(input.into())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn rewinding_gives_the_same_states_as_keeping_every_one(
            capacity in 3..12_usize,
            rounds in prop::collection::vec((0..3_u8, 0..400_u32, 0..300_u32), 1..30),
        ) {
            let mut history = History::new(1, step, capacity);
            let mut every_state = vec![1];
            for (input, ticks_forward, ticks_back) in rounds {
                for _ in 0..ticks_forward {
                    let next = step(every_state.last().unwrap(), input);
                    history.record(input, &next);
                    every_state.push(next);
                }
                let tick = (every_state.len() as u32 - 1).saturating_sub(ticks_back);
                every_state.truncate(tick as usize + 1);

                let expected = every_state[tick as usize];
                prop_assert_eq!(history.rewind_to(tick), expected);
                prop_assert_eq!(history.tape().inputs().fold(1, |state, input| step(&state, input)), expected);
                prop_assert!(history.snapshots.len() <= capacity);
            }
        }
    }

    #[test]
    fn after_an_hour_no_tick_is_far_from_a_snapshot() {
        let mut history = History::new(0, step, 1024);
        for _ in 0..60 * 60 * 60 {
            history.record(0, &0);
        }
        let widest_gap = history.snapshots.windows(2).map(|pair| pair[1].tick - pair[0].tick).max().unwrap();
        assert!(widest_gap <= 1500, "{widest_gap}");
    }
}
