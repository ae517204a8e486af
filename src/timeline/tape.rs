//! The inputs of a run, tick by tick.

use std::iter::repeat_n;

/// A list of inputs that stores each unbroken run of one input once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape<I> {
    /// Each input, and the length of the tape where it ends.
    runs: Vec<(I, u32)>,
}

impl<I> Default for Tape<I> {
    fn default() -> Self {
        Self { runs: Vec::new() }
    }
}

impl<I: Copy + PartialEq> Tape<I> {
    /// How many ticks it holds.
    pub fn ticks(&self) -> u32 {
        self.runs.last().map_or(0, |&(_, end)| end)
    }

    /// Adds `input`, held for `ticks`.
    pub fn push(&mut self, input: I, ticks: u32) {
        let end = self.ticks() + ticks;
        match self.runs.last_mut() {
            Some(last) if last.0 == input => last.1 = end,
            _ if ticks > 0 => self.runs.push((input, end)),
            _ => {}
        }
    }

    /// Keeps only the first `ticks`.
    pub fn truncate(&mut self, ticks: u32) {
        let cut = self.runs.partition_point(|&(_, end)| end <= ticks);
        if let Some(&(input, _)) = self.runs.get(cut) {
            self.runs.truncate(cut);
            self.push(input, ticks - self.ticks());
        }
    }

    /// The input of the step that follows `tick`.
    pub fn input_after(&self, tick: u32) -> Option<I> {
        self.runs.get(self.runs.partition_point(|&(_, end)| end <= tick)).map(|&(input, _)| input)
    }

    /// Each input in turn, with how long it is held.
    pub fn runs(&self) -> impl Iterator<Item = (I, u32)> {
        self.runs.iter().scan(0, |start, &(input, end)| Some((input, end - std::mem::replace(start, end))))
    }

    /// One input for each tick.
    pub fn inputs(&self) -> impl Iterator<Item = I> {
        self.runs().flat_map(|(input, ticks)| repeat_n(input, ticks as usize))
    }
}

impl<I: Copy + PartialEq> FromIterator<(I, u32)> for Tape<I> {
    fn from_iter<T: IntoIterator<Item = (I, u32)>>(runs: T) -> Self {
        let mut tape = Self::default();
        runs.into_iter().for_each(|(input, ticks)| tape.push(input, ticks));
        tape
    }
}
