//! Reads and writes a replay as a file, in which paths are relative to the file's own folder.

use std::path::{Path, PathBuf};

use super::{FORMAT_VERSION, Replay, parse};
use crate::format::{Files, GameLink};
use crate::rules::Problem;

impl Replay {
    /// Reads the replay file at `path`. The paths in it are converted so that they can be opened directly.
    pub fn read(path: &Path, files: &mut Files) -> Result<Self, Problem> {
        let mut replay = parse::parse(&files.read_text_or_pipe(path)?)?;
        replay.change_paths(|stored| files.resolve_shareable(stored, path));
        Ok(replay)
    }

    /// Returns whether the file at `path` is a valid replay that isn't empty.
    pub(crate) fn is_replay_file(path: &Path, files: &Files) -> bool {
        files.has_file(path) && Self::read(path, &mut files.untracked()).is_ok_and(|replay| replay != Self::default())
    }

    /// Reads the file at `path`, but only if it is a replay that boxhop recorded, and not one that a person typed.
    pub(crate) fn read_recording(path: &Path, files: &Files) -> Option<Self> {
        if !files.has_file(path) {
            return None;
        }
        Self::read(path, &mut files.untracked()).ok().filter(|replay| replay.is_recording)
    }

    /// Returns the text with which to save this replay at `path`. It names the level and the legend file in use.
    ///
    /// Those paths are relative to `path`, so that the files can be moved together. A path that would reveal the user's
    /// name is given from the home folder instead.
    pub fn to_file_text(&self, path: &Path, files: &Files) -> String {
        let mut replay = self.clone();
        if let Some(level) = &mut replay.level {
            level.legend = level.legend_in_use(files);
        }
        replay.change_paths(|target| files.shareable_path(target, path));
        replay.to_string()
    }

    /// Returns whether `text` is a replay in a newer format than this version of boxhop can read.
    pub(crate) fn is_newer_format(text: &str) -> bool {
        let first_line = text.lines().next().unwrap_or_default();
        let Some(version) = first_line.strip_prefix("boxhop replay ") else { return false };
        version.trim().parse::<u32>().is_ok_and(|version| version > FORMAT_VERSION)
    }

    /// Applies `change` to the paths of the replay's level, legend file and game.
    fn change_paths(&mut self, change: impl Fn(&Path) -> PathBuf) {
        let Some(level) = &mut self.level else { return };
        match &mut level.game {
            // A game inside a web page or a program has no paths.
            Some(GameLink::Embedded { .. }) => return,
            Some(GameLink::File(path)) => *path = change(path),
            None => {}
        }
        if !level.is_built_in {
            level.path = change(&level.path);
        }
        if let Some(legend) = &mut level.legend {
            *legend = change(legend);
        }
    }
}
