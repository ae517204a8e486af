//! What the stores for the disk and for the browser have in common: the changes that are still to be saved, and the
//! reports that are still to be shown.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::Arc;

use super::{Preferences, Progress};
use crate::format::Replay;
use crate::rules::Level;

/// Changes that haven't been stored yet. A save can fail, so each change stays here until it has succeeded.
#[derive(Default)]
pub struct PendingSaves {
    pub preferences: Option<Preferences>,
    pub progress: Option<Progress>,
    /// Each new best run with its level, by the level's digest.
    pub best_runs: BTreeMap<u64, (Arc<Level>, Replay)>,
}

impl PendingSaves {
    /// Adds the `earned` wins to the progress that is waiting to be saved.
    pub fn add_progress(&mut self, earned: &Progress) {
        self.progress.get_or_insert_default().merge(earned);
    }

    /// Queues `run` to be saved as the best run of `level`, unless a better run is already waiting.
    pub fn add_best_run(&mut self, level: &Arc<Level>, run: &Replay) {
        let digest = level.digest();
        if self.best_runs.get(&digest).is_none_or(|(_, waiting)| run.beats(waiting)) {
            self.best_runs.insert(digest, (level.clone(), run.clone()));
        }
    }

    /// Returns whether nothing is waiting to be saved.
    pub fn is_empty(&self) -> bool {
        self.preferences.is_none() && self.progress.is_none() && self.best_runs.is_empty()
    }
}

/// Sentences that tell the player about trouble with their files. Each is shown once, however often the trouble recurs.
#[derive(Default)]
pub struct SaveReports {
    seen: BTreeSet<String>,
    unshown: Vec<String>,
}

impl SaveReports {
    /// Queues `report` to be shown, unless the same report has been made before.
    pub fn add(&mut self, report: impl Display) {
        let text = report.to_string();
        if self.seen.insert(text.clone()) {
            self.unshown.push(text);
        }
    }

    /// Returns the reports that have been added since the last call.
    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.unshown)
    }
}

/// Returns the name of the file that holds the player's best run of `level`. The name depends on the level's contents,
/// so an edited level starts with no best run.
pub fn best_run_file_name(level: &Level) -> String {
    format!("best-{:016x}.replay", level.digest())
}
