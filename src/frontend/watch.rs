//! Reloads a level or a game whenever one of its files is saved.
//!
//! The watcher polls each file by its path, and doesn't use the operating system's change events. Those follow a
//! folder rather than a path, so they are lost when a parent folder is renamed or a link is pointed elsewhere, and many
//! network mounts send none at all.
//!
//! How it works:
//!
//! 1. Each poll reads every file's *stamp*: its size, its times and its identity. That is cheap.
//! 2. A file whose stamp has changed in the last two seconds is also read and hashed, because a second save can leave
//!    the stamp as it was.
//! 3. If a hash has changed, the watcher waits for the writes to stop, and then reports the files that differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxBuildHasher;

use crate::format::Files;
use crate::rules::Problem;
use crate::screens::AppEvent;

const MIN_POLL_INTERVAL: Duration = Duration::from_millis(15);
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(1);
/// The watcher sleeps this many times as long as its last poll took, so that slow disks aren't kept busy.
const SLEEP_PER_POLL_TIME: u32 = 10;
/// A save can be several writes and renames. It counts as finished when no stamp has changed for this long.
const QUIET_TIME: Duration = Duration::from_millis(20);
/// How many times to wait for [`QUIET_TIME`] before reloading anyway.
const MAX_QUIET_WAITS: usize = 6;
/// FAT's clock ticks only every 2 seconds, so a second save within this time can leave the same stamp.
const COARSEST_CLOCK_TICK: Duration = Duration::from_millis(2100);

/// Starts a thread that calls `read` again whenever a watched file is saved, and sends the result to `events`.
///
/// `files` lists the files to watch at first, which were read no earlier than `read_at`. `to_event` wraps each result.
/// Files that haven't changed are taken from the cache. The thread ends when nothing receives its events any more.
pub fn reload_on_save<T: 'static>(
    read: impl Fn(&mut Files) -> Result<T, Problem> + Send + 'static,
    to_event: fn(Result<T, Problem>) -> AppEvent,
    files: &Files,
    read_at: SystemTime,
    events: Sender<AppEvent>,
) {
    let paths = files.paths.iter().cloned().collect();
    let cached_files = Files { cache: files.cache.clone(), ..Files::default() }.with_cache();
    thread::spawn(move || {
        let mut watcher = Watcher::new(paths, read_at);
        loop {
            let changed = watcher.wait_for_save();
            cached_files.invalidate(&changed);
            let mut files = cached_files.untracked();
            let result = read(&mut files);
            watcher.update_paths(files.paths, result.is_ok());
            if events.send(to_event(result)).is_err() {
                break;
            }
        }
    });
}

/// Starts a thread that calls `on_change` with the files that have been saved since `read_at`, among those that were last
/// sent to it. It ends when the returned sender is dropped.
#[cfg(has_editor)]
pub fn report_changes(read_at: SystemTime, on_change: impl Fn(Vec<PathBuf>) + Send + 'static) -> Sender<Vec<PathBuf>> {
    use std::sync::mpsc::{self, RecvTimeoutError};

    let (sender, path_lists) = mpsc::channel::<Vec<PathBuf>>();
    thread::spawn(move || {
        let mut watcher = Watcher::new(BTreeSet::new(), read_at);
        let mut polled_at = read_at;
        // An idle editor must cost next to nothing, so this polls far less often than a game that is being played.
        let mut pause = SLEEP_PER_POLL_TIME * MIN_POLL_INTERVAL;
        loop {
            match path_lists.recv_timeout(pause) {
                Ok(paths) => watcher = Watcher::new(paths.into_iter().collect(), polled_at),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) if watcher.files.is_empty() => continue,
                Err(RecvTimeoutError::Timeout) => {}
            }
            let poll_started = Instant::now();
            polled_at = SystemTime::now();
            let changed = watcher.changed_files();
            pause = (SLEEP_PER_POLL_TIME * (5 * poll_started.elapsed()).max(MIN_POLL_INTERVAL)).min(MAX_POLL_INTERVAL);
            if !changed.is_empty() {
                on_change(changed.into_iter().collect());
            }
        }
    });
    sender
}

/// Polls a set of files for changes to their contents.
struct Watcher {
    files: BTreeMap<PathBuf, WatchedFile>,
}

/// What the watcher last saw of one file.
struct WatchedFile {
    /// `None` if the file is missing.
    stamp: Option<FileStamp>,
    /// Until this time the stamp is too new to be trusted, so each poll also hashes the file.
    hash_until: Option<Instant>,
    /// The hash of the contents just before the level was last read. `None` if they are unknown or unreadable.
    hash: Option<u64>,
}

impl WatchedFile {
    /// Starts a record of the file at `path`, whose last known contents have this `hash`.
    ///
    /// It takes the file's stamp: its size, times and identity. A second save within one tick of the file system's
    /// clock can leave those the same, so until `hash_until` the contents are compared too.
    fn new(path: &Path, hash: Option<u64>) -> Self {
        Self { stamp: read_stamp(path), hash_until: Some(Instant::now() + COARSEST_CLOCK_TICK), hash }
    }
}

