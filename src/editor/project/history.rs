//! The steps that can be undone. A step holds the whole contents of the files that it changed, so every sort of edit is
//! undone in the same way.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;

use super::workspace::Contents;
use crate::format::LevelName;

/// Once the steps hold more than this, the oldest are joined into one. Undoing everything still gives the first version.
const MAX_BYTES: usize = 64 << 20;
/// What a step is counted as besides its contents, so that many tiny steps are limited too.
const BYTES_PER_STEP: usize = 1 << 10;

/// One change that the designer made, to any number of files.
pub struct Step {
    /// For each file, its contents before and after.
    pub files: BTreeMap<PathBuf, [Contents; 2]>,
    /// The level that was open before and after, so that an undo can show what it changes.
    pub levels: [LevelName; 2],
}

impl Step {
    pub const BEFORE: usize = 0;
    pub const AFTER: usize = 1;

    /// Returns the memory that the step adds. Its earlier contents are shared with the step before.
    fn bytes(&self) -> usize {
        BYTES_PER_STEP + self.files.values().flat_map(|[_, after]| after).map(|bytes| bytes.len()).sum::<usize>()
    }
}

#[derive(Default)]
pub struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
    bytes_done: usize,
}

impl History {
    /// Records a new step, after which nothing can be redone.
    pub fn push(&mut self, step: Step) {
        self.undone.clear();
        self.push_done(step);
        while self.bytes_done > MAX_BYTES && self.done.len() > 2 {
            self.join_oldest_steps();
        }
    }

    fn push_done(&mut self, step: Step) {
        self.bytes_done += step.bytes();
        self.done.push_back(step);
    }

    fn join_oldest_steps(&mut self) {
        let Some(oldest) = self.done.pop_front() else { return };
        let Some(next) = self.done.front_mut() else { return };
        self.bytes_done -= oldest.bytes() + next.bytes();
        for (path, [before, after]) in oldest.files {
            next.files.entry(path).or_insert([None, after])[Step::BEFORE] = before;
        }
        let [first_level, _] = oldest.levels;
        next.levels[Step::BEFORE] = first_level;
        self.bytes_done += next.bytes();
    }

    pub fn last(&self) -> Option<&Step> {
        self.done.back()
    }

    /// Forgets the last step.
    pub fn pop(&mut self) -> Option<Step> {
        let step = self.done.pop_back()?;
        self.bytes_done -= step.bytes();
        Some(step)
    }

    /// Returns the step to undo, and keeps it to be redone.
    pub fn undo(&mut self) -> Option<&Step> {
        let step = self.pop()?;
        self.undone.push(step);
        self.undone.last()
    }

    /// Returns the step to redo.
    pub fn redo(&mut self) -> Option<&Step> {
        let step = self.undone.pop()?;
        self.push_done(step);
        self.done.back()
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn a_history_that_is_too_large_still_leads_back_to_the_first_version() {
        let version = |number: u8| -> Contents { Some(Arc::from(vec![number; MAX_BYTES / 4])) };
        let mut history = History::default();
        for number in 0..9 {
            let files = BTreeMap::from([("a.txt".into(), [version(number), version(number + 1)])]);
            history.push(Step { files, levels: Default::default() });
        }
        assert!(history.bytes_done <= MAX_BYTES);
        let mut versions = Vec::new();
        while let Some(step) = history.undo() {
            versions.extend(step.files.values().map(|[before, _]| before.as_ref().unwrap()[0]));
        }
        assert_eq!(versions, [8, 7, 0]);
    }
}
