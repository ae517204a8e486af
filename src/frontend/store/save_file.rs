//! Reads and updates one of the player's files without ever losing what it holds.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use super::StoreReport;
use crate::format::errors::FileError;
use crate::format::saves::{SaveError, SaveFault, SaveReports};
use crate::frontend::atomic::write_atomically;
use crate::rules::Message;

/// A larger file can't be one that boxhop wrote.
const MAX_BYTES: u64 = 64 << 20;
/// How long to wait before each retry of a failed read. A virus scanner or a sync program may hold a file for a moment.
const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(50)];

/// A function that parses the text of one type of file.
pub type Parser<T> = fn(&str) -> Result<T, SaveError>;

/// What was found at the path of a player's file.
pub struct FileContents<T> {
    /// `None` if there is no file, or if none of it could be used.
    pub parsed: Option<T>,
    /// Whether overwriting the file would lose something that couldn't be read.
    needs_backup: bool,
}

impl<T> FileContents<T> {
    const ABSENT: Self = Self { parsed: None, needs_backup: false };
}

/// The error that a file exists but must be neither used nor changed, at least for now. It has already been reported.
pub struct MustLeaveAlone;

/// The result of reading a path that exists.
enum RawContents {
    Bytes(Vec<u8>),
    /// The path holds something that isn't worth reading, for this reason.
    Unsuitable(Message),
}

/// Reads and parses the file at `path`, and adds any trouble to `reports`. A damaged file is renamed out of the way,
/// and then counts as absent.
pub fn read<T>(path: &Path, parse: Parser<T>, reports: &mut SaveReports) -> Result<FileContents<T>, MustLeaveAlone> {
    let bytes = match read_with_retries(path) {
        Ok(RawContents::Bytes(bytes)) => bytes,
        Ok(RawContents::Unsuitable(cause)) => return set_aside(path, cause, false, reports),
        Err(error) if is_absent(&error) => return Ok(FileContents::ABSENT),
        // A failed read doesn't show that the file itself is damaged.
        Err(error) => {
            reports.add(StoreReport::CannotRead { path: path.into(), error });
            return Err(MustLeaveAlone);
        }
    };
    let (text, _, has_invalid_bytes) = encoding_rs::UTF_8.decode(&bytes);
    match parse(&text) {
        Ok(parsed) => Ok(FileContents { parsed: Some(parsed), needs_backup: has_invalid_bytes }),
        Err(SaveError::Damaged(cause)) => set_aside(path, cause, true, reports),
        Err(SaveError::Newer) => {
            reports.add(StoreReport::FromNewerVersion { path: path.into() });
            Err(MustLeaveAlone)
        }
    }
}

/// Renames the damaged file at `path` so that a new one can take its place, and reports that with the `cause`.
///
/// A symbolic link isn't renamed, because the player wants their saves to go where it leads. `can_be_copied` says
/// whether the link leads to a file that could be read. If so, a backup is made before the next save instead. If not,
/// this fails.
fn set_aside<T>(
    path: &Path,
    cause: Message,
    can_be_copied: bool,
    reports: &mut SaveReports,
) -> Result<FileContents<T>, MustLeaveAlone> {
    if path.is_symlink() {
        reports.add(StoreReport::LinkToDamagedFile { path: path.into(), cause });
        return if can_be_copied { Ok(FileContents { parsed: None, needs_backup: true }) } else { Err(MustLeaveAlone) };
    }
    match rename_to_first_free(path, |number| damaged_file_name(path, number)) {
        Ok(new_path) => {
            reports.add(StoreReport::SetAside { path: path.into(), cause, new_path });
            Ok(FileContents::ABSENT)
        }
        Err(error) => {
            reports.add(StoreReport::CannotSetAside { path: path.into(), cause, error });
            Err(MustLeaveAlone)
        }
    }
}

/// Locks the folder of the file at `path`, reads what the file holds now, and passes that to `write`, which should
/// replace the file. Returns whether all of that succeeded. Any trouble is added to `reports`.
pub fn update<T>(
    path: &Path,
    parse: Parser<T>,
    reports: &mut SaveReports,
    write: impl FnOnce(Option<T>, &mut SaveReports) -> io::Result<()>,
) -> bool {
    let folder = path.parent().unwrap_or(path);
    let result = lock_folder(folder).and_then(|_lock| {
        let Ok(contents) = read(path, parse, reports) else { return Ok(false) };
        if contents.needs_backup {
            let backup = copy_to_first_free(path, |number| damaged_file_name(path, number))?;
            reports.add(StoreReport::BackedUp { path: path.into(), backup });
        }
        write(contents.parsed, reports)?;
        Ok(true)
    });
    result.unwrap_or_else(|error| {
        reports.add(StoreReport::CannotSave { folder: folder.into(), error });
        false
    })
}

/// Reads the file at `path`. If that fails for any reason but its absence, waits a moment and tries again.
fn read_with_retries(path: &Path) -> io::Result<RawContents> {
    for delay in RETRY_DELAYS {
        match read_once(path) {
            Err(error) if !is_absent(&error) => thread::sleep(delay),
            result => return result,
        }
    }
    read_once(path)
}

/// Reads the file at `path`, unless it isn't an ordinary file or is far too large to be a player's.
fn read_once(path: &Path) -> io::Result<RawContents> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Ok(RawContents::Unsuitable(SaveFault::NotAFile.into()));
    }
    if metadata.len() > MAX_BYTES {
        return Ok(RawContents::Unsuitable(FileError::TooLarge.into()));
    }
    Ok(RawContents::Bytes(fs::read(path)?))
}

/// Returns whether `error` only means that the file, or a folder in its path, doesn't exist.
fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Creates `folder` if necessary, and keeps other copies of the game from saving there until the result is dropped. The
/// operating system releases the lock if the process is killed.
fn lock_folder(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(".lock"))?;
    file.lock()?;
    Ok(file)
}

/// Returns a name such as `settings.toml.damaged-1` for a damaged file.
fn damaged_file_name(path: &Path, number: u64) -> PathBuf {
    path.with_added_extension(format!("damaged-{number}"))
}

/// Returns whether nothing is at `path`, not even a broken symbolic link.
fn is_unused(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

/// Renames the file at `path` to the first of `numbered_name(1)`, `numbered_name(2)` and so on that is unused. Returns
/// the new path.
pub fn rename_to_first_free(path: &Path, numbered_name: impl Fn(u64) -> PathBuf) -> io::Result<PathBuf> {
    let new_path = (1..).map(numbered_name).find(|candidate| is_unused(candidate)).unwrap_or_default();
    fs::rename(path, &new_path)?;
    Ok(new_path)
}

/// Copies the file at `path` to the first of `numbered_name(1)`, `numbered_name(2)` and so on that is unused, or that
/// is already an identical copy. Returns the copy's path.
pub fn copy_to_first_free(path: &Path, numbered_name: impl Fn(u64) -> PathBuf) -> io::Result<PathBuf> {
    let bytes = fs::read(path)?;
    let is_identical = |other: &Path| other.is_file() && fs::read(other).is_ok_and(|other_bytes| other_bytes == bytes);
    let mut candidates = (1..).map(numbered_name);
    let copy = candidates.find(|candidate| is_unused(candidate) || is_identical(candidate)).unwrap_or_default();
    write_atomically(&copy, &bytes)?;
    Ok(copy)
}