impl Watcher {
    /// Starts watching `paths`. A file that was modified after `read_at` counts as saved at the first poll.
    fn new(paths: BTreeSet<PathBuf>, read_at: SystemTime) -> Self {
        let mut files = BTreeMap::new();
        for path in paths {
            let mut file = WatchedFile::new(&path, hash_contents(&path));
            let modified = file.stamp.as_ref().and_then(|stamp| stamp.modified);
            if modified.is_some_and(|time| time > read_at) {
                file.hash = None;
            }
            files.insert(path, file);
        }
        Self { files }
    }

    /// Blocks until the contents of some watched files have changed, and returns their paths.
    fn wait_for_save(&mut self) -> BTreeSet<PathBuf> {
        loop {
            let poll_started = Instant::now();
            let changed = self.changed_files();
            if !changed.is_empty() {
                return changed;
            }
            let sleep_time = poll_started.elapsed() * SLEEP_PER_POLL_TIME;
            thread::sleep(sleep_time.clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL));
        }
    }

    /// Polls once, and returns the files whose contents have changed.
    ///
    /// A file is read and hashed only if its stamp, which is its size, times and identity, has changed recently.
    fn changed_files(&mut self) -> BTreeSet<PathBuf> {
        let poll_started = Instant::now();
        self.refresh_stamps();
        let mut changed = BTreeSet::new();
        if self.recently_stamped().any(|(path, file)| hash_contents(path) != file.hash) {
            self.wait_for_writes_to_stop();
            for (path, file) in self.recently_stamped() {
                let new_hash = hash_contents(path);
                if new_hash != file.hash {
                    file.hash = new_hash;
                    changed.insert(path.clone());
                }
            }
        }
        for (_, file) in self.recently_stamped() {
            // Once a stamp is old enough, any further save must change it, so the file needn't be hashed any more.
            if file.hash_until.is_some_and(|deadline| deadline <= poll_started) {
                file.hash_until = None;
            }
        }
        changed
    }

    /// Sleeps until no watched file's size, times or identity have changed for a moment, because one save can be
    /// several writes. Gives up after `MAX_QUIET_WAITS` tries.
    fn wait_for_writes_to_stop(&mut self) {
        for _ in 0..MAX_QUIET_WAITS {
            thread::sleep(QUIET_TIME);
            if !self.refresh_stamps() {
                break;
            }
        }
    }

    /// Returns the files whose size, times or identity were seen to change in about the last two seconds, and those
    /// that have been watched for no longer than that. Another save so soon might not change those again, so the
    /// contents of these files must be compared.
    fn recently_stamped(&mut self) -> impl Iterator<Item = (&PathBuf, &mut WatchedFile)> {
        self.files.iter_mut().filter(|(_, file)| file.hash_until.is_some())
    }

    /// Reads every watched file's stamp again: its size, times and identity. Returns whether any has changed.
    fn refresh_stamps(&mut self) -> bool {
        let mut has_changed = false;
        for (path, file) in &mut self.files {
            if read_stamp(path) != file.stamp {
                *file = WatchedFile::new(path, file.hash);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Starts watching the `paths` that the latest read used and, if that read succeeded, stops watching all others.
    ///
    /// A failed read may have stopped before it reached some of the level's files, so then the old ones stay watched.
    fn update_paths(&mut self, paths: Vec<PathBuf>, read_succeeded: bool) {
        let paths = BTreeSet::from_iter(paths);
        if read_succeeded {
            self.files.retain(|path, _| paths.contains(path));
        }
        for path in paths {
            // A new file may have been saved since it was read. With no hash, it counts as saved at the next poll.
            self.files.entry(path).or_insert_with_key(|path| WatchedFile::new(path, None));
        }
    }
}

/// What can be learnt about a file's version without reading the file.
#[derive(PartialEq)]
struct FileStamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Reveals a file that was replaced or rewritten and then given its old modification time.
    identity: FileIdentity,
}

/// The device, the inode, and the seconds and nanoseconds of the inode's last change.
#[cfg(unix)]
type FileIdentity = (u64, u64, i64, i64);
/// The time at which the file was created.
#[cfg(not(unix))]
type FileIdentity = Option<SystemTime>;

/// Returns values that change when a file is replaced or rewritten, even if its modification time is kept.
#[cfg(unix)]
fn file_identity(metadata: &Metadata) -> FileIdentity {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
}

/// Returns a value that changes when a file is replaced, even if its modification time is kept.
#[cfg(not(unix))]
fn file_identity(metadata: &Metadata) -> FileIdentity {
    metadata.created().ok()
}

/// Reads the size, modification time and identity of the file at `path`. Returns `None` if it is no regular file.
fn read_stamp(path: &Path) -> Option<FileStamp> {
    let metadata = path.metadata().ok().filter(Metadata::is_file)?;
    Some(FileStamp { length: metadata.len(), modified: metadata.modified().ok(), identity: file_identity(&metadata) })
}

/// Hashes the contents of the file at `path`. Returns `None` if it is unreadable, or is a pipe, which can't be reread.
fn hash_contents(path: &Path) -> Option<u64> {
    let bytes = Files::default().read_bytes(path).ok()?;
    Some(FxBuildHasher.hash_one(bytes))
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use super::*;

    impl Watcher {
        fn sees_save(&mut self) -> bool {
            !self.changed_files().is_empty()
        }

        /// Makes the watcher behave as if no file had been saved for a long time.
        fn trust_the_stamps(&mut self) {
            for file in self.files.values_mut() {
                file.hash_until = None;
            }
        }
    }

    /// Creates `top/middle/level.txt` in a new folder, and watches it as if it had been saved long ago.
    fn watch_old_file() -> (tempfile::TempDir, PathBuf, Watcher) {
        let folder = tempfile::tempdir().unwrap();
        let level = folder.path().join("top/middle/level.txt");
        save(&level, "one");
        let mut watcher = Watcher::new([level.clone()].into(), SystemTime::now());
        watcher.trust_the_stamps();
        (folder, level, watcher)
    }

    fn save(path: &Path, text: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn set_modified(path: &Path, time: SystemTime) {
        File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }

    #[test]
    fn a_save_is_reported_once_and_a_save_of_the_same_bytes_is_ignored() {
        let (_folder, level, mut watcher) = watch_old_file();
        save(&level, "three");
        assert!(watcher.sees_save() && !watcher.sees_save());
        save(&level, "three");
        assert!(!watcher.sees_save());
    }

    #[test]
    fn a_save_reads_and_reports_only_the_file_that_changed() {
        let (_folder, level, _) = watch_old_file();
        let other = level.with_file_name("other.txt");
        save(&other, "other");
        let mut watcher = Watcher::new([level.clone(), other.clone()].into(), SystemTime::now());
        watcher.trust_the_stamps();
        // If the other file were read, it would now seem to have changed.
        watcher.files.get_mut(&other).unwrap().hash = None;
        save(&level, "three");
        assert_eq!(watcher.changed_files(), [level].into());
    }

    #[test]
    fn a_second_save_that_leaves_the_same_stamp_is_seen() {
        let (_folder, level, mut watcher) = watch_old_file();
        save(&level, "three");
        assert!(watcher.sees_save());
        save(&level, "seven");
        watcher.files.get_mut(&level).unwrap().stamp = read_stamp(&level);
        assert!(watcher.sees_save());
    }

    #[test]
    fn a_file_with_an_old_time_or_the_same_time_is_seen() {
        let (_folder, level, mut watcher) = watch_old_file();
        for text in ["two", "six"] {
            save(&level.with_extension("new"), text);
            set_modified(&level.with_extension("new"), SystemTime::UNIX_EPOCH);
            fs::rename(level.with_extension("new"), &level).unwrap();
            watcher.trust_the_stamps();
            assert!(watcher.sees_save(), "{text}");
        }
    }

    #[test]
    fn a_save_while_the_level_was_first_read_is_seen() {
        let (_folder, level, _) = watch_old_file();
        assert!(Watcher::new([level].into(), SystemTime::UNIX_EPOCH).sees_save());
    }

    #[test]
    fn saves_are_seen_after_a_folder_above_is_renamed() {
        let (folder, level, mut watcher) = watch_old_file();
        fs::rename(folder.path().join("top"), folder.path().join("old")).unwrap();
        assert!(watcher.sees_save());
        for text in ["two", "three"] {
            save(&level, text);
            assert!(watcher.sees_save(), "{text}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn saves_are_seen_after_a_link_is_pointed_elsewhere() {
        let (folder, _, mut watcher) = watch_old_file();
        let top = folder.path().join("top");
        fs::remove_dir_all(&top).unwrap();
        for target in ["first", "second"] {
            let level = folder.path().join(target).join("middle/level.txt");
            save(&level, target);
            std::os::unix::fs::symlink(target, &top).unwrap();
            assert!(watcher.sees_save(), "{target}");
            save(&level, "saved");
            assert!(watcher.sees_save(), "{target}");
            fs::remove_file(&top).unwrap();
        }
    }

    #[test]
    fn unused_files_stay_watched_after_a_failed_read_but_not_after_a_successful_one() {
        let (folder, level, mut watcher) = watch_old_file();
        let other = folder.path().join("other.txt");
        watcher.update_paths(vec![other.clone()], false);
        save(&level, "three");
        assert!(watcher.sees_save());
        watcher.update_paths(vec![other], true);
        save(&level, "four");
        assert!(!watcher.sees_save());
    }
}
