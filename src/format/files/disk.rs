//! Reads the real file system. No other code in `format` or `screens` touches it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::storage::{FileKind, Storage};

/// The real file system.
pub struct Disk;

impl Storage for Disk {
    fn kind_of(&self, path: &Path) -> Option<FileKind> {
        let metadata = path.metadata().ok()?;
        if metadata.is_file() {
            Some(FileKind::File { bytes: metadata.len() })
        } else if metadata.is_dir() {
            Some(FileKind::Folder)
        } else {
            Some(FileKind::PipeOrDevice)
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        // An empty path means the working folder, but `read_dir` rejects it.
        let Ok(entries) = Path::new(".").join(folder).read_dir() else { return Vec::new() };
        entries.filter_map(Result::ok).map(|entry| entry.file_name()).collect()
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn home_folder(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    /// Prefers the shell's `PWD` if it is up to date, because that keeps the symbolic links that the user went through.
    fn working_folder(&self) -> PathBuf {
        let real_folder = Path::new(".").canonicalize().unwrap_or_default();
        if let Some(shell_folder) = std::env::var_os("PWD").map(PathBuf::from)
            && shell_folder.is_absolute()
            && shell_folder.canonicalize().is_ok_and(|real| real == real_folder)
        {
            return shell_folder;
        }
        real_folder
    }
}

/// Returns whether two paths lead to the same file on the disk, or would do so if the file were created.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    // `same_file` opens both files, and opening a pipe could wait for ever.
    if one.is_file() && other.is_file() {
        same_file::is_same_file(one, other).unwrap_or(false)
    } else {
        Disk.with_canonical_folder(one) == Disk.with_canonical_folder(other)
    }
}
