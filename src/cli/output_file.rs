//! The files that commands write. None replaces an input, and none replaces a user's own work unless it is forced to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::used_files::user_of;
use crate::format::{Files, GameManifest, Replay, is_same_file, named_files};
use crate::frontend::{check_writable, is_read_only, write_atomically};
use crate::rules::Problem;

/// Every exported page holds this, near its start.
const PAGE_MARK: &str = r#"<script type="text/plain" id="module">"#;
const PAGE_MARK_WITHIN: u64 = 64 << 10;

/// For every command that writes a file.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct Overwrite {
    /// Replace the output even if it is read-only, is used by a game or another level, or wasn't made by boxhop
    #[arg(long)]
    force: bool,
}

/// A file that a command will write. Make it before the work, so that a refusal loses nothing.
pub struct Output(PathBuf);

impl Output {
    /// Refuses any of `inputs`, a file that one of them names, a read-only file, and a path that can't be written.
    pub fn new(path: &Path, inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        // A map's images are found in any letter case.
        let is_alike =
            |named: &Path| named.file_name().zip(path.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        let is_meant = |named: &PathBuf| {
            is_same_file(named, path) || is_alike(named) && is_same_file(&inputs.find_ignoring_case(named), path)
        };
        let refuse = |cause: &str| Err(Problem::new(cause).in_file(path.display()));
        if inputs.paths.iter().any(|input| is_same_file(input, path)) {
            return refuse("this is one of the inputs, so it won't be replaced");
        } else if named_files(inputs).iter().any(is_meant) {
            return refuse("the map names this file, so it is one of the inputs and won't be replaced");
        } else if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return refuse("this is a folder");
        } else if !Path::new(".").join(path).parent().is_some_and(Path::is_dir) {
            return refuse("there is no such folder");
        }
        let output = Self(path.into());
        if !output.is_device() {
            check_writable(path).map_err(|cause| output.unwritable(&cause))?;
        }
        output.unless_precious(overwrite, || is_read_only(path).then(|| "this file is read-only".into()))
    }

    /// Also refuses an image that a game or another level uses.
    pub fn for_image(path: &Path, inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        let reason = || user_of(path, inputs).map(|user| format!("{} uses this file", user.display()));
        Self::new(path, inputs, overwrite)?.unless_precious(overwrite, reason)
    }

    /// The image for `--map`, if that was given.
    pub fn for_map(path: Option<&Path>, inputs: &Files, overwrite: Overwrite) -> Result<Option<Self>, Problem> {
        let Some(path) = path else { return Ok(None) };
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(Problem::new("the map must end in `.png`").in_file(path.display()));
        }
        Self::for_image(path, inputs, overwrite).map(Some)
    }

    /// Also refuses a file that holds anything but an exported page.
    pub fn for_page(path: &Path, inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        Self::new(path, inputs, overwrite)?.unless_precious(overwrite, || {
            let mut start = Vec::new();
            _ = File::open(path).and_then(|file| file.take(PAGE_MARK_WITHIN).read_to_end(&mut start));
            let is_exported = String::from_utf8_lossy(&start).contains(PAGE_MARK);
            (!is_empty(path) && !is_exported).then(|| "this file isn't a page that boxhop exported".into())
        })
    }

    /// Also refuses a file that holds anything but a recording, and the ghost of another level.
    pub fn for_replay(path: &Path, inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        Self::new(path, inputs, overwrite)?.unless_precious(overwrite, || {
            if is_empty(path) {
                return None;
            }
            let Some(recording) = Replay::read_recording(path, inputs) else {
                return Some("this file isn't a replay that boxhop recorded".into());
            };
            let level = recording.level.filter(|level| !level.is_built_in && level.path.is_file())?;
            let is_of_an_input = inputs.paths.iter().any(|input| is_same_file(input, &level.path));
            (is_in_ghosts(path) && !is_of_an_input).then(|| format!("this file is the ghost of {level}"))
        })
    }

    /// Fails if the file exists, `reason` gives a reason to keep it, and `--force` wasn't given.
    fn unless_precious(self, overwrite: Overwrite, reason: impl FnOnce() -> Option<String>) -> Result<Self, Problem> {
        if !overwrite.force
            && self.0.is_file()
            && let Some(reason) = reason()
        {
            let cause = format!("{reason}, so it won't be replaced; choose another name, or add `--force`");
            return Err(Problem::new(cause).in_file(self.0.display()));
        }
        Ok(self)
    }

    /// Whether a write would replace anything.
    pub fn holds_data(&self) -> bool {
        self.0.is_file() && !is_empty(&self.0)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Problem> {
        let written = if self.is_device() { fs::write(&self.0, bytes) } else { write_atomically(&self.0, bytes) };
        written.map_err(|cause| self.unwritable(&cause))
    }

    pub fn write_replay(&self, replay: &Replay) -> Result<(), Problem> {
        self.write(replay.to_file_text(&self.0, &Files::default()).as_bytes())
    }

    /// A device or a pipe is written to; renaming would replace it.
    fn is_device(&self) -> bool {
        self.0.exists() && !self.0.is_file()
    }

    fn unwritable(&self, cause: &io::Error) -> Problem {
        Problem::new(format!("can't write it: {cause}")).in_file(self.0.display())
    }
}

fn is_empty(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() == 0)
}

fn is_in_ghosts(path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let ghosts = path.ancestors().find(|folder| folder.ends_with("ghosts"));
    ghosts.and_then(Path::parent).is_some_and(|folder| GameManifest::find(folder, &Files::default()).is_some())
}
