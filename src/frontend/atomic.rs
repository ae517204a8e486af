//! Replaces a file completely or not at all, and leaves no temporary file behind.
//!
//! The new bytes are written to a *draft* file in the same folder, which is then renamed over the target. On Linux the
//! draft has no name until it is complete, so it vanishes if the process is killed. Elsewhere a killed process can
//! leave a draft. A writer keeps its draft locked, so the next write to that folder removes any draft that isn't
//! locked.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use super::FrontendError;

const DRAFT_PREFIX: &str = ".boxhop-draft-";
/// The longest chain of symbolic links that is followed. Linux has the same limit.
const MAX_SYMLINKS: usize = 40;

/// Replaces the file at `path` with `bytes`, so that it is never left half written, even if the process is killed.
///
/// If `path` is a symbolic link, the file that it points to is replaced. The old file's permissions are kept.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = &resolve_symlinks(path)?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    remove_abandoned_drafts(folder);
    let fill = |mut draft: &File| {
        if let Ok(old_metadata) = path.metadata() {
            copy_owner_and_permissions(&old_metadata, draft);
        }
        draft.write_all(bytes)?;
        draft.sync_all()
    };
    // The bytes go to a draft, a temporary file that is then renamed over `path`. A draft with no name is tried first,
    // because it vanishes if the process is killed.
    let draft = write_unnamed_draft(folder, fill).or_else(|_| write_named_draft(folder, fill))?;
    draft.persist(path)?;
    // Syncing the folder makes the rename survive a power cut. Some systems can't open a folder, which is no error.
    if let Ok(folder) = File::open(folder) {
        _ = folder.sync_all();
    }
    Ok(())
}

/// Checks that a file can be created beside `path`, so that a long job can fail before it starts. Changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let path = resolve_symlinks(path)?;
    if let Err(cause) = path.symlink_metadata()
        && cause.kind() != io::ErrorKind::NotFound
    {
        return Err(cause);
    }
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    // The empty draft is deleted when it is dropped.
    write_named_draft(folder, |_| Ok(()))?;
    Ok(())
}

/// Returns whether the file at `path` is marked read-only, or this user may not write to it.
///
/// Callers must ask this before [`write_atomically`], because a rename would replace such a file regardless.
pub fn is_read_only(path: &Path) -> bool {
    let Some(metadata) = path.metadata().ok().filter(fs::Metadata::is_file) else { return false };
    let is_denied = |cause: io::Error| cause.kind() == io::ErrorKind::PermissionDenied;
    metadata.permissions().readonly() || File::options().write(true).open(path).is_err_and(is_denied)
}

/// Deletes the temporary files that killed writers have left in `folder`. A draft that is still locked is in use.
pub fn remove_abandoned_drafts(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && entry.file_type().is_ok_and(|file_type| file_type.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Follows symbolic links from `path`, and returns the path that they end at, even if no file is there yet.
fn resolve_symlinks(path: &Path) -> io::Result<PathBuf> {
    // The leading `.` gives a bare file name a parent folder that can be opened.
    let mut path = Path::new(".").join(path);
    for _ in 0..MAX_SYMLINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = path.with_file_name(target);
    }
    Err(FrontendError::SymlinkLoop.into())
}

/// Creates a locked file with no name in `folder`, lets `fill` write it, and only then gives it a temporary name. If
/// the process is killed while writing, the file vanishes. The lock tells other processes that it isn't abandoned.
#[cfg(target_os = "linux")]
fn write_unnamed_draft(folder: &Path, fill: impl Fn(&File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;

    let draft = File::from(open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(0o666))?);
    draft.lock()?;
    fill(&draft)?;
    let descriptor_path = format!("/proc/self/fd/{}", draft.as_raw_fd());
    let link_to_draft = |name: &Path| Ok(linkat(CWD, &descriptor_path, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    let name = Builder::new().prefix(DRAFT_PREFIX).make_in(folder, link_to_draft)?.into_temp_path();
    Ok(NamedTempFile::from_parts(draft, name))
}

/// Always fails, because only Linux can create a file with no name. The caller falls back to a named draft.
#[cfg(not(target_os = "linux"))]
fn write_unnamed_draft(_: &Path, _: impl Fn(&File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Creates a locked file with a temporary name in `folder`, and lets `fill` write it. The lock keeps other processes
/// from deleting it as abandoned. The caller renames it over the file to be replaced.
fn write_named_draft(folder: &Path, fill: impl Fn(&File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let draft = Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |name| {
        let draft = File::create_new(name)?;
        // If the file system has no locks, no other process can lock the draft to remove it either.
        _ = draft.lock();
        // Another process may have removed it just before it was locked. This error makes the builder try a new name.
        if name.exists() { Ok(draft) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    })?;
    fill(draft.as_file())?;
    Ok(draft)
}

/// Gives `draft` the owner and permissions in `old_metadata`, as far as this user and this file system allow.
fn copy_owner_and_permissions(old_metadata: &fs::Metadata, draft: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(draft, Some(old_metadata.uid()), Some(old_metadata.gid()));
    }
    _ = draft.set_permissions(old_metadata.permissions());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_names(folder: &Path) -> Vec<String> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    #[test]
    fn a_full_disk_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let full = |mut draft: &File| draft.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into()));
        assert!(write_unnamed_draft(folder.path(), full).is_err() && write_named_draft(folder.path(), full).is_err());
        assert_eq!(file_names(folder.path()), [""; 0]);
    }

    #[test]
    fn a_failed_rename_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("taken")).unwrap();
        assert!(write_atomically(&folder.path().join("taken"), b"new").is_err());
        assert_eq!(file_names(folder.path()), ["taken"]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_draft_has_no_name_while_it_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let look = |_: &File| {
            assert_eq!(file_names(folder.path()), [""; 0]);
            Ok(())
        };
        write_unnamed_draft(folder.path(), look).unwrap();
    }

    #[test]
    fn a_write_removes_the_draft_of_a_dead_writer_and_not_of_a_live_one() {
        let folder = tempfile::tempdir().unwrap();
        let live = write_named_draft(folder.path(), |_| Ok(())).unwrap();
        let (_, dead) = write_named_draft(folder.path(), |_| Ok(())).unwrap().keep().unwrap();
        write_atomically(&folder.path().join("out"), b"new").unwrap();
        assert!(live.path().exists() && !dead.exists());
    }

    #[cfg(unix)]
    #[test]
    fn a_write_follows_symlinks_and_keeps_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [first, second, real, circle] = ["first", "second", "real", "circle"].map(|name| folder.path().join(name));
        for (target, link) in [("second", &first), ("real", &second), ("circle", &circle)] {
            symlink(target, link).unwrap();
        }
        write_atomically(&first, b"old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        write_atomically(&first, b"new").unwrap();
        assert!(first.is_symlink() && second.is_symlink() && write_atomically(&circle, b"new").is_err());
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
