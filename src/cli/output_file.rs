//! The files that commands write. An output never replaces an input, and replaces a user's own work only with `--force`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::image_users::find_user_of;
use super::paths::{containing_folder, ends_with_separator};
use crate::format::{Files, GameManifest, LevelName, Replay, is_same_file, named_files};
use crate::frontend::{check_writable, is_read_only, write_atomically};
use crate::rules::{Detail, Problem};

/// Every exported page has this text within its first [`PAGE_MARKER_SEARCH_BYTES`].
const PAGE_MARKER: &str = r#"<script type="text/plain" id="module">"#;
const PAGE_MARKER_SEARCH_BYTES: u64 = 64 << 10;

/// The `--force` option, which every command that writes a file takes.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct Overwrite {
    /// Replace the output file even if it is read-only, is used by a game or another level, or wasn't made by boxhop
    #[arg(long)]
    force: bool,
}

/// Why a command can't or won't write a file.
#[derive(Debug)]
pub enum OutputError {
    IsInput,
    /// An input map refers to the file, for example as the image of a tileset.
    IsNamedByInput,
    IsFolder,
    FolderIsMissing,
    /// `--map` names a file that doesn't end in `.png`.
    MapIsNotPng,
    /// `--save-replay` and `--map` name the same file.
    ReplayAndMapShareFile,
    /// The file exists, and only `--force` would replace it.
    Protected(Protection),
    CannotWrite(io::Error),
    CannotCreateFolder(io::Error),
}

impl Detail for OutputError {}

/// Why an existing file is replaced only with `--force`.
#[derive(Debug)]
pub enum Protection {
    ReadOnly,
    /// The file is an image that this game or level uses.
    UsedBy(PathBuf),
    NotAnExportedPage,
    NotARecording,
    /// The file isn't what would be written now, so the user may have worked on it.
    MayBeEdited,
    /// The file is in a game's `ghosts` folder, and is a run of this other level.
    GhostOf(LevelName),
}

impl OutputError {
    /// Turns this error into a [`Problem`] about the file at `path`.
    pub fn at(self, path: &Path) -> Problem {
        Problem::new(self).in_file(path.display())
    }
}

/// A path that has been checked and is safe to write. Create it before any long work, so that a refusal wastes none.
pub struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Checks that a command may write `path`.
    ///
    /// It refuses any of the command's `inputs`, a file that they refer to, and a path that can't be written. Without
    /// `--force` it also refuses a read-only file.
    pub fn new(path: &Path, inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        refuse_inputs_and_folders(path, inputs)?;
        if !containing_folder(path).is_some_and(|folder| folder.is_dir()) {
            return Err(OutputError::FolderIsMissing.at(path));
        }
        if !is_device_or_pipe(path) {
            check_writable(path).map_err(|cause| OutputError::CannotWrite(cause).at(path))?;
        }
        let file = Self { path: path.into() };
        file.unless_protected(overwrite, || is_read_only(path).then_some(Protection::ReadOnly))
    }

    /// Checks that a command may write an image to `path`. Beyond the checks of [`OutputFile::new`], it protects an
    /// image that a game or another level uses.
    pub fn for_image(path: &Path, inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        let file = Self::new(path, inputs, overwrite)?;
        file.unless_protected(overwrite, || find_user_of(path, inputs).map(Protection::UsedBy))
    }

    /// Checks that `export` may write a page to `path`. Beyond the checks of [`OutputFile::new`], it protects any file
    /// that is neither empty nor an exported page.
    pub fn for_page(path: &Path, inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        let file = Self::new(path, inputs, overwrite)?;
        file.unless_protected(overwrite, || {
            if is_empty_file(path) || is_exported_page(path) { None } else { Some(Protection::NotAnExportedPage) }
        })
    }

    /// Checks that a command may write `bytes` to `path`, as a file that the user will go on to edit. Beyond the checks of
    /// [`OutputFile::new`], it protects any file that holds something else.
    pub fn for_editable_file(path: &Path, bytes: &[u8], inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        let file = Self::new(path, inputs, overwrite)?;
        file.unless_protected(overwrite, || {
            let is_safe = is_empty_file(path) || fs::read(path).is_ok_and(|existing| existing == bytes);
            if is_safe { None } else { Some(Protection::MayBeEdited) }
        })
    }

    /// Checks that a command may write a replay to `path`. Beyond the checks of [`OutputFile::new`], it protects any
    /// file that is neither empty nor a recording. It also protects another level's ghost, a run that a game keeps for
    /// players to race.
    pub fn for_replay(path: &Path, inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        let file = Self::new(path, inputs, overwrite)?;
        file.unless_protected(overwrite, || protection_from_replay(path, inputs))
    }

    /// Checks that a command may write a replay to `path`, as [`OutputFile::for_replay`] does, but accepts a path whose
    /// folders don't exist yet. They are created when the replay is written.
    pub fn for_replay_in_any_folder(path: &Path, inputs: &Files, overwrite: Overwrite) -> Result<Self, Problem> {
        let folder = containing_folder(path).unwrap_or_default();
        let Some(outermost_missing) = folder.ancestors().take_while(|folder| !folder.exists()).last() else {
            return Self::for_replay(path, inputs, overwrite);
        };
        refuse_inputs_and_folders(path, inputs)?;
        // Once a `..` leads out of a new folder again, the path can end at an existing file that hasn't been checked.
        let missing_part = folder.strip_prefix(outermost_missing);
        if missing_part.is_ok_and(|part| part.components().any(|step| step == std::path::Component::ParentDir)) {
            return Err(OutputError::FolderIsMissing.at(path));
        }
        check_writable(outermost_missing).map_err(|cause| OutputError::CannotCreateFolder(cause).at(path))?;
        Ok(Self { path: path.into() })
    }

    /// Fails if this file exists, `--force` wasn't given, and `find_protection` returns a reason to keep the file.
    fn unless_protected(
        self,
        overwrite: Overwrite,
        find_protection: impl FnOnce() -> Option<Protection>,
    ) -> Result<Self, Problem> {
        if !overwrite.force
            && self.path.is_file()
            && let Some(protection) = find_protection()
        {
            return Err(OutputError::Protected(protection).at(&self.path));
        }
        Ok(self)
    }

    /// Returns whether the file exists and has content, which a write would replace.
    pub fn has_content(&self) -> bool {
        self.path.is_file() && !is_empty_file(&self.path)
    }

    /// Replaces the file's content with `bytes`. If that fails, an ordinary file keeps its old content.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Problem> {
        // An atomic write renames a new file over the old one, which would destroy a device or a pipe.
        let written = if is_device_or_pipe(&self.path) {
            fs::write(&self.path, bytes)
        } else {
            write_atomically(&self.path, bytes)
        };
        written.map_err(|cause| OutputError::CannotWrite(cause).at(&self.path))
    }

    /// Writes `replay` to the file, and creates the file's folder first if that is missing.
    pub fn write_replay(&self, replay: &Replay) -> Result<(), Problem> {
        // The replay names its level by a path from its own folder, so that folder must exist before the text is made.
        if let Some(folder) = containing_folder(&self.path) {
            fs::create_dir_all(folder).map_err(|cause| OutputError::CannotCreateFolder(cause).at(&self.path))?;
        }
        self.write(replay.to_file_text(&self.path, &Files::default()).as_bytes())
    }
}

