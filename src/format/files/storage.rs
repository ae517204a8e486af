//! All that is asked of a place that holds files.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

pub trait Storage {
    fn find(&self, path: &Path) -> Option<Found>;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The names of what is in a folder.
    fn names_in(&self, folder: &Path) -> Vec<OsString>;

    /// The one spelling that all paths to this file or folder share, if it can be told.
    fn canonical(&self, path: &Path) -> Option<PathBuf>;

    /// Where relative paths lead from, as the user would spell it.
    fn working_folder(&self) -> PathBuf;

    /// The user's, if there is one here.
    fn home_folder(&self) -> Option<PathBuf> {
        None
    }

    /// `path` in the folder where it really is. The file needn't be there.
    fn in_real_folder(&self, path: &Path) -> PathBuf {
        let folder = Path::new(".").join(path).with_file_name("");
        self.canonical(&folder).unwrap_or(folder).join(path.file_name().unwrap_or_default())
    }
}

/// What a path leads to.
pub enum Found {
    /// Of so many bytes.
    File(u64),
    Folder,
    /// Or a device.
    Pipe,
}

/// `path` without each `..` and the name before it.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}
