//! Replaces a file whole or not at all, and leaves nothing beside it.
//!
//! The bytes go to a draft, which is then renamed. On Linux the draft has no name until it is whole, so a kill takes it
//! away. A draft is locked while its writer lives, and the next write to that folder removes any that isn't.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

const DRAFT_PREFIX: &str = ".boxhop-draft-";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Whenever the process is killed, the file is either as it was or whole. A link is written through.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = &link_target(&Path::new(".").join(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    remove_abandoned_drafts(folder);
    let fill = |mut draft: &File| {
        if let Ok(old) = path.metadata() {
            copy_access(&old, draft);
        }
        draft.write_all(bytes).and_then(|()| draft.sync_all())
    };
    let draft = unnamed_draft(folder, fill).or_else(|_| named_draft(folder, fill))?;
    draft.persist(path)?;
    // Makes the rename outlast a power cut, where folders can be opened.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Fails if [`write_atomically`] is sure to, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let path = link_target(&Path::new(".").join(path))?;
    match path.symlink_metadata() {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => named_draft(path.parent().ok_or(io::ErrorKind::IsADirectory)?, |_| Ok(())).map(drop),
    }
}

/// Whether the file is marked as read-only, or this user may not write to it. A rename would replace it all the same.
pub fn is_read_only(path: &Path) -> bool {
    let Some(file) = path.metadata().ok().filter(fs::Metadata::is_file) else { return false };
    let is_denied = |cause: io::Error| cause.kind() == io::ErrorKind::PermissionDenied;
    file.permissions().readonly() || File::options().write(true).open(path).is_err_and(is_denied)
}

/// Removes what writers that were killed have left in `folder`.
pub fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Where the links from `path` end, even if nothing is there yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = path.with_file_name(target);
    }
    Err(io::Error::other("its links go round in a circle"))
}

#[cfg(target_os = "linux")]
fn unnamed_draft(folder: &Path, fill: impl Fn(&File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;

    let draft = File::from(open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(0o666))?);
    draft.lock()?;
    fill(&draft)?;
    let handle = format!("/proc/self/fd/{}", draft.as_raw_fd());
    let give_name = |name: &Path| Ok(linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    let name = Builder::new().prefix(DRAFT_PREFIX).make_in(folder, give_name)?.into_temp_path();
    Ok(NamedTempFile::from_parts(draft, name))
}

#[cfg(not(target_os = "linux"))]
fn unnamed_draft(_: &Path, _: impl Fn(&File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    Err(io::ErrorKind::Unsupported.into())
}

fn named_draft(folder: &Path, fill: impl Fn(&File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let draft = Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |name| {
        let draft = File::create_new(name)?;
        // Where there are no locks, nobody takes a draft for dead. Elsewhere one may have just been: try another name.
        _ = draft.lock();
        if name.exists() { Ok(draft) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    })?;
    fill(draft.as_file()).map(|()| draft)
}

/// As far as this user and this file system allow.
fn copy_access(old: &fs::Metadata, draft: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(draft, Some(old.uid()), Some(old.gid()));
    }
    _ = draft.set_permissions(old.permissions());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    #[test]
    fn a_full_disk_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let full = |mut draft: &File| draft.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into()));
        assert!(unnamed_draft(folder.path(), full).is_err() && named_draft(folder.path(), full).is_err());
        assert_eq!(names(folder.path()), [""; 0]);
    }

    #[test]
    fn a_failed_rename_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("taken")).unwrap();
        assert!(write_atomically(&folder.path().join("taken"), b"new").is_err());
        assert_eq!(names(folder.path()), ["taken"]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_draft_has_no_name_while_it_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let look = |_: &File| {
            assert_eq!(names(folder.path()), [""; 0]);
            Ok(())
        };
        unnamed_draft(folder.path(), look).unwrap();
    }

    #[test]
    fn a_write_removes_the_draft_of_a_dead_writer_and_not_of_a_live_one() {
        let folder = tempfile::tempdir().unwrap();
        let live = named_draft(folder.path(), |_| Ok(())).unwrap();
        let (_, dead) = named_draft(folder.path(), |_| Ok(())).unwrap().keep().unwrap();
        write_atomically(&folder.path().join("out"), b"new").unwrap();
        assert!(live.path().exists() && !dead.exists());
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_stay() {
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
