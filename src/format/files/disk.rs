//! The disk. Nothing else in `format` or `screens` touches it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::storage::{Found, Storage};

pub struct Disk;

impl Storage for Disk {
    fn find(&self, path: &Path) -> Option<Found> {
        Some(match path.metadata().ok()? {
            found if found.is_file() => Found::File(found.len()),
            found if found.is_dir() => Found::Folder,
            _ => Found::Pipe,
        })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn home_folder(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    /// By way of the links through which the shell came there.
    fn working_folder(&self) -> PathBuf {
        let working = Path::new(".").canonicalize().unwrap_or_default();
        let shells = std::env::var_os("PWD").map(PathBuf::from);
        shells.filter(|it| it.is_absolute() && it.canonicalize().is_ok_and(|real| real == working)).unwrap_or(working)
    }
}

/// Whether two paths lead to one file on the disk, or would if it were made.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    // Comparing files opens them, and opening a pipe waits.
    match one.is_file() && other.is_file() {
        true => same_file::is_same_file(one, other).unwrap_or(false),
        false => Disk.in_real_folder(one) == Disk.in_real_folder(other),
    }
}
