//! The inputs of a run, tick by tick.

use std::iter::repeat_n;

/// The input of each tick of a run. An input that is held for many ticks is stored only once.
///
/// ```
/// use boxhop::timeline::Tape;
///
/// let mut tape = Tape::default();
/// tape.push('R', 2);
/// tape.push('R', 1);
/// tape.push('J', 1);
/// assert_eq!(Vec::from_iter(tape.runs()), [('R', 3), ('J', 1)]);
/// assert_eq!(String::from_iter(tape.inputs()), "RRRJ");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape<I> {
    holds: Vec<Hold<I>>,
}

/// One input, held from the end of the previous hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Hold<I> {
    input: I,
    /// The length of the tape, in ticks, up to the end of this hold.
    end: u32,
}

impl<I> Default for Tape<I> {
    fn default() -> Self {
        Self { holds: Vec::new() }
    }
}

impl<I: Copy + PartialEq> Tape<I> {
    /// Returns the tape's length in ticks.
    pub fn ticks(&self) -> u32 {
        self.holds.last().map_or(0, |hold| hold.end)
    }

    /// Appends `input`, held for `ticks`.
    pub fn push(&mut self, input: I, ticks: u32) {
        if ticks == 0 {
            return;
        }
        let end = self.ticks() + ticks;
        match self.holds.last_mut() {
            Some(last) if last.input == input => last.end = end,
            _ => self.holds.push(Hold { input, end }),
        }
    }

    /// Shortens the tape to its first `ticks`. It does nothing if the tape is no longer than that.
    pub fn truncate(&mut self, ticks: u32) {
        let index = self.index_of_hold_after(ticks);
        if let Some(&cut_hold) = self.holds.get(index) {
            self.holds.truncate(index);
            self.push(cut_hold.input, ticks - self.ticks());
        }
    }

    /// Returns the input of the step from `tick` to the next tick, or `None` if the tape has ended by then.
    pub fn input_after(&self, tick: u32) -> Option<I> {
        self.holds.get(self.index_of_hold_after(tick)).map(|hold| hold.input)
    }

    /// Returns the index of the first hold (a stretch of ticks with one input) that goes on past `tick`, or the number
    /// of holds if none does.
    fn index_of_hold_after(&self, tick: u32) -> usize {
        self.holds.partition_point(|hold| hold.end <= tick)
    }

    /// Yields each input in turn, with the number of ticks that it is held for.
    pub fn runs(&self) -> impl Iterator<Item = (I, u32)> {
        let mut start = 0;
        self.holds.iter().map(move |hold| {
            let ticks = hold.end - start;
            start = hold.end;
            (hold.input, ticks)
        })
    }

    /// Yields the input of each tick.
    pub fn inputs(&self) -> impl Iterator<Item = I> {
        self.runs().flat_map(|(input, ticks)| repeat_n(input, ticks as usize))
    }
}

/// Collects pairs of an input and the number of ticks that it is held for.
impl<I: Copy + PartialEq> FromIterator<(I, u32)> for Tape<I> {
    fn from_iter<T: IntoIterator<Item = (I, u32)>>(runs: T) -> Self {
        let mut tape = Self::default();
        for (input, ticks) in runs {
            tape.push(input, ticks);
        }
        tape
    }
}
