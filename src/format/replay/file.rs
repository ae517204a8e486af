//! A replay as a file, whose paths lead from its folder.

use std::path::{Path, PathBuf};

use super::{Replay, syntax};
use crate::format::{Files, GameLink};
use crate::rules::Problem;

impl Replay {
    /// Reads a replay file.
    pub fn read(path: &Path, files: &mut Files) -> Result<Self, Problem> {
        let replay = syntax::parse(&files.read_text_or_pipe(path)?)?;
        Ok(replay.with_paths(|named| files.resolve_shareable(named, path)))
    }

    /// Whether the file at `path` is a replay that holds at least one line.
    pub(crate) fn is_replay_file(path: &Path, files: &Files) -> bool {
        files.has_file(path) && Self::read(path, &mut files.untracked()).is_ok_and(|replay| replay != Self::default())
    }

    /// The file at `path`, if it is a replay that boxhop wrote. Anything else may be a user's only copy.
    pub(crate) fn read_recording(path: &Path, files: &Files) -> Option<Self> {
        if !files.has_file(path) {
            return None;
        }
        Self::read(path, &mut files.untracked()).ok().filter(|replay| replay.is_recording)
    }

    /// The text of a replay file at `path`, which names the level and the legend in use. Its paths lead from there, so
    /// they can all be moved together, or else from the home folder.
    pub fn to_file_text(&self, path: &Path, files: &Files) -> String {
        let mut replay = self.clone();
        replay.level.iter_mut().for_each(|level| level.legend = level.legend_in_use(files));
        replay.with_paths(|target| files.shareable_path(target, path)).to_string()
    }

    /// Whether `text` is a replay in a later format than this version can read.
    pub(crate) fn is_newer_format(text: &str) -> bool {
        let version = text.lines().next().and_then(|line| line.strip_prefix("boxhop replay ")?.trim().parse().ok());
        version.is_some_and(|version: u32| version > syntax::FORMAT_VERSION)
    }

    fn with_paths(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        if let Some(level) = &mut self.level {
            match &mut level.game {
                Some(GameLink::Embedded { .. }) => return self,
                Some(GameLink::File(path)) => *path = change(path),
                None => {}
            }
            if !level.is_built_in {
                level.path = change(&level.path);
            }
            level.legend = level.legend.as_deref().map(&change);
        }
        self
    }
}
