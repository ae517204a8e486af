//! The operations that [`Files`](super::Files) needs from the disk or from a bundle.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// A place that holds files: the disk, or a bundle in memory.
pub trait Storage {
    /// Returns what is at `path`, or `None` if nothing is.
    fn kind_of(&self, path: &Path) -> Option<FileKind>;

    /// Opens the file at `path` for reading.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// Lists the names of the files and folders in `folder`.
    fn names_in(&self, folder: &Path) -> Vec<OsString>;

    /// Resolves the links and the `..` steps in `path`, so that all paths to one file give the same result. Returns
    /// `None` if that can't be done.
    fn canonical(&self, path: &Path) -> Option<PathBuf>;

    /// Returns the folder that relative paths start from, as the user would spell it.
    fn working_folder(&self) -> PathBuf;

    /// Returns the user's home folder, if this storage has one.
    fn home_folder(&self) -> Option<PathBuf> {
        None
    }

    /// Resolves the links and the `..` steps in the folder part of `path`, and leaves the file's name as it is. The
    /// file needn't exist.
    fn with_canonical_folder(&self, path: &Path) -> PathBuf {
        let folder = Path::new(".").join(path).with_file_name("");
        self.canonical(&folder).unwrap_or(folder).join(path.file_name().unwrap_or_default())
    }
}

/// What a path leads to.
#[derive(PartialEq)]
pub enum FileKind {
    File { bytes: u64 },
    Folder,
    PipeOrDevice,
}

/// Removes each `..` from `path` together with the name before it, so `a/../b` becomes `b`. Links aren't followed.
pub fn collapse_parent_steps(path: &Path) -> PathBuf {
    let mut collapsed = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && collapsed.file_name().is_some() {
            collapsed.pop();
        } else {
            collapsed.push(part);
        }
    }
    collapsed
}
