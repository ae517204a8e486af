//! Rewind: every input is kept, and a bounded number of states. Any other state is stepped to from the one before.

use super::Tape;

/// Ticks between the states that are kept of the recent past.
const INTERVAL: u32 = 60;
/// The past nearer than this is all kept about equally densely.
const RECENT: u64 = 60 * INTERVAL as u64;

/// The past of a run.
#[derive(Clone)]
pub struct History<S, I> {
    step: fn(&S, I) -> S,
    tape: Tape<I>,
    /// In order of tick; the first is the start.
    kept: Vec<(u32, S)>,
    capacity: usize,
}

impl<S: Clone, I: Copy + PartialEq> History<S, I> {
    /// A history that begins at `start` and never holds more than `capacity` states.
    pub fn new(start: S, step: fn(&S, I) -> S, capacity: usize) -> Self {
        Self { step, tape: Tape::default(), kept: vec![(0, start)], capacity: capacity.max(3) }
    }

    /// The first state.
    pub fn start(&self) -> &S {
        &self.kept[0].1
    }

    /// The inputs that lead to the present.
    pub fn tape(&self) -> &Tape<I> {
        &self.tape
    }

    /// Notes one more tick: `input` led to `state`.
    pub fn record(&mut self, input: I, state: &S) {
        self.tape.push(input, 1);
        if self.tape.ticks().is_multiple_of(INTERVAL) {
            self.keep(self.tape.ticks(), state);
        }
    }

    /// The state at `tick`, which becomes the present: all after it is forgotten.
    pub fn rewind_to(&mut self, tick: u32) -> S {
        self.tape.truncate(tick);
        self.kept.truncate(self.kept.partition_point(|&(kept, _)| kept <= tick));
        let (mut now, mut state) = self.kept[self.kept.len() - 1].clone();
        while let Some(input) = self.tape.input_after(now) {
            (now, state) = (now + 1, (self.step)(&state, input));
            // A rewind usually goes on, and these halve the way to each of its next stops.
            if (self.tape.ticks() - now).is_power_of_two() {
                self.keep(now, &state);
            }
        }
        state
    }

    fn keep(&mut self, tick: u32, state: &S) {
        self.kept.push((tick, state.clone()));
        if self.kept.len() > self.capacity {
            // Drop the state that leaves the smallest gap for how long ago it was.
            let loss = |&index: &usize| {
                let (gap, ago) = (self.kept[index + 1].0 - self.kept[index - 1].0, tick - self.kept[index].0);
                (u64::from(gap) << 32) / (u64::from(ago) + RECENT)
            };
            if let Some(index) = (1..self.kept.len() - 1).min_by_key(loss) {
                self.kept.remove(index);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn step(state: &u64, input: u8) -> u64 {
        state.wrapping_mul(31).wrapping_add(input.into())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn it_gives_the_states_that_a_list_of_them_all_would(
            capacity in 3..12_usize,
            moves in prop::collection::vec((0..3_u8, 0..400_u32, 0..300_u32), 1..30),
        ) {
            let (mut history, mut all) = (History::new(1, step, capacity), vec![1]);
            for (input, forward, back) in moves {
                for _ in 0..forward {
                    all.push(step(all.last().unwrap(), input));
                    history.record(input, all.last().unwrap());
                }
                all.truncate(all.len().saturating_sub(back as usize).max(1));
                prop_assert_eq!(history.rewind_to(all.len() as u32 - 1), *all.last().unwrap());
                prop_assert_eq!(history.tape().inputs().fold(1, |state, input| step(&state, input)), *all.last().unwrap());
                prop_assert!(history.kept.len() <= capacity);
            }
        }
    }

    #[test]
    fn after_an_hour_no_tick_is_far_from_a_kept_state() {
        let mut history = History::new(0, step, 1024);
        (0..216_000).for_each(|_| history.record(0, &0));
        let widest = history.kept.windows(2).map(|pair| pair[1].0 - pair[0].0).max().unwrap();
        assert!(widest <= 1500, "{widest}");
    }
}