/// Fails if `path` is one of a command's `inputs`, a file that they refer to, or a folder. Not even `--force` allows these.
fn refuse_inputs_and_folders(path: &Path, inputs: &Files) -> Result<(), Problem> {
    if inputs.paths.iter().any(|input| is_same_file(input, path)) {
        Err(OutputError::IsInput.at(path))
    } else if named_files(inputs).iter().any(|reference| refers_to(reference, path, inputs)) {
        Err(OutputError::IsNamedByInput.at(path))
    } else if path.is_dir() || ends_with_separator(path) {
        Err(OutputError::IsFolder.at(path))
    } else {
        Ok(())
    }
}

/// Returns whether a map's `reference` to a file leads to `path`. A map's files are found in any letter case.
fn refers_to(reference: &Path, path: &Path, files: &Files) -> bool {
    if is_same_file(reference, path) {
        return true;
    }
    let (Some(referenced_name), Some(name)) = (reference.file_name(), path.file_name()) else { return false };
    referenced_name.eq_ignore_ascii_case(name) && is_same_file(&files.find_ignoring_case(reference), path)
}

/// Returns the reason, if there is one, why a new replay shouldn't replace the existing file at `path`.
fn protection_from_replay(path: &Path, inputs: &Files) -> Option<Protection> {
    if is_empty_file(path) {
        return None;
    }
    let Some(recording) = Replay::read_recording(path, inputs) else { return Some(Protection::NotARecording) };
    let level = recording.level?;
    // A recording may be replaced, unless a game keeps it for players to race in some other level that still exists.
    let level_exists = !level.is_built_in && level.path.is_file();
    let level_is_input = inputs.paths.iter().any(|input| is_same_file(input, &level.path));
    if level_exists && !level_is_input && is_in_ghosts_folder(path) { Some(Protection::GhostOf(level)) } else { None }
}

/// Returns whether the file at `path` looks like a page that `boxhop export` wrote.
fn is_exported_page(path: &Path) -> bool {
    let mut first_bytes = Vec::new();
    if let Ok(file) = File::open(path) {
        _ = file.take(PAGE_MARKER_SEARCH_BYTES).read_to_end(&mut first_bytes);
    }
    String::from_utf8_lossy(&first_bytes).contains(PAGE_MARKER)
}

fn is_device_or_pipe(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

fn is_empty_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() == 0)
}

/// Returns whether `path` is inside the `ghosts` folder of a game, which holds the runs that players can race.
fn is_in_ghosts_folder(path: &Path) -> bool {
    let Ok(real_path) = path.canonicalize() else { return false };
    let ghosts_folder = real_path.ancestors().find(|folder| folder.ends_with("ghosts"));
    let game_folder = ghosts_folder.and_then(Path::parent);
    game_folder.is_some_and(|folder| GameManifest::find(folder, &Files::default()).is_some())
}
